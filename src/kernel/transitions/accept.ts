import type { GoalState } from "../goal-state.ts";
import type { Verification } from "../judge.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { checksOf, type Todo } from "../todo.ts";
import type { Turn } from "../turn.ts";
import { addApproval } from "./approvals.ts";
import { recordBase } from "./base.ts";
import { recordResult, recordRuns } from "./results.ts";
import { finishTodo } from "./todos.ts";

/** Keeps what Pawl saw of a turn, whatever the verdict. */
export function recordVerification(state: GoalState, turn: Turn, seen: Verification): void {
  recordRuns(state, seen.runs);
  turn.commit = seen.candidate.commit;
  turn.changed = seen.changed.slice(0, SIZE.filesPerTurn);
  turn.evidence = [...new Set([...turn.evidence, ...seen.runs.map(({ id }) => id)])].slice(-SIZE.list);
}

/** From now on, changing an earlier answer means changing work. */
export function noteWork({ goal, now }: GoalState, todo: Todo | null): void {
  goal.workedAt = now;
  if (todo) todo.workedAt = now;
}

/** Moves the ratchet: the candidate becomes the goal's newest work. The turn must have ended as accepted. */
export function accept(state: GoalState, turn: Turn, seen: Verification | null): void {
  const { goal } = state;
  const todo = state.todoOf(turn);
  noteWork(state, todo);
  if (seen && todo?.errand?.lands !== false) {
    if (goal.head && (seen.candidate.tree !== goal.head.tree || seen.merge)) {
      if (todo) todo.trees = [...todo.trees, goal.head.tree].slice(-PATIENCE.turnsPerTodo);
      if (todo) todo.hasWork = true;
      Object.assign(goal, { head: seen.candidate, headCheckout: null });
      state.emit("goal.moved", { commit: seen.candidate.commit, turn: turn.id });
    }
    if (seen.merge) recordBase(state, seen.merge);
    for (const approval of todo?.acceptedTestChanges ?? []) addApproval(state, approval);
    for (const criterion of goal.contract.criteria) {
      const result = seen.checks.find(({ evidence }) => evidence.command === criterion.check);
      if (result) recordResult(state, criterion, result.evidence);
    }
  }
  if (!todo) return;
  goal.repairUsed = false;
  Object.assign(todo, { kept: null, lastFailure: null, summary: turn.summary ?? todo.summary });
  Object.assign(todo, { merges: null, refusedTestChanges: 0, acceptedTestChanges: [] });
  if (turn.resultKind === "validated_completion") {
    // The goal's checks say that an errand broke nothing, and not that it did what it was for.
    finishTodo(state, todo, seen !== null && !todo.errand && checksOf(todo, goal.contract).length > 0);
  }
}
