import { expect, test } from "vitest";
import { addFirstTodo, planByHand } from "../../src/kernel/transitions/plans.ts";
import { applySteps, currentSpec } from "../../src/kernel/transitions/steps.ts";
import { addTodo } from "../../src/kernel/transitions/todos.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, proposal, question, says, TRIFLE } from "./facts.ts";

const plan = (...todos) => says("done", { todos });

function dueToSplit() {
  const bench = benchWithTodo({ red: ["unit"] }, { check: "unit" });
  bench.run(says("replan"));
  return bench;
}

/** No todo is left, and the criterion still fails. */
function dueToReplan() {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.run(says("done"), { red: ["unit"] });
  return bench;
}

test("a goal that never had a todo gets one, which carries its checks", () => {
  const bench = new Bench({ checks: ["unit"], red: ["unit"] });
  bench.write(addFirstTodo);
  bench.write(addFirstTodo);
  expect(bench.store.all("todo")).toHaveLength(1);
  expect(bench.run(says("done"), { red: ["unit"] }).resultKind).toBe("validation_failed");
});

test("a split todo comes after its parts, and keeps its check", () => {
  const bench = dueToSplit();
  bench.run(plan(proposal("Lex"), proposal("Parse", { after: ["Lex"] })));
  const turns = [1, 2, 3].map(() => bench.run(says("done"), { red: ["unit"] }));
  expect(turns.map(({ title, resultKind }) => `${title} ${resultKind}`)).toEqual([
    "Lex validated_completion",
    "Parse validated_completion",
    "Work validation_failed",
  ]);
});

test("a part that comes after the split todo makes no cycle", () => {
  const bench = dueToSplit();
  bench.run(plan(proposal("Later", { after: ["todo-1"] }), proposal("Last", { after: ["Later"] })));
  expect(bench.mayRun().todo).toMatchObject({ id: "todo-1", waitsOn: [] });
});

test.each([{ after: ["nothing"] }, { covers: ["C9"] }, { paths: ["../x"] }])(
  "a plan with %j is refused whole, and may be tried again",
  (fault) => {
    const bench = dueToSplit();
    expect(bench.run(plan(proposal("Good"), proposal("Bad", fault))).resultKind).toBe("validation_failed");
    expect([bench.goal.seq.todo, bench.row()]).toEqual([1, "eligible replan_required"]);
  },
);

test.each([
  ["stuck", dueToSplit],
  ["stalled", dueToReplan],
])("a plan that adds nothing opens a %s gate", (cause, due) => {
  const bench = due();
  bench.run(plan());
  expect(bench.causes()).toEqual([cause]);
});

test.each([
  ["stuck", dueToSplit],
  ["stalled", dueToReplan],
])("a planner that only asks questions with defaults ends at a %s gate", (cause, due) => {
  const bench = due();
  bench.run(says("ask", { questions: [TRIFLE] }));
  expect(bench.causes()).toEqual([]);
  bench.run(says("ask", { questions: [TRIFLE] }));
  expect(bench.causes()).toEqual([cause]);
});

test("two plans in a row after which nothing is finished open a gate", () => {
  const bench = dueToSplit();
  for (const title of ["Half", "Quarter"]) {
    bench.run(plan(proposal(title)));
    bench.run(says("replan"));
  }
  expect(bench.causes()).toEqual(["stuck"]);
});

test("a todo that proposes the same follow-up in every turn adds it once", () => {
  const bench = benchWithTodo();
  for (let i = 0; i < 2; i++) bench.run(says("progress", { todos: [proposal("Docs"), proposal("Docs")] }));
  expect(bench.store.all("todo").map(({ title }) => title)).toEqual(["Work", "Docs"]);
});

test("by hand, the todo that an agent adds is the plan that was due", () => {
  const bench = dueToSplit();
  bench.write((state) => planByHand(state, addTodo(state, { title: "Part" })), agent());
  expect([bench.todo("todo-1").waitsOn, bench.claim().title]).toEqual([["todo-2"], "Part"]);
});

test("the owner's todo ends a stall, and an agent's does not", () => {
  const bench = dueToReplan();
  bench.run(plan());
  bench.add("Let me go on", {}, agent());
  expect(bench.causes()).toEqual(["stalled"]);
  bench.add("Try this");
  expect(bench.row()).toBe("eligible ready_for_host");
});

test.each([
  ["retry", "eligible replan_required"],
  ["Upgrade the parser first", "eligible ready_for_host"],
  ["cancel", "done wait"],
])("the answer %j moves a stalled goal on", (answer, row) => {
  const bench = dueToReplan();
  bench.run(plan());
  bench.answer(answer);
  expect(bench.row()).toBe(row);
});

test("a done step that an amendment reopens is held by the question that its last turn left open", () => {
  const bench = benchWithTodo();
  bench.run(says("done", { questions: [question("Sure?")] }));
  expect(bench.todo("todo-1").status).toBe("done");
  bench.write((state) => {
    const before = currentSpec(state);
    applySteps(state, before, [{ ...before.steps[0], title: "Something else" }]);
  });
  expect([bench.todo("todo-1").status, bench.todo("todo-1").gates]).toEqual(["open", ["gate-1"]]);
  bench.answer("approve");
  expect(bench.row()).toBe("eligible ready_for_host");
});
