import { expect, test } from "vitest";
import { DAY, HOUR } from "../../src/kernel/duration.ts";
import { mayDropRef, mayEmpty, mayRemoveLog } from "../../src/kernel/garbage.ts";

const now = 100 * DAY;
const sweep = { now, olderThanMs: HOUR };
const [fresh, old, ancient] = [now - 1, now - 2 * HOUR, now - 2 * DAY];

test.each([
  ["active", {}, false],
  ["active", { usedAt: old }, true],
  ["active", { isBroken: true }, true],
  ["done", {}, true],
  ["cancelled", {}, true],
  ["done", { usedAt: ancient, isHeld: true }, false],
  ["cancelled", { usedAt: ancient, isBroken: true, pending: "turn_1" }, false],
] as const)("the worktrees of a goal that is %s, with %j, may go: %s", (status, facts, expected) => {
  const workplace = { usedAt: fresh, isHeld: false, pending: null, isBroken: false, ...facts };
  expect(mayEmpty({ status }, workplace, sweep)).toBe(expected);
});

test.each([
  ["is old", {}, {}, true],
  ["is new", { at: fresh }, {}, false],
  ["holds a commit in use", { at: ancient }, { inUse: ["c"] }, false],
  ["a living process may yet name", { isWriterAlive: true }, {}, false],
  ["a living process wrote days ago", { at: ancient, isWriterAlive: true }, {}, true],
  ["was written during a turn that is still open", { at: ancient }, { openTurns: [{ startedAt: ancient }] }, false],
  ["was written before it", { at: ancient }, { openTurns: [{ startedAt: old }] }, true],
])("a ref that %s", (_, ref, goal, mayGo) => {
  const facts = { commit: "c", at: old, isWriterAlive: false, ...ref };
  expect(mayDropRef(facts, { inUse: [], openTurns: [], ...goal }, sweep)).toBe(mayGo);
});

test.each([
  [old, [], true],
  [fresh, [], false],
  [null, [], false],
  [old, ["turn_1"], false],
])("the log of a turn that ended at %s, where %j is pending, may go: %s", (endedAt, pending, expected) => {
  expect(mayRemoveLog({ id: "turn_1", endedAt }, pending, sweep)).toBe(expected);
});
