import fc from "fast-check";
import { expect, test } from "vitest";
import { inOrderOfTurn, nextPlace } from "../../src/kernel/order.ts";
import { cancelGoal, focus } from "../../src/kernel/transitions/goals.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { says } from "./facts.ts";

const goalOf = (compute, createdAt, place = null) => ({ goal: { place, quota: { compute }, createdAt } });

function serve(goals, turns) {
  return Array.from({ length: turns }, () => {
    const [{ goal, place }] = inOrderOfTurn(goals);
    goal.place = place;
    return goal.createdAt;
  });
}

test("goals get turns in proportion to compute, to within one each, whatever they had before", () => {
  const anyGoal = fc.tuple(fc.constantFrom(1, 0.5, 0.3, 0.05), fc.option(fc.nat(5_000)));
  const property = fc.property(fc.array(anyGoal, { minLength: 1, maxLength: 5 }), (given) => {
    const served = serve(
      given.map(([compute, place], i) => goalOf(compute, i, place)),
      200,
    );
    const weight = given.reduce((sum, [compute]) => sum + compute, 0);
    for (const [i, [compute]] of given.entries()) {
      const got = served.filter((id) => id === i).length;
      expect(Math.abs(got - (200 * compute) / weight)).toBeLessThanOrEqual(given.length);
      expect(got).toBeGreaterThan(0);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a goal that joins late is served at once and then takes only its share", () => {
  expect(serve([goalOf(1, 0, 1_000), goalOf(1, 1)], 4)).toEqual([1, 0, 1, 0]);
});

test("hand-driven turns on one goal starve none of the others", () => {
  const goals = [goalOf(1, 0), goalOf(1, 1), goalOf(1, 2), goalOf(1, 3, 50)];
  const { goal: byHand } = goals[3];
  const served = Array.from({ length: 6 }, () => {
    byHand.place = nextPlace(byHand, 0);
    return serve(goals, 1)[0];
  });
  expect(served).toEqual([0, 1, 2, 0, 1, 2]);
});

test.each([
  ["done", (bench) => bench.run(says("done"))],
  ["cancelled", (bench) => bench.write(cancelGoal)],
])("other goals wait until the one in focus is %s", (_end, finish) => {
  const shared = {};
  const [a, b] = ["a", "b"].map((id) => benchWithTodo({ id, shared, checks: ["unit"], red: ["unit"] }));
  a.write(focus);
  expect([a.row(), b.row()]).toEqual(["eligible ready_for_host", "focus_wait wait"]);
  finish(a);
  expect(b.row()).toBe("eligible ready_for_host");
});

test.each([
  [{ maxCostUsd: 5 }, { costUsd: 2, inputTokens: null, outputTokens: null }],
  [{ maxTokens: 500 }, { costUsd: null, inputTokens: 150, outputTokens: 50 }],
])("under %o, turns side by side start no more than they would one by one", (quota, usage) => {
  const bench = new Bench({ quota });
  for (const title of "abcdef") bench.add(title);
  const first = bench.begin();
  expect(bench.row()).toBe("throttled wait");
  bench.end(first, says("done"), { usage });
  const running = [bench.begin(), bench.begin()];
  expect(bench.mayRun()).toMatchObject({ state: "throttled", wakeAt: null });
  for (const turn of running) bench.end(turn, says("done"), { usage });
  expect(bench.mayRun()).toMatchObject({ state: "throttled", wakeAt: expect.any(Number) });
});

test("what was set aside for a turn is free again when it turns out cheap", () => {
  const bench = new Bench({ quota: { maxCostUsd: 5 } });
  for (const title of "abc") bench.add(title);
  const usage = (costUsd) => ({ usage: { costUsd, inputTokens: null, outputTokens: null } });
  bench.run(says("done"), usage(3));
  const turn = bench.begin();
  expect(bench.row()).toBe("throttled wait");
  bench.end(turn, says("done"), usage(0.5));
  expect(bench.row()).toBe("eligible ready_for_host");
});
