import { expect, test } from "vitest";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { takeBase } from "../../src/kernel/transitions/base.ts";
import { cancelGoal, closeGoal, pause, resume } from "../../src/kernel/transitions/goals.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, question, refusalOf, says, snapshot } from "./facts.ts";

test.each([
  ["approve", "active"],
  ["reject", "cancelled"],
])("the answer %s makes an agent's goal %s", (answer, status) => {
  const bench = new Bench({ by: agent(), checks: ["unit"], setup: "make deps" });
  expect(bench.openGates()[0].detail).toMatch(/Pawl will run: make deps\n- Pawl will run: unit/);
  bench.answer(answer);
  expect(bench.goal.status).toBe(status);
});

test("a proposed goal cannot be closed, since an agent's todo would reopen it as confirmed", () => {
  const bench = new Bench({ by: agent(), setup: "sh mine.sh" });
  expect(refusalOf(() => bench.write(closeGoal))).toBe("gate_open");
});

test("a contract with an error is refused, at first and as an amendment", () => {
  expect(refusalOf(() => new Bench({ scope: ["/etc"] }))).toBe("bad_path");
  expect(refusalOf(() => new Bench().write((state) => amend(state, { objective: " " })))).toBe("missing_field");
});

test("only a real change makes a new revision", () => {
  const bench = new Bench();
  for (let i = 0; i < 2; i++) bench.write((state) => amend(state, { scope: ["src"] }));
  expect(bench.goal.contract.revision).toBe(2);
});

test("resuming restores the compute from before the pause, however often it was paused", () => {
  const bench = benchWithTodo({ quota: { compute: 0.25 } });
  for (const transition of [pause, pause, resume]) bench.write(transition);
  expect(bench.goal.quota.compute).toBe(0.25);
});

test("a done goal cannot be cancelled, and a new todo reopens it", () => {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.run(says("done"));
  expect(refusalOf(() => bench.write(cancelGoal))).toBe("goal_done");
  bench.add("More");
  expect(bench.goal.status).toBe("active");
});

test("only the owner's word finishes an open-ended goal, with no sign-off", () => {
  const bench = benchWithTodo();
  expect(refusalOf(() => bench.write(closeGoal))).toBe("todos_left");
  bench.run(says("done"));
  expect([bench.goal.status, bench.causes()]).toEqual(["active", []]);
  bench.write(closeGoal);
  expect(bench.goal.status).toBe("done");
});

test("the owner's word does not finish a goal that has criteria", () => {
  expect(refusalOf(() => new Bench({ checks: ["unit"] }).write(closeGoal))).toBe("not_open_ended");
});

test("cancelling ends every turn, gate and todo, for good", () => {
  const bench = benchWithTodo();
  bench.add("Second", { after: ["todo-1"] });
  bench.begin();
  bench.ask(question("Well?"));
  bench.write(cancelGoal);
  expect(bench.goal).toMatchObject({ liveTurns: [], heldBy: [], tally: { openGates: 0, todos: { cancelled: 2 } } });
  expect(refusalOf(() => bench.add("More"))).toBe("goal_cancelled");
});

test("the log names the commit that a merge of the base branch moves the goal to", () => {
  const bench = benchWithTodo();
  const merge = { from: "commit-start", tip: "commit-theirs", origin: "commit-theirs", anchor: bench.goal.anchor };
  bench.write((state) => takeBase(state, "commit-start", snapshot("merged"), merge));
  expect(bench.store.events.at(-1).data).toEqual({ branch: "main", commit: "commit-theirs", head: "commit-merged" });
});
