import fc from "fast-check";
import { median } from "simple-statistics";
import { expect, test } from "vitest";
import { compare } from "../../src/capabilities/benchmark/compare.ts";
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

test.each(Object.keys(SHAPES))(
  "equal %s distributions are told apart in far fewer than one trial in twenty",
  (name) => {
    const random = seeded(20_240);
    for (const [m, n, paired] of [
      [5, 5],
      [20, 20],
      [5, 60],
      [150, 30],
      [12, 12, true],
      [40, 40, true],
    ]) {
      const isClaim = () =>
        compare(draw(SHAPES[name], random, m), draw(SHAPES[name], random, n), { ...LOWER, paired }).verdict !==
        "inconclusive";
      expect(share(500, isClaim), `${m} against ${n}`).toBeLessThan(0.03);
    }
  },
);

test("a clear gain is found, through skew, outliers and ties", () => {
  const random = seeded(7);
  const spiky = (random) => SHAPES.normal(random) * (random() < 0.05 ? 20 : 1);
  const skewed = (random) => Math.exp(0.3 * normal(random));
  const cases = [
    [20, SHAPES.normal, (random) => 0.9 * SHAPES.normal(random)],
    [30, spiky, (random) => 0.85 * spiky(random)],
    [30, skewed, (random) => 0.6 * skewed(random)],
    [200, (random) => Number(random() < 0.4), (random) => Number(random() < 0.15)],
  ];
  for (const [n, before, after] of cases) {
    const isFound = () => compare(draw(before, random, n), draw(after, random, n), LOWER).verdict === "better";
    expect(share(200, isFound)).toBeGreaterThan(0.95);
  }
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

test("the interval of ten a side has the tables' ranks: the 24th difference from each end at 95%", () => {
  const [a, b] = [1, 2].map((seed) => draw(SHAPES.normal, seeded(seed), 10));
  const differences = b.flatMap((y) => a.map((x) => y - x)).sort((x, y) => x - y);
  expect(compare(a, b, { ...LOWER, confidence: 0.95 }).interval).toEqual([differences[23], differences[76]]);
});

test("past a billion pairs the interval is still the one that theory gives", () => {
  const random = seeded(3);
  const [a, b] = [draw(normal, random, 40_000), draw((random) => normal(random) + 1, random, 40_000)];
  const [low, high] = compare(a, b, LOWER).interval;
  expect([low < 1, high > 1]).toEqual([true, true]);
  expect(high - low).toBeCloseTo(2 * 2.576 * Math.sqrt((2 * Math.PI) / 3 / 40_000), 3);
});

test("too few samples are inconclusive, however far apart", () => {
  const few = { verdict: "inconclusive", interval: null, reason: expect.stringContaining("too few") };
  expect(compare([100, 101, 102, 103], Array(50).fill(1), LOWER)).toMatchObject(few);
  expect(compare([], [1], LOWER)).toMatchObject({ ...few, effect: null });
  expect(compare(Array(7).fill(9), Array(7).fill(1), { ...LOWER, paired: true })).toMatchObject(few);
  expect(compare([100, 101, 102, 103, 104], [1, 2, 3, 4, 5], LOWER).verdict).toBe("better");
});

test("constants, zeros and negatives behave", () => {
  const all = (value, n = 40) => Array(n).fill(value);
  expect(compare(all(0.1), all(0.1, 33), LOWER).verdict).toBe("inconclusive");
  expect(compare(all(0), all(2), LOWER)).toMatchObject({ verdict: "worse", interval: [2, 2], percent: null });
  expect(compare(all(-10), all(-5), { better: "higher" })).toMatchObject({
    verdict: "better",
    percent: { effect: 50 },
  });
  expect(() => compare([Number.NaN], [1], LOWER)).toThrow("not a finite number");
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
  expect(meets([100, 100])).toBe(false);
});
