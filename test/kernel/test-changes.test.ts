import { expect, test } from "vitest";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { benchWithTodo } from "./bench.ts";
import { question, refusalOf, says, weakened } from "./facts.ts";

const start = (terms = {}) => benchWithTodo({ checks: ["unit"], red: ["unit"], ...terms }, { check: "unit" });

function atTheGate(terms = {}) {
  const bench = start(terms);
  expect([bench.run(says("done"), weakened()).resultKind, bench.causes()]).toEqual(["validation_failed", []]);
  bench.run(says("done"), weakened());
  return bench;
}

test("the second refusal is one high-stakes gate with the diff, even as a third failure, and words grant nothing", () => {
  const bench = start();
  bench.run(says("done"), { red: ["unit"] });
  bench.run(says("done"), weakened());
  bench.run(says("done"), weakened());
  expect(bench.openGates()).toMatchObject([
    { cause: "test_change", stakes: "high", detail: expect.stringContaining("-5\n+4") },
  ]);
  expect(refusalOf(() => bench.answer("looks fine to me"))).toBe("bad_answer");
});

test("accepted work is judged in a turn that costs nothing, even past the goal's cap", () => {
  const bench = atTheGate({ quota: { maxTurns: 2 } });
  const { spent } = bench.window();
  bench.answer("accept");
  expect(bench.goal.approved.since).toEqual([]);
  expect(bench.run(bench.todo("todo-1").kept.unjudged && says("done"))).toMatchObject({ free: true, slots: 0 });
  expect([bench.goal.status, bench.window().spent]).toEqual(["done", spent]);
  expect(bench.goal.approved.since).toMatchObject([{ to: "commit-new", files: ["test/a.js"] }]);
});

test("refusing puts the files back, approves nothing, and lets the todo go on", () => {
  const bench = atTheGate();
  bench.answer("refuse");
  expect(bench.todo("todo-1").kept).toEqual({ commit: "commit-restored", base: "commit-start", conflicts: [] });
  expect([bench.goal.approved.since, bench.begin().free]).toEqual([[], false]);
});

test("a change to what is protected withdraws the gate and has the work judged again", () => {
  const bench = atTheGate();
  bench.write((state) => amend(state, { unprotect: ["test/a.js"] }));
  expect([bench.causes(), bench.goal.approved.since, bench.begin().free]).toEqual([[], [], true]);
});

test.each([
  ["about the test", [question("The test is wrong. Change it?", { options: ["yes", "no"] })], {}, ["test_change"]],
  [
    "which database the tests use",
    [question("Which for the tests?", { options: ["pg", "sqlite"] })],
    { failing: null },
    ["question"],
  ],
  [
    "for a choice about the tests",
    [question("Which for the tests?", { options: ["pg", "sqlite"] })],
    {},
    ["question", "test_change"],
  ],
  ["with no question", [], {}, ["test_change"]],
  ["about something else too", [question("Which port?", { options: ["80", "81"] })], {}, ["question", "test_change"]],
  ["about something else, with a harmless change", [question("Which port?")], { failing: null }, ["question"]],
])("an agent that changed a test and asks %s", (_what, questions, change, causes) => {
  const bench = start();
  bench.run(says("ask", { questions }), weakened(change));
  expect(bench.causes()).toEqual(causes);
});

test("work that only asked is not done by being accepted, unless its check was red before", () => {
  const outcomes = [[], ["unit"]].map((red) => {
    const bench = start({ red });
    bench.run(says("ask"), weakened());
    bench.answer("accept");
    return bench.todo("todo-1").kept.unjudged.outcome;
  });
  expect(outcomes).toEqual(["progress", "done"]);
});

test("work whose own check is red is refused for that, and brings the owner no diff", () => {
  const bench = start();
  for (const _ of "ab") bench.run(says("done"), { ...weakened(), red: ["unit"] });
  expect(bench.causes()).toEqual([]);
});

test("a check that runs the program to be mended names --unprotect", () => {
  const { reason } = start().run(says("done"), weakened({ files: ["bin/my tool"], programs: ["bin/my tool"] }));
  expect(reason).toContain("pawl goal edit ship --unprotect 'bin/my tool'");
});
