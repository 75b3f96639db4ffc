import { hasTheFloor } from "../capability/capability.ts";
import { hasArrivals, waitsOutside } from "../capability/outside.ts";
import { isOpenEnded, lacksWork, todosLeft } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { PATIENCE } from "../limits.ts";
import { criteriaDue, isAllProven, isPreviewDue, needsSignOff, reviewDue, signOffSubject, unproven } from "../proof.ts";
import { openGates, withdraw } from "./gates.ts";
import { askForApproval } from "./import-gate.ts";
import { raiseStalledGate } from "./own-gates.ts";
import { raiseSignOff } from "./sign-off.ts";

/** Ends the owner's focus, if it is on this goal. */
export function unfocus(state: GoalState): void {
  if (state.shared().focus !== state.goal.id) return;
  state.share({ focus: null });
  state.emit("goal.unfocused");
}

/** Draws the conclusions after any transition. It alone finishes or reopens a goal that has criteria. */
export function settle(state: GoalState): void {
  const { goal } = state;
  if (goal.status !== "active" && goal.status !== "done") return;
  // A capability that leads may finish a goal without any todo.
  const isWorking =
    (goal.seq.todo === 0 && !goal.capability?.leads) || todosLeft(state.tally()) > 0 || goal.liveTurns.length > 0;
  // Nothing can be concluded of work that is not there. Its next turn starts the goal over.
  if (lacksWork(goal) && !isWorking) return;
  const isAllButSigned =
    !isOpenEnded(goal) && !isWorking && goal.fault === null && unproven(goal, "check", "review").length === 0;
  const isProven = isAllButSigned && isAllProven(goal);
  const isSignOffDue = isAllButSigned && needsSignOff(goal) && !isPreviewDue(goal);

  if (goal.status === "done") {
    if ((isOpenEnded(goal) ? goal.closed : isProven) && state.tally().blockingGates === 0) return;
    Object.assign(goal, { status: "active", closed: false });
    state.emit("goal.reopened");
    askForApproval(state);
  }
  for (const gate of goal.heldBy.length > 0 ? openGates(state, ["sign_off", "stalled"]) : []) {
    if (gate.cause === "stalled" && isAllButSigned) withdraw(state, [gate], "Every criterion passes now.");
    if (gate.cause === "sign_off" && !(isSignOffDue && gate.subject === signOffSubject(goal)))
      withdraw(state, [gate], "The work or the contract has changed since.");
  }
  const isUnheard = (goal.capability?.heard.length ?? 0) > 0 || hasArrivals(goal) || waitsOutside(goal);
  if (isOpenEnded(goal) || isWorking || isUnheard || state.tally().blockingGates > 0) return;

  if (isSignOffDue) raiseSignOff(state);
  else if (isProven) {
    goal.status = "done";
    unfocus(state);
    state.emit("goal.done", { commit: goal.head?.commit });
  } else if (
    goal.idlePlans >= PATIENCE.idlePlans &&
    !isAllButSigned &&
    criteriaDue(goal, true).length === 0 &&
    !reviewDue(goal) &&
    !hasTheFloor(state.countedGoal())
  ) {
    raiseStalledGate(state, `A criterion still fails, and the last ${goal.idlePlans} plans finished nothing.`);
  }
}
