import { expect, test } from "vitest";
import { parseKill } from "../../src/capabilities/connector/kill.ts";
import { HOUR } from "../../src/kernel/duration.ts";
import { idleKills, termsOf } from "../../src/packs/connector/terms.ts";
import { FLAGS, TrialBench } from "./bench.ts";

test.each([
  [{ kill: undefined }, "needs a kill condition"],
  [{ cap: 0.5 }, "does not cover one call"],
  [{ price: 0, cost_metric: "cost" }, "count as free"],
  [{ read_back: "list" }, "--read-back needs --write"],
  [{ kill: ["above 500"] }, "for a better value"],
  [{ minimize: true }, "for a better value"],
  [{ write: "post", cap: 8.9, write_price: 5 }, "a read and a write"],
  [{ write: "post", max_calls: 3 }, "a read and a write"],
  [{ write: 'post "{text}"' }, "--write holds {text}"],
  [{ write: "post", read_back: "https://a.invalid/posts/{id}" }, "--read-back holds {id}"],
  [{ write: "post", read_back: "{url}" }, "--read-back holds {url}"],
])("%j is refused: %s", (flags, words) => {
  expect(() => termsOf({ ...FLAGS, ...flags })).toThrow(words);
});

test("the least limits that are taken with a write do cover one", () => {
  const bench = new TrialBench({ write: "post", write_price: 5, cap: 9, max_calls: 4 });
  bench.offer("Hello");
  expect(bench.outside.effects).toMatchObject([{ mostCalls: 3 }]);
});

test.each([{ expires: 2 * HOUR }, { cap: 3 }, { max_calls: 3 }])(
  "%j allows three reads, which some kill conditions outlast",
  (limit) => {
    const [met, idle] = [
      ["flat for 2 reads", "flat for 2h", "below 1 after 3 reads"],
      ["flat for 3 reads", "flat for 3h", "below 1 after 4 reads"],
    ];
    expect(idleKills(termsOf({ ...FLAGS, ...limit, kill: [...met, ...idle] })).map(({ text }) => text)).toEqual(idle);
  },
);

test("a kill condition that could be misread is not taken", () => {
  const wrong = ["below", "below 1,5", "below NaN", "below 5 after 3", "below 5 after 0 reads", "flat", "flat for 0s"];
  expect(wrong.filter(parseKill)).toEqual([]);
});
