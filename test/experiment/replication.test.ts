import { expect, test } from "vitest";
import { ruleOn } from "../../src/capabilities/experiment/replication.ts";

let state = 20_300_101;
function random() {
  state = (state * 48271) % 2147483647;
  return state / 2147483647;
}
const normal = () => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
const NOISES = { normal, skewed: () => Math.exp(normal()), coarse: () => Math.round(normal()) };

function outcomeOf(noise, gain, terms = {}) {
  const pair = () => ({ seed: 0, parent: noise(), trial: noise() + gain });
  const [first, fresh] = [pair(), []];
  for (;;) {
    const ruling = ruleOn(first, fresh, { better: "higher", minGain: 0, maxSeeds: 20, ...terms });
    if (ruling.status) return { status: ruling.status, seeds: fresh.length };
    fresh.push(...Array.from({ length: ruling.more }, pair));
  }
}

const share = (times, noise, gain) =>
  Array.from({ length: times }, () => outcomeOf(noise, gain)).filter(({ status }) => status === "replicated").length /
  times;

test.each(Object.keys(NOISES))("under %s noise, at most 1 in 400 useless ideas is taken for a gain", (name) => {
  expect(share(4000, NOISES[name], 0)).toBeLessThanOrEqual(1 / 400);
});

test("a gain of three times the noise is nearly always found, and one of twice mostly", () => {
  expect(share(300, normal, 3)).toBeGreaterThan(0.95);
  expect(share(300, normal, 2)).toBeGreaterThan(0.8);
});

test("a metric with no noise is settled in one round, in its own direction and above the least gain", () => {
  const fixed = () => 0;
  expect(outcomeOf(fixed, 0.001)).toEqual({ status: "replicated", seeds: 5 });
  expect(outcomeOf(fixed, -1, { better: "lower" }).status).toBe("replicated");
  expect(outcomeOf(fixed, 0).status).toBe("no_gain");
  expect(outcomeOf(fixed, 1, { minGain: 1 }).status).toBe("no_gain");
});
