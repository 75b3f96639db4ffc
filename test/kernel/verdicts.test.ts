import { expect, test } from "vitest";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { benchWithTodo } from "./bench.ts";
import { CRASH, evidence, proposal, question, says } from "./facts.ts";

const TERMS = { checks: ["lint", "unit"], red: ["unit"], scope: ["src"] };
const fresh = () => benchWithTodo(TERMS, { check: "unit" });

test.each([
  ["done with its check green", says("done"), {}, "validated_completion"],
  ["progress with a criterion still red", says("progress"), { red: ["unit"] }, "validated_progress"],
])("%s is accepted, and becomes the newest work", (_, end, world, kind) => {
  const bench = fresh();
  expect(bench.run(end, world).resultKind).toBe(kind);
  expect(bench.goal.head.tree).toBe("tree-1");
});

test.each([
  ["done with its check red", says("done"), { red: ["unit"] }, /says done, but "unit" exited 1/],
  ["done that breaks a proven criterion", says("done"), { red: ["lint"] }, /breaks C1/],
  ["progress that breaks a proven criterion", says("progress"), { red: ["lint"] }, /breaks C1/],
  ["progress with no change", says("progress"), { tree: "start" }, /changes nothing/],
  ["a change out of scope", says("done"), { changed: ["src/a.ts", "ci.yml"] }, /outside the scope.*ci\.yml/],
  ["a conflict", says("done"), { seen: { conflicts: ["src/a.ts"] } }, /conflicts/],
  ["a change that breaks setup", says("done"), { seen: { failedSetup: evidence("ci", "t", 1) } }, /Setup exited 1/],
  ["a claim whose checks were not run", says("done"), { seen: { checks: [] } }, /was not run/],
  ["a malformed result", { kind: "malformed", reason: "no outcome" }, {}, /malformed/],
  ["a faulty plan", says("done", { todos: [proposal("X", { after: ["Y"] })] }), {}, /which is no step/],
])("%s fails validation, and nothing of it lands", (_, end, world, words) => {
  const reason = expect.stringMatching(words);
  const bench = fresh();
  expect(bench.run(end, world)).toMatchObject({ resultKind: "validation_failed", reason });
  expect(bench.goal.head.tree).toBe("start");
  expect(bench.store.all("todo")).toMatchObject([{ status: "open", failures: 1, lastFailure: { reason } }]);
});

test.each([
  ["user_action_required", says("ask"), "operator_gate user_action_required", 0],
  ["wait", says("wait"), "waiting wait", 0],
  ["wait", { kind: "rate_limited", retryAt: null }, "waiting wait", 0],
  ["replan_required", says("replan"), "eligible replan_required", 0],
  ["repair_required", says("repair"), "operator_gate user_action_required", 0],
  ["host_failure", CRASH, "waiting wait", 1],
  ["host_failure", { ...CRASH, permanent: true }, "operator_gate user_action_required", 0],
  ["host_failure", { kind: "interrupted", reason: "Stopped." }, "eligible ready_for_host", 0],
])("a turn that makes no claim ends as %s and leaves a way forward (%#)", (kind, end, row, failures) => {
  const bench = fresh();
  expect(bench.run(end).resultKind).toBe(kind);
  expect([bench.row(), bench.todo("todo-1").failures]).toEqual([row, failures]);
});

test("a refused turn keeps its edits and notes, but adds no todos", () => {
  const bench = fresh();
  const edits = { commit: "c", base: "commit-start", conflicts: [] };
  bench.run(says("done", { notes: ["Mind the cache"], todos: [proposal("More")] }), { red: ["unit"], edits });
  expect(bench.store.all("todo")).toMatchObject([{ kept: edits, lastFailure: { output: "unit is red" } }]);
  expect(bench.store.notes).toMatchObject([{ text: "Mind the cache" }]);
});

test("progress that only goes back to an earlier tree is refused", () => {
  const bench = benchWithTodo();
  bench.run(says("progress"));
  expect(bench.run(says("progress"), { tree: "start" }).reason).toMatch(/earlier tree/);
});

test("done with no change is accepted only when the check was red at the start", () => {
  const bench = fresh();
  bench.add("Green all along", { check: "lint", priority: 4 });
  bench.add("Fix", { priority: 0 });
  bench.run(says("done"));
  expect(bench.run(says("done"), { tree: "tree-1" }).resultKind).toBe("validated_completion");
  expect(bench.run(says("done"), { tree: "tree-1" }).reason).toMatch(/passed before the work/);
});

test("a check that was red on an abandoned start does not excuse an empty done", () => {
  const bench = benchWithTodo({ red: ["unit"] }, { check: "unit" });
  bench.survey("todo-1");
  bench.startFrom("mended");
  expect(bench.run(says("done"), { tree: "mended" }).resultKind).toBe("validation_failed");
});

test("a todo with no check needs a change, and is never shown as verified", () => {
  const bench = benchWithTodo();
  expect(bench.run(says("done"), { tree: "start" }).resultKind).toBe("validation_failed");
  bench.run(says("done"));
  expect(bench.todo("todo-1")).toMatchObject({ status: "done", verified: false });
});

test("a turn may not change what another has leased", () => {
  const bench = benchWithTodo({}, { paths: ["src/a.ts"] });
  bench.add("Other");
  bench.claim();
  expect(bench.run(says("done")).reason).toMatch(/leased to ann: src\/a\.ts/);
});

test("a gate that opens during a turn stops its work from landing, and is no failed attempt", () => {
  const bench = fresh();
  const turn = bench.begin();
  bench.ask(question("Wait?"));
  const denied = [{ what: "curl", grant: "curl" }];
  expect(bench.end(turn, says("done"), { denied }).resultKind).toBe("user_action_required");
  expect([bench.goal.head.tree, bench.todo("todo-1").failures, bench.causes()]).toEqual(["start", 0, ["question"]]);
});

test("work that was verified against an older contract is verified again, at no charge", () => {
  const bench = fresh();
  const turn = bench.begin();
  const outdated = bench.observe(turn, says("done"));
  bench.write((state) => amend(state, { scope: ["docs"] }));
  expect(bench.writeBack(turn, outdated)).toBeUndefined();
  expect(bench.end(turn, says("done")).reason).toMatch(/outside the scope/);
  expect(bench.window().spent.turns).toBe(1);
});

test("a writeback that is repeated changes nothing", () => {
  const bench = fresh();
  const turn = bench.begin();
  const writeback = bench.observe(turn, says("progress", { todos: [proposal("More")], notes: ["Once"] }));
  const first = bench.writeBack(turn, writeback);
  const { goal } = bench;
  expect(bench.writeBack(turn, writeback)).toEqual(first);
  expect(bench.goal).toEqual(goal);
});
