import type { Better, Comparison } from "./compare.ts";

export const KINDS = ["faster", "no-slower"] as const;
export const TOLERANCE = 5;

export interface Requirement {
  kind: (typeof KINDS)[number];
  /** For `no-slower`: how much worse is still no slower, as a percentage of the baseline. */
  tolerance: number;
}

/** `change` is a percentage, unless the baseline is 0. Then no loss is within the tolerance. */
function holdsFor(change: number, { kind, tolerance }: Requirement, { percent }: Comparison, better: Better): boolean {
  const loss = better === "lower" ? change : -change;
  return kind === "faster" ? loss < 0 : loss <= (percent ? tolerance : 0);
}

/** It must hold across the whole interval. Finding no difference is no proof that there is none. */
export function isMet(requirement: Requirement, comparison: Comparison, better: Better): boolean {
  const { interval } = comparison.percent ?? comparison;
  return interval?.every((end) => holdsFor(end, requirement, comparison, better)) ?? false;
}

/** The best estimate meets it, so more runs might show that. */
export function isLikely(requirement: Requirement, comparison: Comparison, better: Better): boolean {
  const { effect } = comparison.percent ?? comparison;
  return effect !== null && holdsFor(effect, requirement, comparison, better);
}

/**
 * The confidence of a goal's nth comparison, from 1. The chances of a false claim are a series that sums to
 * 2%, so measuring again and again cannot find what is not there.
 */
export function confidenceAt(look: number): number {
  return 1 - 0.02 / (look * (look + 1));
}
