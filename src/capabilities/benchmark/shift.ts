import { gammaln, mean, probit, sampleVariance } from "simple-statistics";

/** The candidate less the baseline, with its interval. That is null when there are too few samples for one. */
export interface Shift {
  effect: number;
  interval: [low: number, high: number] | null;
}

/** The sums `a[i] + b[j]` of two sorted lists: all of them, or with `isHalf` those where `j >= i`. */
interface Sums {
  a: Float64Array;
  b: Float64Array;
  isHalf: boolean;
}

/** How many sums are at most `limit`, and the nearest on each side of it. */
function countUpTo({ a, b, isHalf }: Sums, limit: number): [count: number, below: number, above: number] {
  let [count, below, above] = [0, Number.NEGATIVE_INFINITY, Number.POSITIVE_INFINITY];
  for (let i = 0, j = b.length; i < a.length; i++) {
    const value = a[i] as number;
    while (j > 0 && value + (b[j - 1] as number) > limit) j--;
    const from = isHalf ? i : 0;
    const next = Math.max(j, from);
    count += next - from;
    if (j > from && value + (b[j - 1] as number) > below) below = value + (b[j - 1] as number);
    if (next < b.length && value + (b[next] as number) < above) above = value + (b[next] as number);
  }
  return [count, below, above];
}

/**
 * The sum of this rank, from 0, or of one less than `slack` away. A million samples have too many pairs to list,
 * so it guesses and counts. Every third guess halves the range, which bounds the search however the sums lie.
 */
function rankedSum(sums: Sums, rank: number, slack: number): number {
  const { a, b } = sums;
  let [low, high] = [(a[0] as number) + (b[0] as number), (a.at(-1) as number) + (b.at(-1) as number)];
  let [last, guess] = [{ limit: low, count: 0 }, (a[a.length >> 1] as number) + (b[b.length >> 1] as number)];
  for (let turn = 1; low < high; turn++) {
    const wanted = turn % 3 !== 0 && guess >= low && guess < high ? guess : low + (high - low) / 2;
    const limit = wanted < high ? wanted : low;
    const [count, below, above] = countUpTo(sums, limit);
    if (Math.abs(count - rank) < slack) return below + 0;
    if (count > rank) high = below;
    else low = above;
    guess = limit + ((rank - count) * (limit - last.limit)) / (count - last.count);
    last = { limit, count };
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
function shiftOf(sums: Sums, { pairs, variance, extreme }: Chance, alpha: number): Shift {
  // Past a billion pairs, a thousandth of a standard error is near enough.
  const slack = pairs > 1e9 ? Math.sqrt(variance) / 1_000 : 0;
  const at = (rank: number): number => rankedSum(sums, rank, slack);
  const middle = at(Math.floor(pairs / 2));
  const effect = pairs % 2 === 1 || slack > 0 ? middle : (middle + at(pairs / 2 - 1)) / 2;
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
  return shiftOf({ a: candidate, b: negated, isHalf: false }, chance, alpha);
}

/** By Wilcoxon's signed-rank test. */
export function pairedShift(differences: readonly number[], alpha: number): Shift {
  const n = differences.length;
  const halves = Float64Array.from(differences, (value) => value / 2).sort();
  const chance = { pairs: (n * (n + 1)) / 2, variance: (n * (n + 1) * (2 * n + 1)) / 24, extreme: 2 ** (1 - n) };
  return shiftOf({ a: halves, b: halves, isHalf: true }, chance, alpha);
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
