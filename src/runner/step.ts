import { isCapabilitysMove } from "../kernel/capability/capability.ts";
import type { Eligibility } from "../kernel/eligibility.ts";
import { type Goal, isFinished, todosLeft } from "../kernel/goal.ts";
import { readyHost } from "../kernel/no-turn-now.ts";
import { reviewDue } from "../kernel/proof.ts";
import { isOnlyToJudge } from "../kernel/todo.ts";
import { reportFault } from "../kernel/transitions/health.ts";
import { raiseHostGate } from "../kernel/transitions/hosts.ts";
import { takeDefaults } from "../kernel/transitions/questions.ts";
import { isCheckable, planSurvey, type SurveyPlan } from "../kernel/transitions/survey.ts";
import { hearAnswers, takeStep } from "../operations/capability/consult.ts";
import { recoverEffects } from "../operations/capability/effects.ts";
import { type ChosenHost, type ChosenHosts, hostFor, reviewersFor, underCap } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { mayRun } from "../operations/present.ts";
import { findSite, siteOf } from "../operations/site.ts";
import { syncBranch } from "../operations/work/branch.ts";
import { followBase } from "../operations/work/follow-base.ts";
import { survey } from "../operations/work/prove.ts";
import { write } from "../operations/write.ts";
import { isFolder } from "../providers/files.ts";
import { isGitFailure } from "../providers/git/git.ts";
import { removeJobs, sweepJobs } from "../verify/jobs.ts";
import { type Workplace, withWorkplace } from "../verify/workplace.ts";
import { begin } from "./begin.ts";
import { finishPending, recover, takeAbandoned } from "./recover.ts";
import { putOffRecheck, type Run, type Served } from "./run-state.ts";
import { type Start, takeTurn } from "./take-turn.ts";

/** Slow work for a goal. It must be started, since it may already hold a workplace. */
export interface Work {
  isTurn: boolean;
  start: (run: Run, turn: Pick<Start, "place" | "onClaimed">) => Promise<unknown>;
}

interface Standing {
  goal: Goal;
  allowed: Eligibility;
  host: ChosenHost;
  /** By the store's clock. */
  at: number;
}

function isReviewNext(goal: Goal): boolean {
  return goal.fault === null && todosLeft(goal.tally) === 0 && reviewDue(goal) !== undefined;
}

function standing(
  { context, policy }: Run,
  id: string,
  chosen: ChosenHosts,
  reviewers: ChosenHost[],
): Promise<Standing> {
  return write(context, id, (state) => {
    if (policy === "any_default") takeDefaults(state, policy);
    const workers = state.goal.status === "active" ? underCap(chosen, state.goal.quota.maxCostUsd) : [chosen[0]];
    const usable = reviewers.length > 0 && isReviewNext(state.countedGoal()) ? reviewers : workers;
    const [agent, hosts] = [chosen[0].choice.name, usable.map(({ choice }) => choice.name)];
    const ready = readyHost(state, { agent, hosts });
    const host = usable.find(({ choice }) => choice.name === ready) ?? chosen[0];
    return { goal: state.countedGoal(), allowed: mayRun(state, agent, undefined, hosts), host, at: state.now };
  });
}

/** The free checks that come before the next turn, or that may finish the goal without one. */
function surveyDue(run: Run, served: Served, { goal, allowed }: Standing): SurveyPlan | undefined {
  if (goal.fault) return isCheckable(goal.fault) && served.recheckAt <= Date.now() ? planSurvey(goal, null) : undefined;
  if (allowed.role !== null && run.ledger.turnsLeft > 0)
    return planSurvey(goal, allowed.role === "work" ? allowed.todo : null);
  return todosLeft(goal.tally) === 0 && goal.liveTurns.length === 0 ? planSurvey(goal, null) : undefined;
}

/** Ends the jobs that nothing waits for, and frees the effects of a runner that died. False when the goal has not moved. */
function tidyOutside(context: Context, goal: Goal): Promise<boolean> {
  if (isFinished(goal)) removeJobs({ home: context.home, goal });
  else sweepJobs({ home: context.home, goal });
  return recoverEffects(context, goal);
}

