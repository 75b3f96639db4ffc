import { expect, test } from "vitest";
import { parseKill } from "../../src/capabilities/connector/kill.ts";
import { termsOf } from "../../src/packs/connector/terms.ts";
import { FLAGS } from "./bench.ts";

test.each([
  [{ kill: undefined }, "needs a kill condition"],
  [{ cap: 0.5 }, "does not cover one call"],
  [{ price: 0, cost_metric: "cost" }, "count as free"],
  [{ read_back: "list" }, "--read-back needs --write"],
])("%j is refused: %s", (flags, words) => {
  expect(() => termsOf({ ...FLAGS, ...flags })).toThrow(words);
});

test("a kill condition that could be misread is not taken", () => {
  const wrong = ["below", "below 1,5", "below NaN", "below 5 after 3", "below 5 after 0 reads", "flat", "flat for 0s"];
  expect(wrong.filter(parseKill)).toEqual([]);
});
