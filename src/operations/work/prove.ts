import { type Goal, todosLeft } from "../../kernel/goal.ts";
import { isPreviewDue } from "../../kernel/proof.ts";
import { isCheckable, planSurvey, recordSurvey, type SurveyPlan, setStart } from "../../kernel/transitions/survey.ts";
import { runSurvey } from "../../verify/run-survey.ts";
import type { Site } from "../../verify/site.ts";
import { type Workplace, withWorkplace } from "../../verify/workplace.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { findSite } from "../site.ts";
import { write } from "../write.ts";
import { snapshotCheckout } from "./snapshot-checkout.ts";

/** Runs a survey and records what it found. No turn is charged. */
export async function survey(
  context: Context,
  site: Site,
  workplace: Workplace,
  plan: SurveyPlan,
  byHand: boolean,
): Promise<void> {
  const { id, start, head } = site.goal;
  if (!start || !head) return;
  const found = await runSurvey(site, workplace, plan, start, head);
  await write(context, id, (state) => recordSurvey(state, found, byHand));
}

/** A goal whose todos were all the owner's has had no turn to give it a start, so the caller's checkout does. */
export async function startIfUnworked(context: Context, goal: Goal): Promise<void> {
  if (goal.head || goal.seq.todo === 0 || todosLeft(goal.tally) > 0 || !planSurvey(goal, null)) return;
  const start = await snapshotCheckout(context, goal);
  if (start) await write(context, goal.id, (state) => setStart(state, start));
}

export function mayNeedProving({ status, tally, fault }: Goal): boolean {
  return status === "active" && (todosLeft(tally) === 0 || isCheckable(fault));
}

/** With no runner about: verifies what is stale once the last todo has ended, and looks again at a fault. */
export async function proveIfDue(context: Context, goalId: string): Promise<void> {
  const site = await findSite(context, goalId);
  if (!site || !mayNeedProving(site.goal)) return;
  const plan = planSurvey(site.goal, null);
  if (!plan || !site.goal.head) return;
  await withWorkplace(site, (workplace) => survey(context, site, workplace, plan, !site.goal.hasBranch));
  // The deliverable is read only once the checks have passed.
  if (
    plan.onHead.length > 0 &&
    !plan.afresh &&
    !plan.wantsPreview &&
    isPreviewDue(await findGoal({ ...context, goal: goalId }))
  )
    await proveIfDue(context, goalId);
}
