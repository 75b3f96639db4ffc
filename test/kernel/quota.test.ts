import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/kernel/duration.ts";
import { allowedSlots, DEFAULT_QUOTA } from "../../src/kernel/quota.ts";
import { quotaWindow } from "../../src/kernel/quota-window.ts";
import { writeBack } from "../../src/kernel/transitions/writeback.ts";
import { benchWithTodo } from "./bench.ts";
import { CRASH, says } from "./facts.ts";

function runFor(bench, ms, end = says("progress")) {
  const turn = bench.begin();
  bench.now += ms;
  return bench.end(turn, end);
}

test.each([
  [{}, 1440],
  [{ compute: 0.5 }, 720],
  [{ compute: 0.3, windowHours: 1, slotMinutes: 7 }, 3],
])("the quota %j allows %i slots", (quota, slots) => {
  expect(allowedSlots({ ...DEFAULT_QUOTA, ...quota })).toBe(slots);
});

test("a turn costs one slot from its claim, then its duration rounded up", () => {
  const bench = benchWithTodo();
  const turn = bench.begin();
  bench.now += 2 * MINUTE + 1;
  expect(bench.window().spent.slots).toBe(1);
  bench.end(turn, says("progress"));
  expect(bench.window().spent).toMatchObject({ turns: 1, slots: 3, wastedSlots: 0 });
});

test("a failed turn costs too, and counts as wasted", () => {
  const bench = benchWithTodo();
  runFor(bench, 2 * MINUTE, CRASH);
  expect(bench.window().spent).toMatchObject({ slots: 2, wastedSlots: 2 });
});

test("a writeback that is stored late is not charged for the delay, and sees its own charge once", () => {
  const bench = benchWithTodo();
  const turn = bench.begin();
  bench.now += 2 * MINUTE;
  const writeback = bench.observe(turn, says("progress"));
  bench.now += 20 * MINUTE;
  const { spent } = bench.write((state) => writeBack(state, turn.id, writeback) && quotaWindow(state));
  expect(spent).toMatchObject({ turns: 1, slots: 2 });
});

test("the goal is eligible again at the very moment when enough has left the window", () => {
  const bench = benchWithTodo({ quota: { windowHours: 1, compute: 0.1 } });
  runFor(bench, MINUTE);
  const long = runFor(bench, 8 * MINUTE);
  expect(bench.mayRun()).toMatchObject({ state: "throttled", wakeAt: long.endedAt + HOUR });
  bench.now = long.endedAt + HOUR - 1;
  expect(bench.row()).toBe("throttled wait");
  bench.now += 1;
  expect(bench.row()).toBe("eligible ready_for_host");
});

test("the limit on turns counts those that are still live", () => {
  const bench = benchWithTodo({ quota: { maxTurns: 1 } });
  bench.add("Other");
  bench.claim();
  expect(bench.mayRun()).toMatchObject({ state: "throttled", wakeAt: bench.now + DAY });
});

test("ten turns at ten cents reach a cap of one dollar", () => {
  const bench = benchWithTodo({ quota: { maxCostUsd: 1 } });
  for (let i = 0; i < 10; i++) {
    bench.run(says("progress"), { usage: { inputTokens: null, outputTokens: null, costUsd: 0.1 } });
  }
  expect(bench.window().usedUp).toBe("$1 of $1");
});

test("a quota that admits no turn names no time", () => {
  expect(benchWithTodo({ quota: { compute: 0.0001 } }).mayRun()).toMatchObject({ state: "throttled", wakeAt: null });
});
