import fc from "fast-check";
import { combinations, mean, median, sum, wilcoxonRankSum } from "simple-statistics";
import { expect, test } from "vitest";
import { compare } from "../../src/capabilities/benchmark/compare.ts";
import { unitOf } from "../../src/capabilities/benchmark/figures.ts";
import { confidenceAt, isMet } from "../../src/capabilities/benchmark/requirement.ts";

const LOWER = { better: "lower" } as const;

/** Lehmer's generator, so that a run can be repeated. */
function seeded(seed) {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

const normal = (random) => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const SHAPES = {
  normal: (random) => 100 + 5 * normal(random),
  lognormal: (random) => Math.exp(1.5 * normal(random)),
  exponential: (random) => -Math.log(random()),
  bimodal: (random) => (random() < 0.3 ? 200 : 100) + normal(random),
  "heavy ties": (random) => Math.floor(3 * random() ** 2),
  "rare events": (random) => Number(random() < 0.04),
};
const draw = (shape, random, n) => Array.from({ length: n }, () => shape(random));
const share = (trials, isTrue) => Array.from({ length: trials }, isTrue).filter(Boolean).length / trials;

test.each(Object.keys(SHAPES))("equal %s distributions are told apart in fewer than one trial in twenty", (name) => {
  const random = seeded(20_240);
  const shares = [
    [5, 5],
    [20, 20],
    [5, 60],
    [400, 30],
    [12, 12, true],
    [40, 40, true],
  ].map(([m, n, paired]) => {
    const isClaim = () =>
      compare(draw(SHAPES[name], random, m), draw(SHAPES[name], random, n), { ...LOWER, paired }).verdict !==
      "inconclusive";
    return share(400, isClaim);
  });
  expect(Math.max(...shares)).toBeLessThan(0.05);
  expect(mean(shares)).toBeLessThan(0.03);
});

test("a clear gain is found, through skew, outliers and ties", () => {
  const random = seeded(7);
  const spiky = (random) => SHAPES.normal(random) * (random() < 0.05 ? 20 : 1);
  const skewed = (random) => Math.exp(0.3 * normal(random));
  const cases = [
    [5, SHAPES.normal, (random) => 0.8 * SHAPES.normal(random)],
    [10, skewed, (random) => 0.5 * skewed(random)],
    [20, SHAPES.normal, (random) => 0.9 * SHAPES.normal(random)],
    [30, spiky, (random) => 0.85 * spiky(random)],
    [30, skewed, (random) => 0.6 * skewed(random)],
    [201, (random) => Number(random() < 0.4), (random) => Number(random() < 0.15)],
  ];
  for (const [n, before, after] of cases) {
    const isFound = () => compare(draw(before, random, n), draw(after, random, n), LOWER).verdict === "better";
    expect(share(200, isFound)).toBeGreaterThan(0.95);
  }
});

test("a gain of 5% in noise of 5% is mostly found with 30 a side, and one stall does not hide a gain with 8", () => {
  const random = seeded(5);
  const side = (scale) => draw(SHAPES.normal, random, 30).map((value) => scale * value);
  expect(share(300, () => compare(side(1), side(0.95), LOWER).verdict === "better")).toBeGreaterThan(0.9);
  expect(compare([20, 21, 22, 23, 24, 25, 26, 27], [10, 11, 12, 13, 14, 15, 16, 900], LOWER).verdict).toBe("better");
});

test("the percentages agree with the verdict, and what is never negative loses at most 100%", () => {
  const samples = fc.array(
    fc.nat({ max: 12 }).map((n) => n ** 3),
    { minLength: 5, maxLength: 40, size: "max" },
  );
  const check = (a, b) => {
    const { interval, percent } = compare(a, b, LOWER);
    fc.pre(percent !== null);
    expect(percent.interval[0]).toBeGreaterThanOrEqual(-100);
    expect(percent.interval.map((end) => Math.sign(end) + 0)).toEqual(interval.map((end) => Math.sign(end) + 0));
  };
  fc.assert(fc.property(samples, samples, check), { seed: 9 });
  expect(compare([10, 10, 10, 90, 90], [1, 1, 1, 1, 1], LOWER).percent).toEqual({
    effect: -90,
    interval: [expect.closeTo(-98.9, 1), -90],
  });
});

test("measuring equals over and over stays under 5% false claims in all", () => {
  const random = seeded(11);
  const looks = Array.from({ length: 15 }, (_, i) => confidenceAt(i + 1));
  const side = () => draw(SHAPES.lognormal, random, 10);
  const isFished = () =>
    looks.some((confidence) => compare(side(), side(), { ...LOWER, confidence }).verdict !== "inconclusive");
  expect(share(400, isFished)).toBeLessThan(0.04);
});

test("the effect is the median of all differences, and swapping the sides mirrors everything", () => {
  const samples = fc.array(fc.integer({ min: -50, max: 50 }), { minLength: 5, maxLength: 25 });
  const check = (a, b) => {
    const [one, other] = [compare(a, b, LOWER), compare(b, a, { better: "higher" })];
    expect(one.effect).toBe(median(b.flatMap((y) => a.map((x) => y - x))) + 0);
    expect(other).toMatchObject({ verdict: one.verdict, interval: one.interval.map((end) => 0 - end).reverse() });
    const walsh = a.flatMap((x, i) => a.slice(i).map((y) => (x + y) / 2));
    expect(
      compare(
        a.map(() => 0),
        a,
        { ...LOWER, paired: true },
      ).effect,
    ).toBe(median(walsh) + 0);
  };
  fc.assert(fc.property(samples, samples, check), { seed: 9 });
});

test.each([
  [5, 5, 0.98, 1],
  [8, 8, 0.99, 7],
  [10, 10, 0.95, 23],
  [6, 20, 0.95, 27],
])("%i against %i at %f ends where another library's rank sum reaches the tables' %i", (m, n, confidence, critical) => {
  const [a, b] = [draw(SHAPES.normal, seeded(1), m), draw(SHAPES.normal, seeded(2), n)];
  const [low, high] = compare(a, b, { ...LOWER, confidence }).interval;
  const statistic = (shift) =>
    wilcoxonRankSum(
      a.map((x) => x + shift),
      b,
    ) -
    (m * (m + 1)) / 2;
  expect([statistic(low - 1e-9), statistic(high + 1e-9)]).toEqual([critical, m * n - critical]);
});

test("past a billion pairs the interval is still the one that theory gives", () => {
  const random = seeded(3);
  const [a, b] = [draw(normal, random, 40_000), draw((random) => normal(random) + 1, random, 40_000)];
  const [low, high] = compare(a, b, LOWER).interval;
  expect([low < 1, high > 1]).toEqual([true, true]);
  expect(high - low).toBeCloseTo(2 * 2.326 * Math.sqrt((2 * Math.PI) / 3 / 40_000), 3);
});

test("no size of sample makes false claims much likelier than the confidence says", () => {
  for (const [m, n] of [5, 6, 7, 8].flatMap((m) => [5, 7, 8].map((n) => [m, n]))) {
    // Every way for m + n different samples to fall to the two sides is equally likely.
    const ranks = Array.from({ length: m + n }, (_, i) => i);
    const statistics = combinations(ranks, m).map((side) => sum(side) - (m * (m - 1)) / 2);
    // These differ by 0, 1, 2 and so on, so the interval's low end is the largest statistic that is rejected.
    const [baseline, candidate] = [ranks.slice(0, n).map((j) => -j), ranks.slice(0, m).map((i) => i * n)];
    for (const confidence of [0.9, 0.95, 0.98, 0.99]) {
      const [low] = compare(baseline, candidate, { ...LOWER, confidence }).interval;
      const chance = (2 * statistics.filter((statistic) => statistic <= low).length) / statistics.length;
      expect(chance / (1 - confidence)).toSatisfy((times) => times > 0.35 && times <= 1.05);
    }
  }
});

test("ten pairs that all gain are enough at 99.8%, at any scale, and nine of ten are not", () => {
  const verdictOn = (gains) =>
    compare(Array(10).fill(0), gains, { better: "higher", paired: true, confidence: 0.998 }).verdict;
  const gains = [2, 3, 4, 5, 6, 7, 8, 9, 10];
  expect([1e-20, 1, 1e20].map((unit) => verdictOn([1, ...gains].map((gain) => gain * unit)))).toEqual(
    Array(3).fill("better"),
  );
  expect(verdictOn([-1, ...gains])).toBe("inconclusive");
  const lowEndIn = (unit) => {
    const mixed = Array.from({ length: 20 }, (_, i) => (i - 1.5) * unit);
    return compare(Array(20).fill(0), mixed, { better: "higher", paired: true }).interval[0] / unit;
  };
  expect(lowEndIn(1e-20)).toBeCloseTo(lowEndIn(1), 9);
});

test("the largest number there is counts as an outlier, and a hundred orders of magnitude are refused", () => {
  const side = (from) => [...Array.from({ length: 12 }, (_, i) => from + i), Number.MAX_VALUE];
  expect(compare(side(100), side(0), LOWER)).toMatchObject({ verdict: "better", effect: -100 });
  const wild = (seed) => draw((random) => Math.exp(60 * normal(random)), seeded(seed), 5_000);
  expect(() => compare(wild(1), wild(2), LOWER)).toThrow("orders of magnitude");
});

test("too few samples are inconclusive, however far apart", () => {
  const few = { verdict: "inconclusive", interval: null, reason: expect.stringContaining("too few") };
  expect(compare([100, 101, 102, 103], Array(50).fill(1), LOWER)).toMatchObject(few);
  expect(compare([], [1], LOWER)).toMatchObject({ ...few, effect: null });
  expect(compare(Array(6).fill(9), Array(6).fill(1), { ...LOWER, paired: true })).toMatchObject(few);
  expect(compare([100, 101, 102, 103, 104], [1, 2, 3, 4, 5], LOWER).verdict).toBe("better");
});

test("constants, zeros and negatives behave", () => {
  const all = (value, n = 40) => Array(n).fill(value);
  expect(compare([0, 10], [-4, 16], LOWER).effect).toBe(1);
  expect(compare(all(0.1), all(0.1, 33), LOWER).verdict).toBe("inconclusive");
  expect(compare(all(0), all(2), LOWER)).toMatchObject({ verdict: "worse", interval: [2, 2], percent: null });
  expect(compare(all(-10), all(-5), { better: "higher" })).toMatchObject({
    verdict: "better",
    percent: { effect: 50 },
  });
  expect(() => compare([Number.NaN], [1], LOWER)).toThrow("not a finite number");
});

test("a unit is taken from the end of a metric's name, unless that is a rate", () => {
  const names = [null, "Time (MS)", "wall_us", "rss.kb", "items", "rows_per_sec", "value"];
  expect(names.map(unitOf)).toEqual([" ms", " ms", " µs", " kB", "", "", ""]);
});

test("no slower needs the whole interval within the tolerance, so noise is no proof", () => {
  const steady = [99, 100, 100, 100, 101, 100];
  const meets = (candidate, better = "lower") =>
    isMet({ kind: "no-slower", tolerance: 5 }, compare(steady, candidate, { better }), better);
  expect(meets(steady.map((value) => value + 2))).toBe(true);
  expect(meets(steady.map((value) => value + 8))).toBe(false);
  expect(
    meets(
      steady.map((value) => value - 8),
      "higher",
    ),
  ).toBe(false);
  expect(meets([60, 80, 100, 100, 120, 140])).toBe(false);
  expect(
    isMet({ kind: "no-slower", tolerance: 5 }, compare(Array(5).fill(100), Array(5).fill(105), LOWER), "lower"),
  ).toBe(true);
  expect(meets([100, 100])).toBe(false);
});