async function blameProject(run: Run, served: Served, error: unknown): Promise<void> {
  if (!isGitFailure(error)) throw error;
  putOffRecheck(run, served);
  const fault = { message: "A worktree could not be prepared.", hint: error.hint, output: error.message };
  await write(run.context, served.id, (state) => reportFault(state, { kind: "project", ...fault }));
}

/** Finds the next thing to do for a goal. What is quick is done here; with nothing to do, it says why. */
export async function nextStep(run: Run, served: Served, hosts: ChosenHosts): Promise<Work | Eligibility | "moved"> {
  const { context } = run;
  const { id } = served;
  const found = await findSite(context, id);
  const abandoned = found && takeAbandoned(found);
  if (abandoned) return { isTurn: false, start: (run) => recover(run, found, abandoned) };
  if (found && !(await syncBranch(context, found))) putOffRecheck(run, served);

  const reviewers = found && isReviewNext(found.goal) ? await reviewersFor(context, found.goal, hosts) : [];
  const now = await standing(run, id, hosts, reviewers);
  if (found && reviewers.length === 0 && now.allowed.criterion !== undefined && !isReviewNext(found.goal))
    return "moved";
  const { goal, allowed } = now;
  if (goal.capability?.heard.length && (await hearAnswers(context, id))) return "moved";
  if (goal.capability?.outside && (await tidyOutside(context, goal))) return "moved";
  const isStopped = goal.status !== "active" || allowed.state === "paused" || allowed.route === "contract_error";
  if (isStopped || goal.importGate !== undefined || !isFolder(goal.project)) return allowed;
  // The owner confirmed it while the run was serving other goals.
  if (goal.head === null || goal.lacks) return { isTurn: false, start: (run) => begin(run, id, hosts) };

  // Another machine may have moved the goal since its commits were fetched.
  const isFetched = found && (!goal.shared || found.goal.seq.event === goal.seq.event);
  const site = { ...(isFetched ? found : await siteOf(context, id)), goal };
  const plan = surveyDue(run, served, now);
  const role = run.ledger.turnsLeft > 0 ? allowed.role : null;
  const isStep = !plan && isCapabilitysMove(goal, now.at);
  // What a capability has asked about must stay as it is until it has the answers.
  const isAsking = allowed.role === "review" || (goal.capability?.ended.length ?? 0) > 0;
  // New commits on the base branch may be what mends a fault.
  const mayFollow = ((plan || isStep || role !== null) && !isAsking) || isCheckable(goal.fault);
  if (mayFollow && (await followBase(context, site))) {
    served.recheckAt = 0;
    return "moved";
  }
  if (!plan && !isStep && role === null) return allowed;
  const errandsOwn = allowed.todo?.errand?.host;
  const host = errandsOwn ? await hostFor(context, errandsOwn) : now.host;
  if (role !== null && !errandsOwn && host.missing !== null && !isOnlyToJudge(allowed.todo)) {
    await write(context, id, (state) => raiseHostGate(state, host.choice.name, host.missing ?? ""));
    return "moved";
  }

  const start: Work["start"] = (run, turn) => {
    const own = { ...site, report: run.context.report };
    const act = async (workplace: Workplace): Promise<void> => {
      if (await finishPending(run, workplace)) return;
      if (plan) {
        putOffRecheck(run, served);
        await survey(run.context, own, workplace, plan, false);
      } else if (isStep) await takeStep(run.context, own, workplace);
      else if (role !== null) {
        const ended = await takeTurn(run, served, own, workplace, { ...turn, host, allowed: { ...allowed, role } });
        if (ended?.role === "repair") served.recheckAt = 0;
        else if (ended) putOffRecheck(run, served);
      }
    };
    return withWorkplace(own, act).catch((error: unknown) => blameProject(run, served, error));
  };
  return { isTurn: !plan && !isStep, start };
}
