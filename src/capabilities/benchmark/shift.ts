import { gammaln, mean, probit, sampleVariance } from "simple-statistics";

/** The candidate less the baseline, with its interval. That is null when there are too few samples for one. */
export interface Shift {
  effect: number;
  interval: [low: number, high: number] | null;
}

/**
 * The sum of this rank, from 0, among all `a[i] + b[j]`, or with `isHalf` those where `j >= i`. Both are sorted.
 * It halves a range and counts, since a million samples have too many pairs to list.
 */
function rankedSum(a: Float64Array, b: Float64Array, isHalf: boolean, rank: number): number {
  let [low, high] = [(a[0] as number) + (b[0] as number), (a.at(-1) as number) + (b.at(-1) as number)];
  while (low < high) {
    const half = low + (high - low) / 2;
    const middle = half < high ? half : low;
    let [count, below, above] = [0, low, high];
    for (let i = 0, j = b.length; i < a.length; i++) {
      const value = a[i] as number;
      while (j > 0 && value + (b[j - 1] as number) > middle) j--;
      const from = isHalf ? i : 0;
      const next = Math.max(j, from);
      count += next - from;
      if (j > from) below = Math.max(below, value + (b[j - 1] as number));
      if (next < b.length) above = Math.min(above, value + (b[next] as number));
    }
    if (count > rank) high = below;
    else low = above;
  }
  return low + 0;
}

/** What a rank statistic does by chance. `extreme` is how likely it is that every pair leans the same way. */
interface Chance {
  pairs: number;
  variance: number;
  extreme: number;
}

/** The Hodges–Lehmann estimate, and the shifts that the rank test does not reject. */
function shiftOf(at: (rank: number) => number, { pairs, variance, extreme }: Chance, alpha: number): Shift {
  const middle = at(Math.floor(pairs / 2));
  // Among very many pairs the two in the middle are as good as one.
  const effect = pairs % 2 === 1 || pairs > 1e9 ? middle : (middle + at(pairs / 2 - 1)) / 2;
  if (extreme > alpha) return { effect, interval: null };
  const rank = Math.max(0, Math.floor(pairs / 2 - 0.5 - probit(1 - alpha / 2) * Math.sqrt(variance)));
  return { effect, interval: [at(rank), at(pairs - 1 - rank)] };
}

/** By the Mann–Whitney test. Both are sorted. */
export function unpairedShift(baseline: Float64Array, candidate: Float64Array, alpha: number): Shift {
  const [m, n] = [baseline.length, candidate.length];
  const negated = baseline.map((value) => -value).reverse();
  const extreme = 2 * Math.exp(gammaln(m + 1) + gammaln(n + 1) - gammaln(m + n + 1));
  const chance = { pairs: m * n, variance: (m * n * (m + n + 1)) / 12, extreme };
  return shiftOf((rank) => rankedSum(candidate, negated, false, rank), chance, alpha);
}

/** By Wilcoxon's signed-rank test. */
export function pairedShift(differences: readonly number[], alpha: number): Shift {
  const n = differences.length;
  const halves = Float64Array.from(differences, (value) => value / 2).sort();
  const chance = { pairs: (n * (n + 1)) / 2, variance: (n * (n + 1) * (2 * n + 1)) / 24, extreme: 2 ** (1 - n) };
  return shiftOf((rank) => rankedSum(halves, halves, true, rank), chance, alpha);
}

/** The difference of the means, for many samples. Its error is the larger of the pooled one and Welch's. */
export function meanShift(
  baseline: number[],
  candidate: number[],
  differences: number[] | undefined,
  alpha: number,
): Shift {
  const [m, n, u, v] = [baseline.length, candidate.length, sampleVariance(baseline), sampleVariance(candidate)];
  const variance = differences ? sampleVariance(differences) / n : Math.max(u / m + v / n, u / n + v / m);
  const [effect, margin] = [mean(candidate) - mean(baseline), probit(1 - alpha / 2) * Math.sqrt(variance)];
  return { effect, interval: [effect - margin, effect + margin] };
}
