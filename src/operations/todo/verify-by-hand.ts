import type { Snapshot } from "../../kernel/evidence.ts";
import { hasGoalsWork } from "../../kernel/landing.ts";
import { baselineIn, type Todo } from "../../kernel/todo.ts";
import type { HandCompletion } from "../../kernel/transitions/hand-turns.ts";
import { planSurvey } from "../../kernel/transitions/survey.ts";
import type { Turn } from "../../kernel/turn.ts";
import { heldBase } from "../../providers/git/held.ts";
import type { Files, Merge } from "../../providers/git/repository.ts";
import { readAhead } from "../../verify/protection.ts";
import { keep } from "../../verify/refs.ts";
import { pushingAfter } from "../../verify/sharing.ts";
import type { Site } from "../../verify/site.ts";
import { verifyChange, type Work } from "../../verify/verify-change.ts";
import { withWorkplaceOnUse } from "../../verify/workplace.ts";
import { commitMessage } from "../../views/commit-message.ts";
import type { Context } from "../context.ts";
import { checkoutName, checkoutNames } from "../machine.ts";
import { findSite, siteOf } from "../site.ts";
import { survey } from "../work/prove.ts";

/**
 * The goal's head with the work of a checkout that the todo has moved to. All that set it apart from the goal's history
 * at the claim there counts too, so that moving launders nothing.
 */
async function mergeMoved({ goal, repo }: Site, now: Files, head: Snapshot, claimed = now.tree): Promise<Merge> {
  const fork = now.head && (await repo.forkOf(now.head, head.commit));
  const base = await heldBase(repo, fork || (goal.start ?? head).commit, claimed, head.commit);
  const before = await repo.merge(base, head.tree, claimed);
  // A conflict that came with the checkout may have been resolved since.
  return before.conflicts.length > 0
    ? repo.merge(base, head.tree, now.tree)
    : repo.merge(claimed, before.tree, now.tree);
}

async function changeOf(site: Site, turn: Turn, todo: Todo, head: Snapshot): Promise<[Work, isPlain: boolean]> {
  const { goal, repo } = site;
  const now = await repo.filesNow(goal.contract.copy);
  const claimed = baselineIn(todo, checkoutNames(site));
  const baseline = claimed === todo.baseline ? claimed : undefined;
  // A checkout that has all of the goal's accepted work can simply take the lead.
  const isPlain =
    hasGoalsWork(goal, checkoutName(site)) ||
    claimed?.tree === head.tree ||
    (now.head !== undefined && (await repo.isAncestor(head.commit, now.head)));
  const { tree, conflicts } = isPlain
    ? { tree: now.tree, conflicts: [] }
    : await (baseline ? repo.merge(baseline.tree, head.tree, now.tree) : mergeMoved(site, now, head, claimed?.tree));
  const candidate =
    tree === head.tree ? head : await repo.commit(tree, [head.commit], commitMessage(turn, turn.summary));
  await keep(site, candidate.commit);
  const own: Work["own"] = baseline ? [baseline.tree, now.tree] : [head.tree, tree];
  const before = isPlain ? own[0] : head.tree;
  await readAhead(site, own, before, candidate.tree);
  return [{ candidate, conflicts, changed: await repo.changedFiles(...own), own, before }, isPlain];
}

/** Verifies a snapshot of the caller's checkout against that of the todo's first claim. */
export async function verifyByHand(context: Context, todo: Todo, turn: Turn): Promise<Omit<HandCompletion, "account">> {
  const first = await findSite(context, todo.goalId);
  const { baseline } = todo;
  if (!first?.goal.head || !baseline) return { seen: null, checkout: null };
  return withWorkplaceOnUse(first, async (workplace) => {
    const plan = planSurvey(first.goal, todo);
    if (plan) await survey(context, first, workplace(), plan, true);
    const verify = async (site: Site): Promise<Omit<HandCompletion, "account">> => {
      const [change, isPlain] = await changeOf(site, turn, todo, site.goal.head ?? baseline);
      return {
        seen: await verifyChange(site, workplace, turn, "done", change),
        checkout: isPlain ? checkoutName(site) : null,
      };
    };
    return pushingAfter(plan ? await siteOf(context, todo.goalId) : first, verify, ({ seen }) => seen?.leaks ?? []);
  });
}
