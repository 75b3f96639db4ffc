import { eligibility } from "../../src/kernel/eligibility.ts";
import { hostsOf, todosLeft } from "../../src/kernel/goal.ts";
import type { GoalState } from "../../src/kernel/goal-state.ts";
import { readyHost } from "../../src/kernel/no-turn-now.ts";
import { isCheckable, planSurvey } from "../../src/kernel/transitions/survey.ts";
import type { Outlook } from "./oracle/step.ts";

/** What `runner/step.ts` asks the kernel before it does anything for a goal. */
export function outlookOf(state: GoalState): Outlook {
  const goal = state.countedGoal();
  const asker = { agent: goal.host?.name ?? null, hosts: hostsOf(goal) };
  const allowed = eligibility(state, { ...asker, projectExists: true });
  const isAtEnd = todosLeft(goal.tally) === 0 && goal.liveTurns.length === 0;
  const isDue = goal.fault ? isCheckable(goal.fault) : allowed.role !== null || isAtEnd;
  const mayWork = goal.status === "active" && allowed.state !== "paused";
  return {
    allowed,
    host: (allowed.role && readyHost(state, asker)) ?? asker.agent ?? "",
    survey: mayWork && isDue ? planSurvey(goal, allowed.role === "work" ? allowed.todo : null) : undefined,
  };
}
