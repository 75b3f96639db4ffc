import { mean, probit, sampleVariance, sum } from "simple-statistics";

/** The candidate less the baseline, with its interval. That is null when there are too few samples for one. */
export interface Shift {
  effect: number;
  interval: [low: number, high: number] | null;
}

export function converted({ effect, interval }: Shift, convert: (value: number) => number): Shift {
  return { effect: convert(effect), interval: interval && [convert(interval[0]), convert(interval[1])] };
}

/** A typed array's own `map` puts each value on the heap. */
function mapped(values: Float64Array, convert: (value: number) => number): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = convert(values[i] as number);
  return result;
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
 * so it guesses and counts. Every fifth guess halves the range, which bounds the search however the sums lie.
 */
function rankedSum(sums: Sums, rank: number, slack: number): number {
  const { a, b } = sums;
  let [low, high] = [(a[0] as number) + (b[0] as number), (a.at(-1) as number) + (b.at(-1) as number)];
  let [last, guess] = [{ limit: low, count: 0 }, (a[a.length >> 1] as number) + (b[b.length >> 1] as number)];
  for (let turn = 1; low < high; turn++) {
    const wanted = turn % 5 !== 0 && guess >= low && guess < high ? guess : low + (high - low) / 2;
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

/** Up to this many pairs, the normal curve would pass over gains that the exact chances find. */
const EXACT_PAIRS = 400;

/** How many sums from each end the interval leaves out, by the normal curve. */
function nearRank(pairs: number, variance: number, alpha: number): number {
  return Math.max(0, Math.floor(pairs / 2 - 0.5 - probit(1 - alpha / 2) * Math.sqrt(variance)));
}

/** The same exactly, as in the Mann–Whitney tables, whose counts are a Gaussian binomial's coefficients. It may be -1. */
function exactRank(m: number, n: number, alpha: number): number {
  const ways = Array.from({ length: m * n + 1 }, (_, u) => Number(u === 0));
  for (let i = 1; i <= m; i++) {
    for (let u = m * n; u >= n + i; u--) (ways[u] as number) -= ways[u - n - i] as number;
    for (let u = i; u <= m * n; u++) (ways[u] as number) += ways[u - i] as number;
  }
  let room = (sum(ways) * alpha) / 2;
  let rank = -1;
  for (; room >= (ways[rank + 1] as number); rank++) room -= ways[rank + 1] as number;
  return rank;
}

/** The Hodges–Lehmann estimate, and the shifts that the rank test does not reject. */
function shiftOf(sums: Sums, pairs: number, variance: number, rank: number): Shift {
  // Past a billion pairs, a thousandth of a standard error is near enough.
  const slack = pairs > 1e9 ? Math.sqrt(variance) / 1_000 : 0;
  const at = (rank: number): number => rankedSum(sums, rank, slack);
  const middle = at(Math.floor(pairs / 2));
  const effect = pairs % 2 === 1 || slack > 0 ? middle : (middle + at(pairs / 2 - 1)) / 2;
  return { effect, interval: rank < 0 ? null : [at(rank), at(pairs - 1 - rank)] };
}

/** By the Mann–Whitney test. Both are sorted. */
export function unpairedShift(baseline: Float64Array, candidate: Float64Array, alpha: number): Shift {
  const [m, n] = [baseline.length, candidate.length];
  const [pairs, variance] = [m * n, (m * n * (m + n + 1)) / 12];
  const rank = pairs <= EXACT_PAIRS ? exactRank(m, n, alpha) : nearRank(pairs, variance, alpha);
  const negated = mapped(baseline, (value) => -value).reverse();
  return shiftOf({ a: candidate, b: negated, isHalf: false }, pairs, variance, rank);
}

/** The same test on logarithms, as a percentage. Both are sorted, and above zero. */
export function relativeShift(baseline: Float64Array, candidate: Float64Array, alpha: number): Shift {
  const logs = unpairedShift(mapped(baseline, Math.log), mapped(candidate, Math.log), alpha);
  return converted(logs, (value) => 100 * Math.expm1(value));
}

/** By Wilcoxon's signed-rank test. */
export function pairedShift(differences: readonly number[], alpha: number): Shift {
  const n = differences.length;
  const halves = Float64Array.from(differences, (value) => value / 2).sort();
  const [pairs, variance] = [(n * (n + 1)) / 2, (n * (n + 1) * (2 * n + 1)) / 24];
  // Even if every pair leans the same way, that may be too likely by chance.
  const rank = 2 ** (1 - n) > alpha ? -1 : nearRank(pairs, variance, alpha);
  return shiftOf({ a: halves, b: halves, isHalf: true }, pairs, variance, rank);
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
