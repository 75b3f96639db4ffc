import { expect, test } from "vitest";
import { MINUTE } from "../../src/kernel/duration.ts";
import { answerGate } from "../../src/kernel/transitions/answers.ts";
import { updateByHand } from "../../src/kernel/transitions/hand-leases.ts";
import { undoGate } from "../../src/kernel/transitions/undo.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, CRASH, proposal, question, refusalOf, says, TRIFLE } from "./facts.ts";

const undo = (bench, id = "gate-1") => bench.write((state) => undoGate(state, id));
const added = (bench) => bench.store.all("todo").slice(1);
const titles = (bench) => added(bench).map(({ status, title }) => `${status}: ${title}`);
const REWORK = 'Change the work that used "no" to "yes": Tabs?';
const RED = { checks: ["unit"], red: ["unit"] };

test("undoing a default holds its todo again, and with no work done the new answer adds nothing", () => {
  const bench = benchWithTodo();
  bench.ask(TRIFLE, ["todo-1"]);
  expect(undo(bench)).toMatchObject({ status: "open", answer: null, via: null });
  expect([bench.row(), bench.todo("todo-1").answers]).toEqual(["operator_gate user_action_required", []]);
  bench.answer("yes");
  expect([bench.mayRun().todo.answers, added(bench)]).toEqual([["gate-1"], []]);
});

test.for([
  ["the turn that asked", (bench) => bench.run(says("done", { questions: [TRIFLE] }))],
  ["a later turn", (bench) => bench.ask(TRIFLE, ["todo-1"]) && bench.run(says("progress"), { red: ["unit"] })],
  ["any turn, where the gate names no todo", (bench) => bench.ask(TRIFLE, "nothing") && bench.run(says("done"))],
  ["a turn that is still running", (bench) => bench.ask(TRIFLE, "nothing") && bench.begin()],
  [
    "progress by hand",
    (bench) => {
      const turn = bench.ask(TRIFLE, ["todo-1"]) && bench.claim();
      bench.holding(turn, (state, lease) => updateByHand(state, lease, "Going"));
      bench.now += 60 * MINUTE;
    },
  ],
])("once %s has used a default, a different answer becomes a todo", ([, work]) => {
  for (const undoes of [true, false]) {
    const bench = benchWithTodo(RED);
    work(bench);
    if (undoes) undo(bench);
    bench.answer("yes", "gate-1");
    expect(titles(bench)).toEqual([`open: ${REWORK}`]);
    expect([added(bench)[0].answers, bench.goal.status]).toEqual([["gate-1"], "active"]);
  }
});

test.for([
  [
    "work from before the default",
    (bench) => {
      bench.run(says("progress"));
      bench.now += MINUTE;
      bench.ask(TRIFLE, "nothing");
    },
  ],
  ["a turn that only asked", (bench) => bench.run(says("ask", { questions: [TRIFLE] }))],
  ["a turn that failed", (bench) => bench.ask(TRIFLE, ["todo-1"]) && bench.run(CRASH)],
])("%s did not use it", ([, work]) => {
  const bench = benchWithTodo();
  work(bench);
  bench.answer("yes", "gate-1");
  expect(added(bench)).toEqual([]);
});

test("undoing reopens a done goal, and the same answer finishes it again", () => {
  const bench = benchWithTodo(RED);
  bench.run(says("done", { questions: [TRIFLE] }));
  undo(bench);
  expect([bench.goal.status, bench.goal.doneAt]).toEqual(["active", null]);
  bench.answer("no");
  expect([bench.goal.status, bench.goal.doneAt, added(bench)]).toEqual(["done", bench.now, []]);
});

test("the todo waits for the turn that has the old answer, and may find nothing to change", () => {
  const bench = benchWithTodo();
  bench.ask(TRIFLE, ["todo-1"]);
  const turn = bench.begin();
  bench.answer("yes", "gate-1");
  expect(added(bench)[0].waitsOn).toEqual(["todo-1"]);
  bench.end(turn, says("done"));
  expect(bench.run(says("done"), { tree: bench.goal.head.tree, changed: [] }).resultKind).toBe("validated_completion");
});

