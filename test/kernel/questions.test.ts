import { expect, test } from "vitest";
import { criteriaFor } from "../../src/kernel/contract.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { answerGate, setStanding } from "../../src/kernel/transitions/answers.ts";
import { raiseHostGate } from "../../src/kernel/transitions/hosts.ts";
import { askInTurn, takeDefaults } from "../../src/kernel/transitions/questions.ts";
import { cancelTodos } from "../../src/kernel/transitions/todos.ts";
import { undoGate } from "../../src/kernel/transitions/undo.ts";
import { Bench, benchWithTodo } from "./bench.ts";
import { agent, question, refusalOf, says, TRIFLE } from "./facts.ts";

const DATABASE = question("Which database?", { options: ["SQLite", "Postgres"] });
const always = (bench, id, answer) => bench.write((state) => answerGate(state, id, answer, true));
const many = (from, to) => Array.from({ length: to - from }, (_, i) => question(`Question ${from + i}?`));

test.for([
  ["2", "Postgres"],
  ["２", "Postgres"],
  [" sqlite ", "SQLite"],
  ["Neither: use files", "Neither: use files"],
])("%j answers with %j", ([typed, answer]) => {
  const bench = benchWithTodo();
  bench.ask(DATABASE);
  expect(bench.answer(typed).answer).toBe(answer);
});

test("a number that is no option's is a slip, unless the options are numbers", () => {
  const bench = benchWithTodo();
  bench.ask(DATABASE);
  expect(refusalOf(() => bench.answer("3"))).toBe("bad_answer");
  for (const typed of ["2", "8"])
    expect(bench.answer(typed, bench.ask(question("How many?", { options: ["2", "4"] })).id).answer).toBe(typed);
});

test("a standing answer outranks a default, holds nothing, and ends when it is revoked or undone", () => {
  for (const end of [
    (state) => setStanding(state, state.gate("gate-1"), false),
    (state) => undoGate(state, "gate-1"),
  ]) {
    const bench = benchWithTodo();
    always(bench, bench.ask(TRIFLE).id, "yes");
    const again = bench.ask(TRIFLE, ["todo-1"]);
    expect(again).toMatchObject({ status: "answered", answer: "yes", via: "standing", standing: false });
    expect(bench.mayRun().todo.answers).toEqual([again.id]);
    bench.write(end);
    expect(bench.ask(TRIFLE).answer).not.toBe("yes");
  }
});

test.for([{ stakes: "high" }, { kind: "publish" }, { detail: "For production" }, { options: ["SQLite", "MySQL"] }])(
  "a standing answer does not cover the question with %j",
  (change) => {
    const bench = benchWithTodo();
    always(bench, bench.ask(DATABASE).id, "1");
    expect(bench.ask({ ...DATABASE, ...change }).status).toBe("open");
  },
);

test("an answer that was given once can be made standing, but not changed that way", () => {
  const bench = benchWithTodo();
  bench.answer("1", bench.ask(DATABASE).id);
  expect(refusalOf(() => always(bench, "gate-1", "2"))).toBe("gate_closed");
  always(bench, "gate-1", "1");
  expect(bench.ask(DATABASE).answer).toBe("SQLite");
});

test("no answer stands for a grant or a sensitive kind, and the refusal answers nothing", () => {
  const bench = benchWithTodo();
  bench.add("Risky", { check: "sh mine.sh" }, agent());
  bench.ask(question("Release it?"));
  bench.ask(question("Release it?", { kind: "publish" }));
  for (const { id } of bench.openGates()) expect(refusalOf(() => always(bench, id, "approve"))).toBe("never_standing");
  expect(bench.causes()).toEqual(["command", "question"]);
});

test("a question in a grant's very words neither merges with it nor answers it", () => {
  const bench = benchWithTodo();
  bench.add("Risky", { check: "sh mine.sh" }, agent());
  const { title, detail } = bench.gate("gate-1");
  always(bench, bench.ask(question(title, { detail })).id, "approve");
  expect([bench.causes(), [...bench.store.approved]]).toEqual([["command"], []]);
});

test("any_default takes high and irreversible defaults, but no grant, nothing that the owner took back and no later asking", () => {
  const bench = benchWithTodo();
  const drastic = { ...DATABASE, default: "Postgres", stakes: "high" };
  bench.ask(drastic, ["todo-1"]);
  bench.ask(question("No default?"), "nothing");
  bench.add("Risky", { check: "sh mine.sh" }, agent());
  const undone = bench.ask(TRIFLE, "nothing");
  bench.write((state) => undoGate(state, undone.id));
  bench.write((state) => takeDefaults(state, "safe_only"));
  expect(bench.openGates()).toHaveLength(4);
  bench.write((state) => takeDefaults(state, "any_default"));
  expect(bench.store.all("gate").map(({ via }) => via)).toEqual(["policy", null, null, null]);
  expect(bench.ask(drastic).status).toBe("open");
});

