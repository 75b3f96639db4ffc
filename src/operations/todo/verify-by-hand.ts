import type { Snapshot } from "../../kernel/evidence.ts";
import { hasGoalsWork } from "../../kernel/landing.ts";
import type { Baseline, Todo } from "../../kernel/todo.ts";
import type { HandCompletion } from "../../kernel/transitions/hand-turns.ts";
import { planSurvey } from "../../kernel/transitions/survey.ts";
import type { Turn } from "../../kernel/turn.ts";
import type { Files } from "../../providers/git/repository.ts";
import { readAhead } from "../../verify/protection.ts";
import { keep } from "../../verify/refs.ts";
import { pushingAfter } from "../../verify/sharing.ts";
import type { Site } from "../../verify/site.ts";
import { verifyChange, type Work } from "../../verify/verify-change.ts";
import { withWorkplace } from "../../verify/workplace.ts";
import { commitMessage } from "../../views/commit-message.ts";
import type { Context } from "../context.ts";
import { checkoutName } from "../machine.ts";
import { findSite, siteOf } from "../site.ts";
import { survey } from "../work/prove.ts";

/**
 * What a checkout's change is measured from when the todo was first claimed in another, whose files this one never had.
 * All that sets it apart from the goal's history counts, so that moving to another checkout launders nothing.
 */
async function forkOf({ goal, repo }: Site, now: Files, head: Snapshot): Promise<Snapshot> {
  const fork = now.head && (await repo.git.ask(["merge-base", now.head, head.commit]));
  return (fork && (await repo.resolve(fork))) || (goal.start ?? head);
}

async function changeOf(site: Site, turn: Turn, claimed: Baseline, head: Snapshot): Promise<[Work, isPlain: boolean]> {
  const { goal, repo } = site;
  const now = await repo.filesNow(goal.contract.copy);
  // A project may have been shared since, which changes what its checkouts are called.
  const isAsClaimed = [checkoutName(site), repo.checkout.root].includes(claimed.checkout);
  // A checkout that has all of the goal's accepted work can simply take the lead.
  const isPlain =
    hasGoalsWork(goal, checkoutName(site)) ||
    (isAsClaimed && claimed.tree === head.tree) ||
    (now.head !== undefined && (await repo.isAncestor(head.commit, now.head)));
  const baseline = isAsClaimed ? claimed : isPlain ? head : await forkOf(site, now, head);
  const { tree, conflicts } = isPlain
    ? { tree: now.tree, conflicts: [] }
    : await repo.merge(baseline.tree, head.tree, now.tree);
  const candidate =
    tree === head.tree ? head : await repo.commit(tree, [head.commit], commitMessage(turn, turn.summary));
  await keep(site, candidate.commit);
  const own: Work["own"] = [baseline.tree, now.tree];
  const before = isPlain ? baseline.tree : head.tree;
  await readAhead(site, own, before, candidate.tree);
  return [{ candidate, conflicts, changed: await repo.changedFiles(...own), own, before }, isPlain];
}

/** Verifies a snapshot of the caller's checkout against that of the todo's first claim. */
export async function verifyByHand(context: Context, todo: Todo, turn: Turn): Promise<Omit<HandCompletion, "account">> {
  const first = await findSite(context, todo.goalId);
  const { baseline } = todo;
  if (!first?.goal.head || !baseline) return { seen: null, checkout: null };
  return withWorkplace(first, async (workplace) => {
    const plan = planSurvey(first.goal, todo);
    if (plan) await survey(context, first, workplace, plan, true);
    const verify = async (site: Site): Promise<Omit<HandCompletion, "account">> => {
      const [change, isPlain] = await changeOf(site, turn, baseline, site.goal.head ?? baseline);
      return {
        seen: await verifyChange(site, workplace, turn, "done", change),
        checkout: isPlain ? checkoutName(site) : null,
      };
    };
    return pushingAfter(await siteOf(context, todo.goalId), verify, ({ seen }) => seen?.leaks ?? []);
  });
}
