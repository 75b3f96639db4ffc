import { type Eligibility, shouldRun } from "./eligibility.ts";
import { type Goal, hasUnlandedWork, isIdle } from "./goal.ts";

/**
 * Who must act next on a goal, from the most pressing. A `runner` has yet to take work that is ready. The `clock`
 * stands for all that waiting ends: a quota, a rest, a monitor, another goal's focus.
 */
export const ACTORS = ["owner", "agent", "runner", "clock", "nobody"] as const;
export type Actor = (typeof ACTORS)[number];

/** As done as a run can make it. */
export function isAtRest(goal: Goal, state: Eligibility["state"]): boolean {
  return goal.status === "done" || (state === "waiting" && isIdle(goal));
}

export function actorOf(goal: Goal, { state, route }: Pick<Eligibility, "state" | "route">): Actor {
  if (state === "operator_gate" || (isAtRest(goal, state) && hasUnlandedWork(goal))) return "owner";
  if (goal.liveTurns.length > 0) return "agent";
  if (shouldRun({ route })) return "runner";
  if (state === "blocked_health") return "owner";
  return isAtRest(goal, state) || state === "done" || state === "paused" ? "nobody" : "clock";
}
