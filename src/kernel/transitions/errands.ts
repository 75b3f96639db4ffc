import type { GoalState } from "../goal-state.ts";
import { type HostEnd, isHostTrouble } from "../host-report.ts";
import { PATIENCE } from "../limits.ts";
import type { Todo } from "../todo.ts";
import { isAccepted, type Turn } from "../turn.ts";
import { cancelTodos, finishTodo } from "./todos.ts";

/** Keeps what an errand's turn came to, for its capability. */
export function recordOutcome(turn: Turn, { errand }: Todo, end: HostEnd): void {
  if (!errand) return;
  const accepted = isAccepted(turn.resultKind);
  errand.outcome = {
    ...{ turn: turn.id, accepted, reason: turn.reason ?? "" },
    said: end.kind === "answer" ? end.value : end.kind === "result" ? (end.result.more ?? null) : null,
    commit: accepted && turn.changed.length > 0 ? turn.commit : null,
  };
}

/** An errand is never planned or parked: what to try next is its capability's to say. False while it stays open. */
export function endErrand(state: GoalState, turn: Turn, todo: Todo, end: HostEnd): boolean {
  if (isAccepted(turn.resultKind)) {
    finishTodo(state, todo, false);
    return true;
  }
  if (turn.role === "work") {
    const isPause = turn.resultKind === "wait" || turn.resultKind === "user_action_required";
    if (isHostTrouble(end) || (isPause && (todo.gates.length > 0 || todo.turnsSincePlan < PATIENCE.errandPauses)))
      return false;
  } else {
    if (end.kind === "interrupted" || end.kind === "rate_limited") return false;
    const isHopeless = end.kind === "failed" && end.permanent;
    if (++todo.failures < PATIENCE.answerTries && !isHopeless) return true;
  }
  cancelTodos(state, [todo]);
  return true;
}
