import { expect, test } from "vitest";
import { criteriaFor } from "../../src/kernel/contract.ts";
import { proofOf } from "../../src/kernel/proof.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { adoptHead } from "../../src/kernel/transitions/survey.ts";
import { benchWithTodo } from "./bench.ts";
import { evidence, refusalOf, says, snapshot } from "./facts.ts";

const proofs = ({ goal }) => goal.contract.criteria.map((criterion) => proofOf(goal, criterion));

function setChecks(bench, checks) {
  bench.write((state) => amend(state, { criteria: criteriaFor(checks, [], state.goal.contract.criteria) }));
}

test("proof is none, then failing or fresh, and stale once the tree moves on", () => {
  const bench = benchWithTodo({ checks: ["unit"], endChecks: ["slow"], red: ["unit"] });
  expect(proofs(bench)).toEqual(["none", "none"]);
  bench.survey();
  expect(proofs(bench)).toEqual(["failing", "fresh"]);
  bench.run(says("done"));
  expect([proofs(bench), bench.goal.status]).toEqual([["fresh", "stale"], "active"]);
  bench.survey();
  expect(bench.goal.status).toBe("done");
});

test("a criterion that a turn made pass may not be broken again", () => {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.run(says("progress"));
  expect(bench.run(says("progress"), { red: ["unit"] }).reason).toMatch(/breaks C1/);
});

test("the ratchet holds when the owner changes the setup during a turn", () => {
  const bench = benchWithTodo({ checks: ["lint"] });
  const turn = bench.begin();
  bench.write((state) => amend(state, { setup: "make deps" }));
  expect(proofs(bench)).toEqual(["none"]);
  expect(bench.end(turn, says("done"), { red: ["lint"] }).reason).toMatch(/breaks C1/);
});

test("a check that passes on its second try is a flake, and does not blame the turn", () => {
  const bench = benchWithTodo({ checks: ["lint"] });
  const again = { ...evidence("lint", "tree-1"), flaky: true };
  const seen = { checks: [{ evidence: again, onBase: null }], runs: [evidence("lint", "tree-1", 1), again] };
  expect(bench.run(says("done"), { seen }).resultKind).toBe("validated_completion");
});

test("a base that fails too is a health fault and no failed attempt, until it passes again", () => {
  const bench = benchWithTodo({ checks: ["lint"] });
  const turn = bench.begin();
  bench.red.start = ["lint"];
  expect(bench.end(turn, says("done"), { red: ["lint"] }).resultKind).toBe("repair_required");
  bench.survey();
  expect([bench.row(), bench.todo("todo-1").failures]).toEqual(["blocked_health blocked", 0]);
  bench.red.start = [];
  bench.survey();
  expect(bench.row()).toBe("eligible ready_for_host");
});

test("a slow criterion that an earlier turn broke is red, and no health fault", () => {
  const bench = benchWithTodo({ endChecks: ["slow"] });
  bench.add("Keep it fast", { check: "slow" });
  bench.run(says("done"), { red: ["slow"] });
  expect(bench.run(says("done"), { red: ["slow"] }).reason).toMatch(/says done, but "slow"/);
  expect(bench.goal.fault).toBeNull();
});

test("what the owner's own commit breaks is red again, and stops no turn", () => {
  const bench = benchWithTodo({ checks: ["lint"] });
  bench.survey();
  bench.red.owners = ["lint"];
  bench.write((state) =>
    adoptHead(state, "commit-start", snapshot("owners"), { from: "commit-start", to: "commit-owners", files: null }),
  );
  expect(bench.run(says("progress"), { red: ["lint"] }).resultKind).toBe("validated_progress");
});

test.each([
  ["setup", { failedSetup: evidence("make deps", "start", 1) }],
  ["check", { headRuns: [evidence("unit", "start", 127)] }],
])("a %s that cannot run is a fault before any turn is paid for", (kind, found) => {
  const bench = benchWithTodo({ checks: ["unit"] });
  bench.survey(null, found);
  expect([bench.goal.fault.kind, bench.row()]).toEqual([kind, "blocked_health blocked"]);
});

function awaitingSignOff() {
  const bench = benchWithTodo({ checks: ["lint"] });
  bench.run(says("done"));
  return bench;
}

test("a goal whose checks were green before is done only when the owner signs it off", () => {
  const bench = awaitingSignOff();
  expect(bench.openGates()).toMatchObject([{ cause: "sign_off", stakes: "high" }]);
  expect(refusalOf(() => bench.answer("aprove"))).toBe("bad_answer");
  bench.answer("approve");
  expect(bench.goal.status).toBe("done");
});

test("words in place of a sign-off become a todo, after which the owner is asked again", () => {
  const bench = awaitingSignOff();
  bench.answer("The README is missing");
  expect(bench.run(says("done")).title).toBe("The README is missing");
  expect(bench.causes()).toEqual(["sign_off"]);
});

test("a sign-off covers one tree", () => {
  const bench = awaitingSignOff();
  bench.answer("approve");
  bench.add("More");
  bench.run(says("done"));
  expect([bench.goal.status, bench.causes()]).toEqual(["active", ["sign_off"]]);
});

test("a todo's check that went from red to green needs no sign-off", () => {
  const bench = benchWithTodo({ checks: ["lint"], red: ["unit"] }, { check: "unit" });
  bench.run(says("done"));
  expect(bench.goal.status).toBe("done");
});

test("a sign-off is withdrawn when a check turns out to have been red at the start", () => {
  const bench = benchWithTodo({ checks: ["lint"], red: ["unit"] });
  const turn = bench.begin();
  setChecks(bench, ["lint", "unit"]);
  bench.end(turn, says("done"));
  bench.survey();
  expect([bench.goal.status, bench.causes()]).toEqual(["done", []]);
});

test("a new criterion reopens a done goal, and the others keep their proof", () => {
  const bench = benchWithTodo({ checks: ["unit"], red: ["unit"] });
  bench.run(says("done"));
  setChecks(bench, ["lint", "unit"]);
  expect([bench.goal.status, proofs(bench)]).toEqual(["active", ["none", "fresh"]]);
});
