import { expect, test } from "vitest";
import { MINUTE } from "../../src/kernel/duration.ts";
import { leaseOf, releaseTodo, spendSlot, updateByHand } from "../../src/kernel/transitions/hand-leases.ts";
import { benchWithTodo, LEASE_MS } from "./bench.ts";
import { agent, OWNER, proposal, question, refusalOf, says } from "./facts.ts";

const update = (bench, turn) => bench.holding(turn, (state, lease) => updateByHand(state, lease, "Half way"));
const spend = (bench, slots = null) => bench.write((state) => spendSlot(state, { agent: "ann", turn: null }, slots));

function release(bench, caller) {
  bench.write((state) => releaseTodo(state, state.todo("todo-1"), { agent: caller.agent, turn: null }), caller);
}

test("a live lease refuses everyone, its holder too", () => {
  const bench = benchWithTodo();
  bench.claim("ann");
  for (const name of ["ann", "bob"]) expect(refusalOf(() => bench.claim(name, "todo-1"))).toBe("not_claimable");
});

test("a lease that runs out is a failed attempt, charged up to that moment", () => {
  const bench = benchWithTodo();
  const turn = bench.claim();
  bench.now += 3 * LEASE_MS;
  bench.claim("bob");
  expect(bench.turn(turn.id)).toMatchObject({ resultKind: "host_failure", endedAt: turn.expiresAt, slots: 30 });
  expect(bench.todo("todo-1")).toMatchObject({
    failures: 1,
    lastFailure: { reason: expect.stringMatching(/lease ran out/) },
  });
});

test("the turn's id fences out an earlier lease under the same name", () => {
  const bench = benchWithTodo();
  const old = bench.claim();
  bench.now += LEASE_MS;
  expect(refusalOf(() => update(bench, old))).toBe("no_lease");
  bench.claim();
  expect(refusalOf(() => update(bench, old))).toBe("lease_lost");
});

test("a runner that lost its lease lands nothing and adds nothing, but its cost is kept", () => {
  const bench = benchWithTodo();
  const turn = bench.begin();
  bench.now += 2 * LEASE_MS;
  const next = bench.claim();
  const usage = { inputTokens: 1, outputTokens: 2, costUsd: 0.5 };
  bench.end(turn, says("done", { todos: [proposal("More")], questions: [question("Well?")] }), { usage });
  expect(bench.store.all("todo")).toMatchObject([{ status: "claimed", turn: next.id }]);
  expect([bench.goal.head.tree, bench.causes(), bench.window().spent.costUsd]).toEqual(["start", [], 0.5]);
});

test("a host cannot write back to its runner's turn by hand", () => {
  const bench = benchWithTodo();
  bench.begin();
  const asHost = (state) => leaseOf(state, "todo-1", { agent: "shell", turn: null });
  expect(refusalOf(() => bench.write(asHost))).toBe("runner_turn");
});

test("an update renews the lease", () => {
  const bench = benchWithTodo();
  const turn = bench.claim();
  bench.now += LEASE_MS - 1;
  update(bench, turn);
  expect(bench.turn(turn.id).expiresAt).toBe(bench.now + LEASE_MS);
});

test("only the holder or the owner may release a lease, and that is no failed attempt", () => {
  const bench = benchWithTodo();
  for (const caller of [agent("ann"), OWNER]) {
    bench.claim();
    expect(refusalOf(() => release(bench, agent("bob")))).toBe("not_holder");
    release(bench, caller);
  }
  expect(bench.todo("todo-1")).toMatchObject({ status: "open", failures: 0, turnsSincePlan: 0 });
});

test("a refused completion keeps the lease, so the work can be mended", () => {
  const bench = benchWithTodo({ red: ["unit"] }, { check: "unit" });
  const turn = bench.claim();
  expect(bench.complete(turn, { red: ["unit"] }).kind).toBe("validation_failed");
  expect(bench.complete(turn).kind).toBe("validated_completion");
  expect(bench.todo("todo-1")).toMatchObject({ status: "done", verified: true });
});

test("a note after a refused completion does not get round the attempt limit", () => {
  const bench = benchWithTodo({ red: ["unit"] }, { check: "unit" });
  for (let i = 0; i < 3; i++) {
    const turn = bench.claim();
    bench.complete(turn, { red: ["unit"] });
    update(bench, turn);
    spend(bench);
  }
  expect(bench.causes()).toEqual(["stuck"]);
});

test("claiming again does not move the snapshot that the work is measured against", () => {
  const bench = benchWithTodo();
  bench.claim();
  release(bench, agent());
  bench.claim("ann", "todo-1", "strayed");
  expect([bench.todo("todo-1").baseline.tree, bench.goal.head.tree]).toEqual(["start", "start"]);
});

test("by hand, a todo with no check needs the agent's account", () => {
  const bench = benchWithTodo();
  expect(bench.complete(bench.claim(), {}, null).reason).toMatch(/--evidence/);
});

test("a slot is spent only after a writeback, once, and for no less than the turn took", () => {
  const bench = benchWithTodo();
  expect(refusalOf(() => spend(bench))).toBe("no_turn");
  const turn = bench.claim();
  expect(refusalOf(() => spend(bench))).toBe("nothing_written_back");
  update(bench, turn);
  bench.now += 4 * MINUTE + 1;
  expect([spend(bench, 1).slots, spend(bench, 99).slots, bench.window().spent.slots]).toEqual([5, 5, 5]);
});
