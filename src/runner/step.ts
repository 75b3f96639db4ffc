import type { Eligibility } from "../kernel/eligibility.ts";
import { type Goal, todosLeft } from "../kernel/goal.ts";
import { reportFault } from "../kernel/transitions/health.ts";
import { raiseHostGate } from "../kernel/transitions/own-gates.ts";
import { planSurvey, type SurveyPlan } from "../kernel/transitions/survey.ts";
import { syncBranch } from "../operations/branch.ts";
import { mayRun } from "../operations/present.ts";
import { survey } from "../operations/prove.ts";
import { siteOf } from "../operations/site.ts";
import { write } from "../operations/write.ts";
import { isFolder } from "../providers/files.ts";
import { isGitFailure } from "../providers/git.ts";
import { type Workplace, withWorkplace } from "../verify/workplace.ts";
import { begin } from "./begin.ts";
import { requireCostIsReported } from "./choose-host.ts";
import { finishPending } from "./recover.ts";
import type { Run, Served } from "./run-state.ts";
import { takeTurn } from "./take-turn.ts";

/** The free checks that come before the next turn, or that may finish the goal without one. */
function surveyDue(run: Run, served: Served, goal: Goal, allowed: Eligibility): SurveyPlan | undefined {
  if (goal.status !== "active" || allowed.state === "paused" || allowed.route === "contract_error") return undefined;
  if (goal.fault) return served.hasProbed ? undefined : planSurvey(goal, null);
  if (allowed.role !== null && run.turnsLeft > 0)
    return planSurvey(goal, allowed.role === "work" ? allowed.todo : null);
  return todosLeft(goal.tally) === 0 && goal.liveTurns.length === 0 ? planSurvey(goal, null) : undefined;
}

/** Does the next thing for a goal: a survey or a turn. When there is nothing to do, returns why. */
export async function step(run: Run, served: Served): Promise<Eligibility | "moved"> {
  const { context } = run;
  const { id, host } = served;
  const read = (): Promise<{ goal: Goal; allowed: Eligibility }> =>
    write(context, id, (state) => ({
      goal: state.countedGoal(),
      allowed: mayRun(state, host.choice.name),
    }));

  const before = await read();
  if (!isFolder(before.goal.project)) return before.allowed;
  if (before.goal.head === null) {
    if (before.goal.status !== "active") return before.allowed;
    // The owner confirmed it while the run was serving other goals.
    await begin(run, served);
    return "moved";
  }
  const found = await siteOf(context, id);
  if (!(await syncBranch(context, found))) served.hasProbed = true;
  const { goal, allowed } = await read();
  const site = { ...found, goal };
  const plan = surveyDue(run, served, goal, allowed);
  const { role } = allowed;
  if (!plan && (role === null || run.turnsLeft <= 0)) return allowed;
  if (role !== null) requireCostIsReported(host, goal.quota.maxCostUsd);
  if (role !== null && host.missing !== null) {
    await write(context, id, (state) => raiseHostGate(state, host.choice.name, host.missing ?? ""));
    return "moved";
  }

  const act = async (workplace: Workplace): Promise<void> => {
    if (await finishPending(run, workplace)) return;
    if (plan) {
      served.hasProbed = true;
      await survey(context, site, workplace, plan, false);
    } else if (role !== null) {
      const turn = await takeTurn(run, served, site, workplace, { ...allowed, role });
      if (turn) served.hasProbed = turn.role !== "repair";
    }
  };
  await withWorkplace(site, act).catch(async (error: unknown) => {
    if (!isGitFailure(error)) throw error;
    served.hasProbed = true;
    const fault = {
      kind: "project",
      message: "A worktree could not be prepared.",
      hint: error.hint,
      output: error.message,
    } as const;
    await write(context, id, (state) => reportFault(state, fault));
  });
  return "moved";
}
