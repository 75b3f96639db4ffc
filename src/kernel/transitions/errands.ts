import type { Snapshot } from "../evidence.ts";
import type { GoalState } from "../goal-state.ts";
import { type HostEnd, isHostTrouble } from "../host-report.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import type { Todo } from "../todo.ts";
import { isAccepted, type Turn } from "../turn.ts";
import { cancelTodos, finishTodo } from "./todos.ts";

/** Keeps what an errand's turn came to, for its capability. */
export function recordOutcome({ goal }: GoalState, turn: Turn, { errand }: Todo, end: HostEnd, work?: Snapshot): void {
  if (!errand) return;
  const { head, capability } = goal;
  if (errand.lands === false && turn.commit !== null) turn.isTrial = true;
  const accepted = isAccepted(turn.resultKind);
  const hasChanged = accepted && turn.changed.length > 0;
  const edits =
    hasChanged && errand.lands === false && work && head
      ? { commit: work.commit, tree: work.tree, base: head.commit }
      : null;
  if (edits && capability) capability.trials = [...(capability.trials ?? []), edits.commit].slice(-SIZE.trials);
  errand.outcome = {
    ...{ turn: turn.id, accepted, reason: turn.reason ?? "", summary: turn.summary, edits },
    said: end.kind === "answer" ? end.value : end.kind === "result" ? (end.result.more ?? null) : null,
    commit: hasChanged && errand.lands !== false ? turn.commit : null,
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
