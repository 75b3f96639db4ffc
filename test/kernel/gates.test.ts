import { expect, test } from "vitest";
import { inOrderOfNeed } from "../../src/kernel/attention.ts";
import { DAY } from "../../src/kernel/duration.ts";
import { benchWithTodo } from "./bench.ts";
import { question, refusalOf, says, TRIFLE } from "./facts.ts";

test("a reversible question with a default takes it at once, and the owner may overrule it", () => {
  const bench = benchWithTodo();
  const gate = bench.ask(TRIFLE, ["todo-1"]);
  expect(gate).toMatchObject({ status: "defaulted", answer: "no" });
  expect(bench.mayRun().todo.answers).toEqual([gate.id]);
  expect(bench.answer("YES", gate.id)).toMatchObject({ status: "answered", answer: "yes" });
});

test.each([
  { reversible: false },
  { default: null },
  { stakes: "high" },
  { kind: "publish" },
  { kind: " Write-Access" },
])("a question with %j waits for the owner", (label) => {
  expect(benchWithTodo().ask({ ...TRIFLE, ...label }).status).toBe("open");
});

test("the same question is the same gate until it is answered", () => {
  const bench = benchWithTodo();
  const { id } = bench.ask(question("Which  one?"));
  expect(bench.ask(question("which one?")).id).toBe(id);
  bench.answer("approve");
  expect(bench.ask(question("Which one?")).id).not.toBe(id);
});

test("asking again with lower labels does not get an open question its default", () => {
  const bench = benchWithTodo();
  const { id } = bench.ask({ ...TRIFLE, stakes: "high" });
  expect(bench.ask(TRIFLE)).toMatchObject({ id, status: "open", stakes: "high" });
});

test("a default does not cover the same question at high stakes", () => {
  const bench = benchWithTodo();
  bench.ask(TRIFLE);
  expect(bench.ask({ ...TRIFLE, kind: "production" }).status).toBe("open");
});

test.each([
  ["approve", "open"],
  ["2", "cancelled"],
  ["reject", "cancelled"],
  ["Only on staging", "open"],
])("the answer %j to an approval leaves the todo that it names %s", (answer, status) => {
  const bench = benchWithTodo();
  const { id } = bench.ask(question("Deploy?"), ["todo-1"]);
  bench.answer(answer);
  expect(bench.todo("todo-1")).toMatchObject({ status, gates: [], answers: [id] });
});

test("rejecting what a turn asked releases its todo with the answer, and does not cancel it", () => {
  const bench = benchWithTodo();
  bench.run(says("ask", { questions: [question("May I delete the old parser?")] }));
  const { id } = bench.answer("reject");
  expect(bench.mayRun().todo).toMatchObject({ id: "todo-1", answers: [id] });
});

test("a slip of the keys answers nothing, and a gate is answered once", () => {
  const bench = benchWithTodo();
  const { id } = bench.ask(question("Deploy?"));
  expect(refusalOf(() => bench.answer("rejcet"))).toBe("bad_answer");
  bench.answer("approve");
  expect(refusalOf(() => bench.answer("reject", id))).toBe("gate_closed");
});

test("a question that holds nothing stops neither the work nor the goal, and stays open", () => {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.ask(question("A name?"), "nothing");
  bench.run(says("done"));
  expect([bench.goal.status, bench.causes()]).toEqual(["done", ["question"]]);
});

test("a question that comes with an accepted done keeps the goal from finishing", () => {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.run(says("done", { questions: [question("Is the name right?")] }));
  expect(bench.row()).toBe("operator_gate user_action_required");
  bench.answer("approve");
  expect(bench.goal.status).toBe("done");
});

test("gates go by stakes, then work held, then age, and three days lift one a level", () => {
  const gate = (seq, stakes, held, days) => ({ seq, stakes, held, openedAt: -days * DAY });
  const gates = [
    gate(5, "low", 9, 2),
    gate(4, "medium", 0, 0),
    gate(3, "low", 0, 3),
    gate(2, "medium", 2, 0),
    gate(1, "high", 0, 0),
  ];
  expect(inOrderOfNeed(gates, 0).map(({ seq }) => seq)).toEqual([1, 2, 3, 4, 5]);
});