test("going back to the first answer cancels the todo if it has not begun, and adds another if it has", () => {
  for (const [hasBegun, expected] of [
    [false, [`cancelled: ${REWORK}`]],
    [true, [`done: ${REWORK}`, 'open: Change the work that used "yes" to "no": Tabs?']],
  ]) {
    const bench = benchWithTodo();
    bench.run(says("done", { questions: [TRIFLE] }));
    bench.now += MINUTE;
    bench.answer("yes", "gate-1");
    if (hasBegun) bench.run(says("done"));
    undo(bench);
    bench.answer("no");
    expect(titles(bench)).toEqual(expected);
  }
});

test("undoing stops the todo that follows the undone answer, and that answer given again brings it back", () => {
  const bench = benchWithTodo();
  bench.run(says("done", { questions: [TRIFLE] }));
  bench.now += MINUTE;
  bench.answer("yes", "gate-1");
  undo(bench);
  expect(bench.mayRun().todo).toBeNull();
  bench.answer("yes");
  expect(titles(bench)).toEqual([`cancelled: ${REWORK}`, `open: ${REWORK}`]);
});

test("a plan that was made on a default has used it", () => {
  const bench = new Bench(RED);
  bench.run(says("done", { todos: [proposal("Build on it")], questions: [TRIFLE] }));
  bench.answer("yes", "gate-1");
  expect(titles(bench)).toEqual([`open: ${REWORK}`]);
});

test.for([
  [{}, "approve", 0],
  [{}, "Yes", 0],
  [{}, "reject", 1],
  [{ options: ["a", "b"], default: "a" }, "a", 0],
  [{ options: ["a", "b"], default: "a" }, "b", 1],
  [{ options: ["a", "b"] }, "a", 1],
])("a question with %j that comes with finished work, answered %s, adds %i todos", ([more, answer, todos]) => {
  for (const isInTurn of [true, false]) {
    const bench = benchWithTodo(RED);
    const asked = question("Is that right?", more);
    bench.run(says("done", { questions: isInTurn ? [asked] : [] }));
    if (!isInTurn) bench.ask(asked);
    bench.answer(answer);
    expect([added(bench).length, bench.goal.status]).toEqual([todos, todos ? "active" : "done"]);
  }
});

test("finished work that went against a standing answer is sent back once", () => {
  const bench = benchWithTodo();
  const { id } = bench.ask({ ...TRIFLE, reversible: false }, "nothing");
  bench.write((state) => answerGate(state, id, "yes", true));
  for (let i = 0; i < 2; i++) bench.run(says("done", { questions: [TRIFLE] }));
  expect(titles(bench)).toEqual(['done: Make the finished work follow the answer "yes": Tabs?']);
});

test("an undone default is not taken again when the question comes again", () => {
  const bench = benchWithTodo();
  undo(bench, bench.ask(TRIFLE).id);
  expect(bench.ask(TRIFLE)).toMatchObject({ id: "gate-1", status: "open" });
});

test("approving after a rejection adds the todos again, with what waited for them and the gate on an agent's check", () => {
  const bench = benchWithTodo();
  const risky = bench.add("Risky", { check: "sh mine.sh" }, agent());
  const later = bench.add("Later", { after: [risky] });
  const { id } = bench.ask(question("Go on?"), [risky]);
  bench.answer("reject", id);
  expect(bench.causes()).toEqual(["dependency"]);
  for (const answer of ["reject", "approve"]) {
    bench.now += MINUTE;
    undo(bench, id);
    bench.answer(answer, id);
  }
  const copy = added(bench).at(-1);
  expect(copy).toMatchObject({ title: "Risky", status: "open", check: "sh mine.sh" });
  expect([bench.todo(later).waitsOn, bench.causes()]).toEqual([[copy.id], ["command"]]);
});

test("a sign-off can be undone, and a grant or an open gate cannot", () => {
  const bench = benchWithTodo({ checks: ["unit"] });
  bench.run(says("done"));
  expect(refusalOf(() => undo(bench))).toBe("gate_open");
  bench.answer("approve");
  undo(bench);
  expect([bench.goal.status, bench.goal.signedOff, bench.openGates().map(({ id }) => id)]).toEqual([
    "active",
    null,
    ["gate-1"],
  ]);

  bench.add("Risky", { check: "sh mine.sh" }, agent());
  expect(refusalOf(() => undo(bench))).toBe("gate_closed");
  expect(refusalOf(() => undo(bench, bench.answer("approve").id))).toBe("not_undoable");
});
