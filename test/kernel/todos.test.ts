import { expect, test } from "vitest";
import { completeByOwner } from "../../src/kernel/transitions/owner-todos.ts";
import { cancelTodos, editTodo } from "../../src/kernel/transitions/todos.ts";
import { benchWithTodo } from "./bench.ts";
import { evidence, question, refusalOf, says } from "./facts.ts";

const cancel = (bench, id) => bench.write((state) => cancelTodos(state, [state.todo(id)]));
const edit = (bench, id, change) => bench.write((state) => editTodo(state, id, change));
const finish = (bench, id, run = null) => bench.write((state) => completeByOwner(state, state.todo(id), null, run));

function chain() {
  const bench = benchWithTodo();
  bench.add("Second", { after: ["todo-1"], priority: 0 });
  bench.add("Third", { after: ["todo-2"], priority: 0 });
  return bench;
}

test("a todo waits for its dependencies, whatever its priority", () => {
  const bench = chain();
  expect([1, 2, 3].map(() => bench.run(says("done")).title)).toEqual(["Work", "Second", "Third"]);
});

test.each(["todo-1", "todo-3"])("coming after %s would be a cycle, and is refused", (id) => {
  expect(refusalOf(() => edit(chain(), "todo-1", { after: [id] }))).toBe("dependency_cycle");
});

test("a cancelled dependency opens a gate, and so does each that the answer cancels", () => {
  const bench = chain();
  cancel(bench, "todo-1");
  bench.answer("drop");
  expect(bench.openGates()).toMatchObject([{ cause: "dependency", todos: ["todo-3"] }]);
  bench.answer("proceed");
  expect(bench.mayRun().todo.id).toBe("todo-3");
});

test("a todo added after a cancelled one has a gate until its order is changed", () => {
  const bench = benchWithTodo();
  cancel(bench, "todo-1");
  const id = bench.add("Late", { after: ["todo-1"] });
  expect(bench.causes()).toEqual(["dependency"]);
  edit(bench, id, { after: [] });
  expect([bench.causes(), bench.mayRun().todo.id]).toEqual([[], id]);
});

test("cancelling a todo ends its lease and withdraws the gates that held only it", () => {
  const bench = benchWithTodo();
  const other = bench.add("Other");
  const turn = bench.begin();
  bench.ask(question("Alone?"), ["todo-1"]);
  bench.ask(question("Both?"), ["todo-1", other]);
  cancel(bench, "todo-1");
  bench.end(turn, says("done"));
  expect([bench.goal.liveTurns, bench.goal.head.tree]).toEqual([[], "start"]);
  expect(bench.openGates()).toMatchObject([{ title: "Both?", todos: [other] }]);
});

test("the paths of a leased todo are fixed", () => {
  const bench = benchWithTodo();
  bench.claim();
  expect(refusalOf(() => edit(bench, "todo-1", { paths: ["src"] }))).toBe("todo_leased");
});

test("the owner's todo cannot be claimed, holds what comes after it, and costs no quota", () => {
  const bench = benchWithTodo({}, { for: "owner" });
  const next = bench.add("Use the key", { after: ["todo-1"] });
  expect(refusalOf(() => bench.claim("ann", "todo-1"))).toBe("not_claimable");
  expect(bench.mayRun()).toMatchObject({ state: "operator_gate", next: "pawl todo complete todo-1" });
  finish(bench, "todo-1");
  expect([bench.mayRun().todo.id, bench.window().spent.turns]).toEqual([next, 0]);
});

test("the owner's todo is done only when its check passes", () => {
  const bench = benchWithTodo({}, { for: "owner", check: "has-key" });
  expect(finish(bench, "todo-1", evidence("has-key", null, 1)).kind).toBe("validation_failed");
  finish(bench, "todo-1", evidence("has-key", null));
  expect(bench.todo("todo-1")).toMatchObject({ status: "done", verified: true });
});

test("the owner's todo waits for its dependencies and gates like any other", () => {
  const bench = benchWithTodo();
  const id = bench.add("Publish", { for: "owner", after: ["todo-1"] });
  expect(refusalOf(() => finish(bench, id))).toBe("dependency_open");
  bench.ask(question("Now?"), [id]);
  expect(refusalOf(() => finish(bench, id))).toBe("gate_open");
});
