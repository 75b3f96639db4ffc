import { expect, test } from "vitest";
import { MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { shouldRun } from "../../src/kernel/eligibility.ts";
import { cancelGoal, pause, setQuota } from "../../src/kernel/transitions/goals.ts";
import { reportFault } from "../../src/kernel/transitions/health.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, CRASH, question, says } from "./facts.ts";

const FAULT = { kind: "setup", message: "Setup failed.", hint: "", output: "" };

test("each row of the table outranks all the rows below it", () => {
  const bench = benchWithTodo();
  const rows = [bench.row()];
  const worsen = (transition) => {
    bench.write(transition);
    rows.push(bench.row());
  };
  bench.run(says("replan"));
  rows.push(bench.row());
  bench.add("Other");
  const lease = bench.claim("ann", "todo-2");
  const planning = bench.begin();
  bench.add("Third");
  worsen((state) => setQuota(state, { maxTurns: 1 }));
  worsen((state) => state.todo("todo-3").waitsOn.push(lease.todo));
  bench.end(planning, says("wait"));
  rows.push(bench.row());
  bench.ask(question("Go on?"));
  rows.push(bench.row());
  worsen((state) => reportFault(state, FAULT));
  worsen((state) => state.goal.contract.scope.push("../elsewhere"));
  worsen(pause);
  worsen(cancelGoal);

  expect(rows).toEqual([
    "eligible ready_for_host",
    "eligible replan_required",
    "throttled wait",
    "focus_wait wait",
    "waiting wait",
    "operator_gate user_action_required",
    "blocked_health blocked",
    "blocked_health contract_error",
    "paused wait",
    "done wait",
  ]);
});

test("only three of the seven routes let a turn run", () => {
  const stops = ["wait", "contract_error", "blocked", "user_action_required"];
  const goes = ["repair_required", "replan_required", "ready_for_host"];
  expect([...stops, ...goes].filter((route) => shouldRun({ route }))).toEqual(goes);
});

test("a missing project blocks the goal, and earns no repair", () => {
  expect(benchWithTodo({ selfRepair: true }).row({ projectExists: false })).toBe("blocked_health blocked");
});

test("a goal that an agent proposed awaits the owner", () => {
  expect(benchWithTodo({ by: agent() }).row()).toBe("operator_gate user_action_required");
});

test("an open-ended goal with no work waits, for no time in particular", () => {
  expect(new Bench().mayRun()).toMatchObject({ state: "waiting", wakeAt: null });
});

test("a goal for named agents gives no other agent a turn, not even a repair", () => {
  const bench = benchWithTodo({ agents: ["ann"], selfRepair: true });
  expect(bench.row({ agent: "ann" })).toBe("eligible ready_for_host");
  expect(bench.row({ agent: "bob" })).toBe("operator_gate user_action_required");
  bench.write((state) => reportFault(state, FAULT));
  expect(bench.row({ agent: "ann" })).toBe("blocked_health repair_required");
  expect(bench.row({ agent: "bob" })).toBe("blocked_health blocked");
});

test("todos go by priority, then by age", () => {
  const bench = new Bench();
  const [late, old, urgent, young] = [4, 2, 0, 2].map((priority) => bench.add("Work", { priority }));
  expect([1, 2, 3, 4].map(() => bench.claim().todo)).toEqual([urgent, old, young, late]);
});

test("work that no gate holds goes on while the question waits", () => {
  const bench = benchWithTodo();
  const free = bench.add("Free");
  bench.ask(question("Which?"), ["todo-1"]);
  expect(bench.claim().todo).toBe(free);
  expect(bench.row()).toBe("operator_gate user_action_required");
});

test("a goal that waits for the owner still says when a resting todo wakes", () => {
  const bench = benchWithTodo();
  bench.ask(question("Which?"), [bench.add("Held")]);
  bench.run(CRASH);
  expect(bench.mayRun()).toMatchObject({ state: "operator_gate", wakeAt: bench.now + SECOND });
  bench.now += SECOND;
  expect(bench.mayRun().todo.id).toBe("todo-1");
});

test("a gate on the only todo waits for the owner even while that todo is leased", () => {
  const bench = benchWithTodo();
  bench.claim();
  bench.ask(question("Which?"), ["todo-1"]);
  expect(bench.row()).toBe("operator_gate user_action_required");
});

test("a todo whose paths overlap a lease is passed over, however many there are", () => {
  const bench = benchWithTodo({}, { paths: ["src"] });
  bench.claim();
  for (let i = 0; i < 40; i++) bench.add("Inside", { paths: [`src/${i}.ts`] });
  expect(bench.row()).toBe("focus_wait wait");
  const outside = bench.add("Outside", { paths: ["docs"] });
  expect(bench.mayRun().todo.id).toBe(outside);
});

test("a rate limit rests the whole goal, by default for 15 minutes", () => {
  const bench = benchWithTodo();
  bench.add("Other");
  bench.run({ kind: "rate_limited", retryAt: null });
  expect(bench.mayRun()).toMatchObject({ state: "waiting", wakeAt: bench.now + 15 * MINUTE });
});

test("when the last todo ends, stale criteria are verified before anything is replanned", () => {
  const bench = benchWithTodo({ endChecks: ["slow"] });
  bench.run(says("done"), { red: ["slow"] });
  expect(bench.mayRun()).toMatchObject({ route: "ready_for_host", role: null });
  bench.survey();
  expect(bench.mayRun()).toMatchObject({ route: "replan_required", role: "plan", todo: null });
});