test("no default cancels a todo, not even one that was taken while the question named none", () => {
  const bench = benchWithTodo();
  const polish = question("Polish it too?", { default: "reject", reversible: true });
  expect(bench.ask(polish, "nothing").status).toBe("defaulted");
  for (const asked of [{ ...polish, default: "approve" }, polish])
    expect(bench.ask(asked, ["todo-1"]).answer).not.toBe("reject");
  expect([bench.todo("todo-1").status, bench.causes()]).toEqual(["open", ["question"]]);
});

test("a default that the owner overruled is not taken again, and their answer is recommended", () => {
  const bench = benchWithTodo();
  bench.answer("yes", bench.ask(TRIFLE).id);
  expect(bench.ask({ ...TRIFLE, default: "yes" }).answer).toBe("yes");
  expect(bench.ask(TRIFLE)).toMatchObject({ status: "open", default: "yes" });
});

test("under any_default a planner that only asks is stopped", () => {
  const bench = new Bench({ checks: ["unit"], red: ["unit"] });
  for (let i = 0; bench.mayRun().role === "plan" && i < 10; i++) {
    bench.run(says("ask", { questions: [question(`Way ${i}?`, { default: "approve" })] }));
    bench.write((state) => takeDefaults(state, "any_default"));
  }
  expect([bench.goal.seq.turn, bench.causes()]).toEqual([2, ["stalled"]]);
});

test.for(["no", "No.", "拒绝"])("%s does not release the todos that an approval names", (word) => {
  const bench = benchWithTodo();
  bench.ask(question("Drop the table?"), ["todo-1"]);
  expect(refusalOf(() => bench.answer(word))).toBe("bad_answer");
});

test("a lone Chinese word at a sign-off is a slip, not a todo", () => {
  const bench = benchWithTodo({ checks: ["unit"] });
  bench.run(says("done"));
  expect(refusalOf(() => bench.answer("批准"))).toBe("bad_answer");
});

test("a turn's questions share one limit, and the rest become one gate at their highest stakes", () => {
  const bench = benchWithTodo();
  const turn = bench.begin();
  const inTurn = (asked) => bench.write((state) => askInTurn(state, state.turn(turn.id), [asked], "nothing"), agent());
  for (const asked of [...many(0, 6), ...many(0, 6)]) inTurn(asked);
  const sensitive = question("Publish?", { kind: "publish", options: ["now", "later"] });
  bench.end(turn, says("ask", { questions: [...many(3, 30), sensitive, sensitive, ...many(0, 1)] }));
  expect(bench.causes()).toEqual([...Array(SIZE.questionsPerTurn).fill("question"), "excess"]);
  const excess = bench.openGates().at(-1);
  expect(excess).toMatchObject({ title: "The agent has 21 more questions.", stakes: "high", todos: ["todo-1"] });
  expect(excess.detail).toMatch(/^- Question 10\?\n[\s\S]*- Question 29\?\n- Publish\? \(now \/ later\)$/);
  expect(bench.answer("Publish later; decide the rest yourself", excess.id).status).toBe("answered");
});

test("a flood that no gate could list is whole in the event log", () => {
  const bench = benchWithTodo();
  bench.run(says("ask", { questions: many(0, 5_000) }));
  expect(bench.openGates().at(-1).detail).toHaveLength(SIZE.note);
  expect(bench.store.events.find(({ type }) => type === "questions.gathered").data.questions).toHaveLength(4_990);
});

test("questions outside a turn have no limit", () => {
  const bench = benchWithTodo();
  for (const asked of many(0, 30)) bench.ask(asked);
  expect(bench.causes()).toEqual(Array(30).fill("question"));
});

const risky = (bench) => bench.add("Risky", { check: "sh mine.sh" }, agent());
test.for([
  [
    "The todo has ended.",
    (bench) => bench.ask(DATABASE, ["todo-1"]),
    (bench) => bench.write((state) => cancelTodos(state, [state.todo("todo-1")])),
  ],
  ["The owner approved the command elsewhere.", risky, (bench) => bench.add("Mine", { check: "sh mine.sh" })],
  [
    "The owner approved the command elsewhere.",
    risky,
    (bench) => bench.write((state) => amend(state, { criteria: criteriaFor(["sh mine.sh"], [], []) })),
  ],
  [
    "The contract allows it now.",
    (bench) => bench.run(says("repair"), { denied: [{ what: "curl", grant: "curl" }] }),
    (bench) => bench.write((state) => amend(state, { allow: ["curl"] })),
  ],
  [
    "Another host was chosen.",
    (bench) => bench.use("claude", "codex").write((state) => raiseHostGate(state, "claude", "No login.")),
    (bench) => bench.use("codex"),
  ],
])("a gate is withdrawn when its reason goes: %s", ([why, raise, remove]) => {
  const bench = benchWithTodo();
  raise(bench);
  expect(bench.gate("gate-1").status).toBe("open");
  remove(bench);
  expect(bench.gate("gate-1")).toMatchObject({ status: "withdrawn", why });
  expect(bench.row()).not.toMatch(/operator_gate/);
});
