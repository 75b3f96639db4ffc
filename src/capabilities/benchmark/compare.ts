import { mean, medianSorted } from "simple-statistics";
import { badInput } from "../../kernel/errors.ts";
import { converted, meanShift, pairedShift, relativeShift, rounded, type Shift, unpairedShift } from "./shift.ts";

export type Better = "lower" | "higher";
export type Verdict = "better" | "worse" | "inconclusive";

interface CompareOptions {
  better: Better;
  /** Between 0.5 and 1. */
  confidence?: number | undefined;
  /** Samples at the same place belong together. That takes 7 pairs at 98%, and 6 at 95%. */
  paired?: boolean | undefined;
}

export interface Comparison {
  verdict: Verdict;
  /** The candidate less the baseline, in the metric's unit. Null when a side has no samples. */
  effect: number | null;
  /** Null when there are too few samples. */
  interval: Shift["interval"];
  /** Both as percentages of the baseline. Null when that is 0. */
  percent: Shift | null;
  confidence: number;
  reason: string;
  baseline: Side;
  candidate: Side;
}

export interface Side {
  samples: number;
  median: number | null;
}

/** At 95%, one comparison of equals in twenty would be a false claim, with no margin at all. */
const CONFIDENCE = 0.98;
const FEWEST_SAMPLES = 5;
/** From here on a mean is near enough to normal. */
const MANY = 30;

const REASONS = {
  better: "The whole interval is on the better side of zero.",
  worse: "The whole interval is on the worse side of zero.",
  inconclusive: "The interval includes zero, so the difference may be noise.",
  few: "There are too few samples to tell at this confidence.",
};

function sideOf(sorted: Float64Array): Side {
  return { samples: sorted.length, median: sorted.length > 0 ? medianSorted(sorted as unknown as number[]) : null };
}

function verdictOf(interval: Shift["interval"], better: Better): Verdict {
  if (interval === null || (interval[0] <= 0 && interval[1] >= 0)) return "inconclusive";
  return interval[1] < 0 === (better === "lower") ? "better" : "worse";
}

/** It goes by ranks, so skew and outliers do not make false claims. The same samples always give the same answer. */
export function compare(
  baseline: readonly number[],
  candidate: readonly number[],
  options: CompareOptions,
): Comparison {
  const { better, confidence = CONFIDENCE, paired = false } = options;
  if (!(confidence >= 0.5 && confidence < 1))
    throw badInput("bad_value", `A confidence of ${confidence} is out of range.`, "Give one such as 0.95 or 0.99.");
  const [before, after] = [new Float64Array(baseline).sort(), new Float64Array(candidate).sort()];
  // Sorting puts NaN last.
  if ([before[0], before.at(-1), after[0], after.at(-1)].some((end = 0) => !Number.isFinite(end)))
    throw badInput("bad_metric", "A sample is not a finite number.", "Correct or remove that sample.");
  if (paired && baseline.length !== candidate.length)
    throw badInput(
      "bad_metric",
      `${baseline.length} samples cannot be paired with ${candidate.length}.`,
      "Give each side the same number of samples.",
    );
  const sides = { confidence, baseline: sideOf(before), candidate: sideOf(after) };
  const fewest = Math.min(before.length, after.length);
  if (fewest === 0)
    return { verdict: "inconclusive", effect: null, interval: null, percent: null, reason: REASONS.few, ...sides };

  const alpha = 1 - confidence;
  const differences = paired ? candidate.map((value, i) => value - (baseline[i] as number)) : undefined;
  const ranked = differences ? pairedShift(differences, alpha) : unpairedShift(before, after, alpha);
  // Where most pairs are equal, as with counts or passes, their middle is 0 however much the rest differ.
  const isTied = fewest >= MANY && ranked.interval?.includes(0);
  const shift = isTied ? meanShift(baseline as number[], candidate as number[], differences, alpha) : ranked;
  const least = Math.min(before[0] as number, after[0] as number);
  const unit = Math.abs(isTied ? mean(baseline as number[]) : (sides.baseline.median ?? 0)) / 100;
  // Ratios need samples above zero. What is never below zero cannot lose more than all of itself.
  const relative =
    least > 0 && !isTied && !paired
      ? relativeShift(before, after, alpha)
      : converted(shift, (value) => Math.max(value / unit, least < 0 ? Number.NEGATIVE_INFINITY : -100));
  const shown = (each: Shift): Shift => (fewest < FEWEST_SAMPLES ? { ...each, interval: null } : each);
  // Rounding keeps exactly 5% within a tolerance of 5.
  const percent = unit === 0 ? null : shown(rounded(relative));
  const { effect, interval } = shown(shift);
  const verdict = verdictOf(interval, better);
  return { verdict, effect, interval, percent, reason: REASONS[interval === null ? "few" : verdict], ...sides };
}
