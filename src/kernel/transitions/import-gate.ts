import type { Gate } from "../gate.ts";
import { type Goal, isFinished } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { hold, reopen } from "./gates.ts";
import { options } from "./own-gates.ts";

/** A finished goal has no work to hold or to cancel. */
export function importTerms(goal: Goal): Pick<Gate, "holds" | "options"> {
  const reject = isFinished(goal) ? "Run none of them" : "Cancel the goal";
  return {
    holds: isFinished(goal) ? "nothing" : "goal",
    options: options({ approve: "Run them in this goal", reject }),
  };
}

/** Puts an imported goal's commands to the owner, if they still wait, now that something would run one. */
export function askForApproval(state: GoalState): void {
  const { goal } = state;
  if (goal.importGate === undefined) return;
  const gate = Object.assign(state.gate(goal.importGate), importTerms(goal));
  if (gate.status !== "open") reopen(state, gate);
  else if (gate.holds === "goal") hold(state, gate, "goal");
}
