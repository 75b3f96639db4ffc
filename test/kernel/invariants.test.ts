import assert from "node:assert/strict";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isFinished } from "../../src/kernel/goal.ts";
import { isLive } from "../../src/kernel/monitor.ts";
import { overlaps } from "../../src/kernel/paths.ts";
import { isClosed, queueOf } from "../../src/kernel/todo.ts";
import { amend } from "../../src/kernel/transitions/amend.ts";
import { planSurvey } from "../../src/kernel/transitions/survey.ts";
import { benchWithTodo } from "./bench.ts";
import { anyMove, JUDGED, play } from "./random-moves.ts";

const ids = (rows) => rows.map(({ id }) => id).sort();
const liveTurns = ({ store }) => store.all("turn").filter(({ endedAt }) => endedAt === null);
const openTodos = ({ store }) => store.all("todo").filter((todo) => !isClosed(todo));

function leasesAreExclusive(bench) {
  const live = liveTurns(bench);
  const claimed = openTodos(bench).filter(({ status }) => status === "claimed");
  assert.deepEqual(bench.goal.liveTurns.toSorted(), ids(live));
  assert.deepEqual(claimed.map(({ turn }) => turn).sort(), ids(live.filter(({ todo }) => todo !== null)));
  assert.ok(!live.some((one) => live.some((other) => one !== other && overlaps(one.paths, other.paths))));
}

function talliesEqualTheRows(bench) {
  const { tally, heldBy } = bench.goal;
  const queues = bench.store.all("todo").map(queueOf);
  const gates = bench.openGates();
  for (const [queue, count] of Object.entries(tally.todos)) {
    assert.equal(count, queues.filter((one) => one === queue).length);
  }
  assert.equal(tally.openGates, gates.length);
  assert.equal(tally.blockingGates, gates.filter(({ holds }) => holds !== "nothing").length);
  assert.deepEqual(heldBy.toSorted(), ids(gates.filter(({ holds }) => holds === "goal")));
}

function whatIsHeldHasItsGate(bench) {
  for (const todo of openTodos(bench)) {
    const gates = bench.openGates().filter(({ todos }) => todos.includes(todo.id));
    const has = (cause, subject) => gates.some((gate) => gate.cause === cause && gate.subject === subject);
    assert.deepEqual(todo.gates.toSorted(), ids(gates));
    assert.equal(todo.status === "blocked", has("stuck", todo.id));
    if (todo.check === "sh mine.sh")
      assert.ok(bench.store.approved.has(`check ${todo.check}`) || has("command", todo.check));
    for (const { id, status } of todo.waitsOn.map(bench.todo)) {
      assert.notEqual(status, "done");
      assert.equal(status === "cancelled", has("dependency", id));
    }
  }
}

function whatIsWatchedHasItsMonitor(bench) {
  const live = bench.store.all("monitor").filter(isLive);
  assert.deepEqual(bench.goal.liveMonitors.toSorted(), ids(live));
  for (const todo of openTodos(bench))
    assert.deepEqual(todo.monitors.toSorted(), ids(live.filter(({ blocks }) => blocks.includes(todo.id))));
  for (const { id, status } of live)
    assert.equal(
      status === "asking",
      bench.openGates().some(({ subject }) => subject === id),
    );
}

function doneIsProven(bench) {
  const { goal } = bench;
  if (isFinished(goal)) assert.deepEqual([...openTodos(bench), ...liveTurns(bench)], []);
  if (goal.status !== "done") return;
  for (const { id, check } of goal.contract.criteria) {
    assert.equal(goal.standings[id].last.tree, goal.head.tree);
    assert.ok(check === null ? goal.standings[id].last.passed : bench.check(check, goal.head.tree).exitCode === 0);
  }
}

function thereIsAWayForward(bench) {
  const { goal } = bench;
  const { state, role, wakeAt, reason } = bench.mayRun();
  const isIdle = goal.contract.criteria.length === 0 && openTodos(bench).length === 0;
  const isOwnersTurn = bench.openGates().length > 0 || openTodos(bench).some((todo) => queueOf(todo) === "owner");
  const hasWay = {
    done: isFinished(goal),
    paused: goal.quota.compute === 0,
    blocked_health: goal.fault?.kind === "probe" ? goal.pollAt !== null : planSurvey(goal, null) !== undefined,
    operator_gate: isOwnersTurn,
    waiting: wakeAt > bench.now || (wakeAt !== null && goal.pollAt <= wakeAt) || isIdle,
    focus_wait: liveTurns(bench).length > 0,
    throttled: wakeAt > bench.now,
    eligible: role !== null || planSurvey(goal, null) !== undefined,
  };
  assert.ok(hasWay[state], reason);
}

function eachTurnIsChargedOnce({ store }) {
  const ends = store.events.filter(({ type }) => type === "turn.ended").map(({ data }) => [data.turn, data.slots]);
  const ended = store.all("turn").filter(({ endedAt }) => endedAt !== null);
  assert.deepEqual(ends.sort(), ended.map(({ id, slots }) => [id, slots]).sort());
}

const INVARIANTS = [
  leasesAreExclusive,
  talliesEqualTheRows,
  whatIsHeldHasItsGate,
  whatIsWatchedHasItsMonitor,
  doneIsProven,
  thereIsAWayForward,
  eachTurnIsChargedOnce,
];

const anyTerms = fc.record({
  checks: fc.subarray(["lint", "unit"]),
  endChecks: fc.subarray(["slow"]),
  red: fc.subarray(["unit"]),
  selfRepair: fc.boolean(),
  isReviewed: fc.constantFrom(false, false, true),
  quota: fc.constantFrom({}, { maxTurns: 4 }),
});

test("no sequence of moves breaks an invariant", () => {
  const reached = new Set();
  const property = fc.property(
    anyTerms,
    fc.array(anyMove, { maxLength: 80, size: "max" }),
    ({ isReviewed, ...terms }, moves) => {
      const bench = benchWithTodo(terms).use("claude");
      if (isReviewed) bench.write((state) => amend(state, { criteria: [...bench.goal.contract.criteria, JUDGED[0]] }));
      for (const move of moves) {
        play(bench, move);
        for (const holds of INVARIANTS) holds(bench);
      }
      for (const { type, data } of bench.store.events) reached.add(data.cause ?? type);
      if (bench.goal.status === "done" && bench.goal.standings.review) reached.add("reviewed");
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
  const depths = [
    "goal.done",
    "goal.reopened",
    "todo.split",
    "stuck",
    "dependency",
    "command",
    "sign_off",
    "stalled",
    "test_change",
    "expiry",
    "monitor.fired",
    "host.rested",
    "gate.reopened",
    "standing.added",
    "todo.reopened",
    "reviewed",
  ];
  expect(depths.filter((depth) => !reached.has(depth))).toEqual([]);
});
