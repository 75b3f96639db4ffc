import { type Better, CONFIDENCE, type Comparison } from "./compare.ts";

export const KINDS = ["faster", "no-slower"] as const;
export const TOLERANCE = 5;

export interface Requirement {
  kind: (typeof KINDS)[number];
  /** For `no-slower`: how much worse is still no slower, as a percentage of the baseline's median. */
  tolerance: number;
}

/** The most that the candidate may be worse by, and still be no slower. */
function allowance({ tolerance }: Requirement, { baseline }: Comparison): number {
  return (Math.abs(baseline.median ?? 0) * tolerance) / 100;
}

function holdsFor(effect: number, requirement: Requirement, comparison: Comparison, better: Better): boolean {
  const loss = better === "lower" ? effect : -effect;
  return requirement.kind === "faster" ? loss < 0 : loss <= allowance(requirement, comparison);
}

/** It must hold across the whole interval. Finding no difference is no proof that there is none. */
export function isMet(requirement: Requirement, comparison: Comparison, better: Better): boolean {
  return comparison.interval?.every((end) => holdsFor(end, requirement, comparison, better)) ?? false;
}

/** The best estimate meets it, so more runs might show that. */
export function isLikely(requirement: Requirement, comparison: Comparison, better: Better): boolean {
  return comparison.effect !== null && holdsFor(comparison.effect, requirement, comparison, better);
}

/**
 * The confidence of a goal's nth comparison, from 1. The chances of a false claim are a series that sums to twice
 * the first, so measuring again and again cannot find what is not there.
 */
export function confidenceAt(look: number): number {
  return 1 - (2 * (1 - CONFIDENCE)) / (look * (look + 1));
}
