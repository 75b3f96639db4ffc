import { AssumptionError, type Bounds, center, centerBounds, Sample, shift, shiftBounds } from "pragmastat";
import { errorFunction, extent, mean, probit, sampleVariance } from "simple-statistics";
import { badInput } from "../../kernel/errors.ts";

/** The candidate less the baseline, with its interval. That is null when there are too few samples for one. */
export interface Shift {
  effect: number;
  interval: [low: number, high: number] | null;
}

export function converted({ effect, interval }: Shift, convert: (value: number) => number): Shift {
  return { effect: convert(effect), interval: interval && [convert(interval[0]), convert(interval[1])] };
}

/** Without the last digits, which arithmetic has blurred. */
export function rounded(found: Shift): Shift {
  return converted(found, (value) => Number(value.toPrecision(12)));
}

/** The library is too slow and large for a million samples, and this many of their quantiles give the same answer. */
const MOST_SAMPLES = 20_000;

/** Sorted samples, or evenly spaced quantiles of them where they are many. */
function thinned(sorted: Float64Array): number[] {
  const length = Math.min(sorted.length, MOST_SAMPLES);
  return Array.from({ length }, (_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / length)] as number);
}

/**
 * The library's interval ends one rank inside that of the published tables, which can double the false claims of a few
 * samples. So it is asked for one this many ranks wider. The quarter is for tails, where ranks lie closer than on the normal curve.
 */
const RANKS_OUT = 1.25;

interface RankTest {
  effect(): number;
  /** Throws when there are too few samples for this chance of a miss. */
  bounds(misrate: number): Bounds;
  /** The standard deviation of the test's statistic, in ranks. */
  deviation: number;
  /** The widest interval that there is. */
  range: [number, number];
  /** How much narrower the interval of all the samples is than that of their quantiles. */
  narrowing: number;
}

function intervalAt({ bounds }: RankTest, misrate: number): Shift["interval"] {
  try {
    const { lower, upper } = bounds(misrate);
    return [lower, upper];
  } catch (error) {
    if (error instanceof AssumptionError) return null;
    throw error;
  }
}

function shiftBy(test: RankTest, alpha: number): Shift {
  const z = probit(1 - alpha / 2) * test.narrowing + RANKS_OUT / test.deviation;
  try {
    const interval = intervalAt(test, 1 - errorFunction(z / Math.SQRT2)) ?? (intervalAt(test, alpha) && test.range);
    return { effect: test.effect(), interval };
  } catch (error) {
    if (!/Convergence failure/.test(String(error))) throw error;
    throw badInput("bad_metric", "The samples span too many orders of magnitude.", "Compare their logarithms.");
  }
}

/** The library interpolates between ranks, which can leave an end a hair off. Beside 0, that would change the verdict. */
function withoutHairs({ effect, interval }: Shift, samples: readonly number[]): Shift {
  const sorted = Float64Array.from(samples).sort();
  const leastGap = sorted.reduce(
    (least, value, i) => Math.min(least, value - (sorted[i - 1] ?? value) || least),
    Infinity,
  );
  const end = (value: number): number => (Math.abs(value) < leastGap / 2 ? 0 : value);
  return rounded({ effect, interval: interval && [end(interval[0]), end(interval[1])] });
}

/** The difference of two larger numbers could overflow. */
function subtractable(value: number): number {
  return Math.max(-1e307, Math.min(value, 1e307));
}

/** The Hodges–Lehmann estimate, and the shifts that the Mann–Whitney test does not reject. Both sides are sorted. */
export function unpairedShift(
  baseline: Float64Array,
  candidate: Float64Array,
  alpha: number,
  scale: (value: number) => number = subtractable,
): Shift {
  const [x, y] = [thinned(candidate).map(scale), thinned(baseline).map(scale)];
  const error = (m: number, n: number): number => Math.sqrt((m + n + 1) / (12 * m * n));
  const [[leastX, mostX], [leastY, mostY]] = [extent(x), extent(y)];
  const test: RankTest = {
    effect: (): number => shift(Sample.of(x), Sample.of(y)).value,
    bounds: (misrate: number): Bounds => shiftBounds(Sample.of(x), Sample.of(y), misrate),
    deviation: x.length * y.length * error(x.length, y.length),
    range: [leastX - mostY, mostX - leastY],
    narrowing: error(candidate.length, baseline.length) / error(x.length, y.length),
  };
  return withoutHairs(shiftBy(test, alpha), [...x, ...y]);
}

/** The same test on logarithms, as a percentage. Both sides are sorted, and above zero. */
export function relativeShift(baseline: Float64Array, candidate: Float64Array, alpha: number): Shift {
  return converted(unpairedShift(baseline, candidate, alpha, Math.log), (value) => 100 * Math.expm1(value));
}

/** By Wilcoxon's signed-rank test. */
export function pairedShift(differences: number[], alpha: number): Shift {
  // The library takes numbers within 1e-14 for equal, so it gets them in a unit of their own size. A power of 2 rounds nothing.
  const unit = 2 ** Math.floor(Math.log2(Math.max(...extent(differences).map(Math.abs)))) || 1;
  const values = differences.map((value) => value / unit);
  const [n, sample] = [values.length, Sample.of(values)];
  const test: RankTest = {
    effect: (): number => center(sample).value,
    bounds: (misrate: number): Bounds => centerBounds(sample, misrate),
    deviation: Math.sqrt((n * (n + 1) * (2 * n + 1)) / 24),
    range: extent(values),
    narrowing: 1,
  };
  return converted(shiftBy(test, alpha), (value) => value * unit + 0);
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
