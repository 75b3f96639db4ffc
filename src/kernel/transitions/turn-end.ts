import type { GoalState } from "../goal-state.ts";
import { slotsFor } from "../quota.ts";
import type { ResultKind, Turn } from "../turn.ts";

/** Ends a live turn: releases its lease and charges its duration. The only place that does either. */
export function endTurn(state: GoalState, turn: Turn, kind: ResultKind, reason: string, at = state.now): void {
  const { goal } = state;
  const slots = turn.free ? 0 : slotsFor(at - turn.startedAt, goal.quota);
  Object.assign(turn, { endedAt: at, resultKind: kind, reason, slots });
  goal.liveTurns = goal.liveTurns.filter((id) => id !== turn.id);
  const todo = state.todoOf(turn);
  if (todo?.status === "claimed") todo.status = "open";
  state.emit("turn.ended", { turn: turn.id, todo: turn.todo, result_kind: kind, reason, slots: turn.slots });
}
