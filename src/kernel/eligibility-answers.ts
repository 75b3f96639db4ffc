import { iso } from "./duration.ts";
import type { Eligibility, Route, State } from "./eligibility.ts";
import type { GoalState } from "./goal-state.ts";

export function answer(
  state: State,
  route: Route,
  reason: string,
  next: string,
  more?: Partial<Eligibility>,
): Eligibility {
  return { state, route, reason, next, role: null, todo: null, wakeAt: null, ...more };
}

export function forOwner(reason: string, next = "pawl inbox"): Eligibility {
  return answer("operator_gate", "user_action_required", reason, next);
}

export function command(state: GoalState, verb: string): string {
  return `pawl ${verb} --goal ${state.goal.id}`;
}

export function waitsUntil(state: GoalState, wakeAt: number, what: string): Eligibility {
  return answer("waiting", "wait", `${what} until ${iso(wakeAt)}.`, command(state, "run --watch"), { wakeAt });
}
