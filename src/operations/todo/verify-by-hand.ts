import type { Snapshot } from "../../kernel/evidence.ts";
import type { Change } from "../../kernel/judge.ts";
import type { Todo } from "../../kernel/todo.ts";
import type { HandCompletion } from "../../kernel/transitions/hand-turns.ts";
import { planSurvey } from "../../kernel/transitions/survey.ts";
import type { Turn } from "../../kernel/turn.ts";
import { keep } from "../../verify/refs.ts";
import type { Site } from "../../verify/site.ts";
import { verifyChange } from "../../verify/verify-change.ts";
import { withWorkplace } from "../../verify/workplace.ts";
import { commitMessage } from "../../views/commit-message.ts";
import type { Context } from "../context.ts";
import { survey } from "../prove.ts";
import { findSite, siteOf } from "../site.ts";

/** Whether the checkout has all of the goal's accepted work, so that its snapshot can simply take the lead. */
async function hasGoalsWork({ goal, repo }: Site, head: Snapshot, snapshot: Snapshot): Promise<boolean> {
  if (goal.headCheckout === repo.checkout.root || head.commit === goal.start?.commit) return true;
  const wasLandedHere = head.commit === goal.anchor?.commit && goal.anchor.checkout === repo.checkout.root;
  return wasLandedHere || repo.isAncestor(head.commit, snapshot.commit);
}

async function changeOf(
  site: Site,
  turn: Turn,
  baseline: Snapshot,
  head: Snapshot,
): Promise<[Change, isPlain: boolean]> {
  const { goal, repo } = site;
  const { snapshot } = await repo.snapshot(goal.contract.copy);
  const isPlain = await hasGoalsWork(site, head, snapshot);
  const { tree, conflicts } = isPlain
    ? { tree: snapshot.tree, conflicts: [] }
    : await repo.merge(baseline.tree, head.tree, snapshot.tree);
  const candidate =
    tree === head.tree ? head : await repo.commit(tree, [head.commit], commitMessage(turn, turn.summary));
  await keep(site, candidate.commit);
  return [{ candidate, conflicts, changed: await repo.changedFiles(baseline.tree, snapshot.tree) }, isPlain];
}

/** Verifies a snapshot of the caller's checkout against that of the todo's first claim. */
export async function verifyByHand(context: Context, todo: Todo, turn: Turn): Promise<Omit<HandCompletion, "account">> {
  const first = await findSite(context, todo.goalId);
  const { baseline } = todo;
  if (!first?.goal.head || !baseline) return { seen: null, checkout: null };
  return withWorkplace(first, async (workplace) => {
    const plan = planSurvey(first.goal, todo);
    if (plan) await survey(context, first, workplace, plan, true);
    const site = await siteOf(context, todo.goalId);
    const [change, isPlain] = await changeOf(site, turn, baseline, site.goal.head ?? baseline);
    return {
      seen: await verifyChange(site, workplace, turn, "done", change),
      checkout: isPlain ? site.repo.checkout.root : null,
    };
  });
}
