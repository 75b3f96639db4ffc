import type { Start } from "../kernel/transitions/survey.ts";
import { keep } from "../verify/refs.ts";
import type { Context } from "./context.ts";
import { findSite } from "./site.ts";

/** The caller's checkout as it is now, which is what hand-driven work is measured against. Null without git. */
export async function snapshotCheckout(context: Context, goalId: string): Promise<Start | null> {
  const site = await findSite(context, goalId);
  if (!site) return null;
  const taken = await site.repo.snapshot(site.goal.contract.copy);
  await keep(site, taken.snapshot.commit);
  return { ...taken, baseBranch: await site.repo.currentBranch() };
}
