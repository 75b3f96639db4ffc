import { expect, test } from "vitest";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { editTodo, retryTodo } from "../../src/kernel/transitions/todos.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, proposal, question, refusalOf, says } from "./facts.ts";

function awaitingApproval() {
  const bench = new Bench();
  bench.add("Work", { check: "sh mine.sh" }, agent());
  return bench;
}

test("an agent's check waits for the owner, who approves it once for the goal", () => {
  const bench = awaitingApproval();
  expect(refusalOf(() => bench.claim("ann", "todo-1"))).toBe("not_claimable");
  bench.answer("approve");
  bench.add("Again", { check: "sh mine.sh" }, agent());
  expect(bench.causes()).toEqual([]);
});

test("a check in a host's result is an agent's, although the owner started the runner", () => {
  const bench = benchWithTodo();
  bench.run(says("done", { todos: [proposal("More", { check: "sh mine.sh" })] }));
  expect(bench.causes()).toEqual(["command"]);
});

test("rejecting a command cancels every todo that needs it", () => {
  const bench = awaitingApproval();
  bench.add("Again", { check: "sh mine.sh" }, agent());
  bench.answer("reject");
  expect(bench.goal.tally.todos.cancelled).toBe(2);
});

test("neither words nor a retry get a command past its gate", () => {
  const bench = awaitingApproval();
  expect(refusalOf(() => bench.answer("No, never run that"))).toBe("bad_answer");
  bench.write((state) => retryTodo(state, state.todo("todo-1")));
  expect(bench.row()).toBe("operator_gate user_action_required");
});

test("an agent's question that copies Pawl's gate neither merges with it nor grants anything", () => {
  const bench = awaitingApproval();
  const [own] = bench.openGates();
  const copy = bench.ask(question(own.title, { detail: own.detail, options: ["approve", "reject"] }), ["todo-1"]);
  bench.answer("approve", copy.id);
  expect([bench.todo("todo-1").gates, bench.store.approved.size]).toEqual([[own.id], 0]);
});

test("the owner's own check takes the place of the agent's, and of its gate", () => {
  const bench = awaitingApproval();
  bench.write((state) => editTodo(state, "todo-1", { check: "unit" }));
  expect([bench.causes(), [...bench.store.approved]]).toEqual([[], ["check unit"]]);
});

test("a criterion's check needs no approval, but the setup command is approved for setup alone", () => {
  const bench = new Bench({ checks: ["unit"], setup: "make deps" });
  for (const check of ["unit", "make deps"]) bench.add("Work", { check }, agent());
  expect(bench.openGates()).toMatchObject([{ grants: ["make deps"] }]);
});

test("confirming a proposed goal approves the checks that it then has, and none that the owner struck out", () => {
  const bench = new Bench({ checks: ["unit", "sh mine.sh"], by: agent() });
  for (const check of ["unit", "sh mine.sh"]) bench.add("Work", { check }, agent());
  bench.write((state) => amend(state, { criteria: state.goal.contract.criteria.slice(0, 1) }));
  bench.answer("approve", bench.goal.heldBy[0]);
  expect(bench.openGates()).toMatchObject([{ cause: "command", todos: ["todo-2"] }]);
});
