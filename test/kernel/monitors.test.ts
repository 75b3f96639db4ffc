import { expect, test } from "vitest";
import { DAY, HOUR, MINUTE } from "../../src/kernel/duration.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { pause } from "../../src/kernel/transitions/goals.ts";
import { removeMonitor } from "../../src/kernel/transitions/monitors.ts";
import { takeDuePolls } from "../../src/kernel/transitions/polls.ts";
import { cancelTodos } from "../../src/kernel/transitions/todos.ts";
import { benchWithTodo } from "./bench.ts";
import { agent, refusalOf, says } from "./facts.ts";

function watching(more = {}, by = undefined) {
  const bench = benchWithTodo();
  bench.watch({ blocks: ["todo-1"], ...more }, by);
  return bench;
}

test.each([
  ["success", "1 1 0"],
  ["success", "0"],
  ["change", "0a 0a 0b"],
  ["change", "0a 1oops 0a 127 0b"],
  ["change", "1 1 0"],
  ["change", "127 0a 0b"],
])("until %s, the polls %s fire on the last and no sooner", (until, polls) => {
  const bench = watching({ until });
  for (const [, code, output] of polls.matchAll(/(\d+)(\S*)/g)) {
    expect(bench.mayRun()).toMatchObject({ state: "waiting", wakeAt: bench.goal.pollAt });
    bench.poll(Number(code), output);
  }
  expect([bench.monitor().status, bench.row(), bench.goal.pollAt]).toEqual(["fired", "eligible ready_for_host", null]);
  expect(bench.todo("todo-1").news).toHaveLength(1);
});

test("polls that find nothing new log nothing and cost nothing", () => {
  const bench = watching();
  const events = bench.store.events.length;
  for (let i = 0; i < 50; i++) bench.poll(0, "same");
  expect([bench.store.events.length, bench.monitor().polls, bench.window().spent.slots]).toEqual([events, 50, 0]);
});

test("two pollers never get the same poll", () => {
  const bench = watching();
  expect([bench.write(takeDuePolls).length, bench.write(takeDuePolls).length]).toEqual([1, 0]);
});

test("errors back off up to an hour, and one good poll ends that", () => {
  let bench = watching();
  const waitAfter = (code) => {
    bench.poll(code);
    return (bench.goal.pollAt - bench.now) / MINUTE;
  };
  expect([0, 1, 1, 1, 1, 0].map(waitAfter)).toEqual([1, 2, 4, 8, 16, 1]);
  bench = watching();
  expect([1, 1, 1, 1, 1, 1, 1].map(waitAfter)).toEqual([2, 4, 8, 16, 32, 60, 60]);
});

test("a command that worked and now keeps failing asks after five polls", () => {
  const bench = watching();
  for (const code of [0, 1, 1, 1, 1, 1]) bench.poll(code);
  expect(bench.causes()).toEqual(["expiry"]);
});

test("a command that cannot run at all asks after five polls, not after a week", () => {
  const bench = watching({ until: "success" });
  for (let i = 0; i < 5; i++) bench.poll(127);
  expect([bench.causes(), bench.goal.pollAt]).toEqual([["expiry"], null]);
});

test.each([
  ["extend", "watching", "open", "waiting wait"],
  ["proceed", "removed", "open", "eligible ready_for_host"],
  ["drop", "removed", "cancelled", "waiting wait"],
])("at its expiry it polls once more and asks; %s leaves it %s", (answer, status, todo, row) => {
  const bench = watching({ until: "success", everyMs: DAY, lifeMs: HOUR });
  const began = bench.now;
  bench.poll(1);
  bench.poll(1);
  expect([bench.now - began, bench.row()]).toEqual([HOUR, "operator_gate user_action_required"]);
  bench.answer(answer);
  expect([bench.monitor().status, bench.todo("todo-1").status, bench.row()]).toEqual([status, todo, row]);
});

test("an agent's command is not polled until it is approved as a monitor, though it is approved as a check", () => {
  const bench = benchWithTodo({ checks: ["ci status"] });
  bench.watch({}, agent());
  expect([bench.causes(), bench.openGates()[0].stakes, bench.goal.pollAt]).toEqual([["monitor"], "high", null]);
  bench.answer("approve");
  expect([bench.goal.pollAt, bench.watch({}, agent()).status]).toEqual([bench.now, "watching"]);
  expect(bench.add("Other", { check: "other" }) && bench.watch({ command: "other" }, agent()).status).toBe("asking");
});

test("a monitor goes with the last todo that it holds, and takes its gate along", () => {
  const bench = watching({}, agent());
  bench.write((state) => cancelTodos(state, [state.todo("todo-1")]));
  expect([bench.monitor().status, bench.causes()]).toEqual(["removed", []]);
});

test("a monitor that holds nothing leaves a note when it fires", () => {
  const bench = benchWithTodo();
  bench.watch({ until: "success" });
  expect(bench.row()).toBe("eligible ready_for_host");
  bench.poll(0, "all green");
  expect(bench.store.notes).toMatchObject([{ kind: "news", text: '"CI" succeeded.\nall green' }]);
});

test("a failing probe stops turns until it succeeds, and no survey clears it", () => {
  const bench = benchWithTodo({ probe: "ping", checks: ["unit"] });
  bench.poll(1);
  const events = bench.store.events.length;
  bench.poll(1);
  expect(bench.store.events).toHaveLength(events);
  bench.survey();
  expect(bench.row()).toBe("blocked_health blocked");
  bench.poll(0);
  expect(bench.row()).toBe("eligible ready_for_host");
});

test.each([
  [0, []],
  [1, ["stalled"]],
])("with self-repair a probe gets one turn and is tried at once; exit %i then leaves %j", (code, causes) => {
  const bench = benchWithTodo({ probe: "ping", selfRepair: true });
  bench.poll(1);
  const turn = bench.begin();
  bench.poll(1);
  expect([turn.role, bench.causes()]).toEqual(["repair", []]);
  bench.end(turn, says("done"));
  expect(bench.goal.pollAt).toBe(bench.now);
  bench.poll(code);
  expect(bench.causes()).toEqual(causes);
});

test("a probe runs only for a confirmed goal that is not paused, and only the contract removes it", () => {
  const bench = benchWithTodo({ probe: "ping", by: agent() });
  expect([bench.goal.pollAt, bench.openGates()[0].detail]).toEqual([null, expect.stringContaining("Probe: ping")]);
  bench.answer("approve");
  expect(bench.goal.pollAt).toBe(bench.now);
  expect(refusalOf(() => bench.write((state) => removeMonitor(state, bench.monitor())))).toBe("is_probe");
  bench.write(pause);
  expect(bench.goal.pollAt).toBe(null);
  bench.write((state) => amend(state, { probe: null }));
  expect(bench.goal.liveMonitors).toEqual([]);
});
