import type { GoalState } from "../goal-state.ts";
import type { Verdict } from "../judge.ts";
import { PATIENCE } from "../limits.ts";
import { isClosed, type Todo } from "../todo.ts";
import { isAccepted, isFailure, type Turn } from "../turn.ts";
import { stall } from "./own-gates.ts";
import { requestPlan } from "./plans.ts";

/** Keeps why an attempt was not accepted, for the next brief. */
export function noteFailure(todo: Todo, { reason, output }: Verdict): void {
  todo.lastFailure = { reason, output };
}

/** Counts an ended turn against its todo's limits, or the goal's when it had no todo. */
export function countAttempt(state: GoalState, turn: Turn): void {
  const { goal } = state;
  const todo = state.todoOf(turn);
  if (todo && isClosed(todo)) return;
  const record = todo ?? goal;
  if (isAccepted(turn.resultKind)) record.failures = 0;
  if (isFailure(turn.resultKind)) {
    record.failures += 1;
    if (record.failures >= PATIENCE.failuresPerTodo) {
      stall(state, todo, `${record.failures} attempts in a row failed. The last: ${turn.reason}`);
      return;
    }
    if (turn.resultKind === "host_failure" && turn.host !== null) {
      const until = (turn.endedAt ?? state.now) + PATIENCE.backOffMs * 2 ** (record.failures - 1);
      if (todo) todo.restUntil = until;
      else goal.rest = { until, reason: "The host failed; the goal rests" };
    }
  }
  const wasGivenUp = turn.resultKind === "wait" && !turn.wroteBack;
  if (!todo || turn.role !== "work" || wasGivenUp) return;
  todo.turnsSincePlan += 1;
  if (todo.turnsSincePlan >= PATIENCE.turnsPerTodo && todo.status === "open" && todo.planDue === null && !todo.errand) {
    requestPlan(state, todo, `The todo has taken ${todo.turnsSincePlan} turns and must be split.`);
  }
}
