import type { Snapshot } from "../../kernel/evidence.ts";
import { branchOf, isCurrent, isFinished, lacksWork } from "../../kernel/goal.ts";
import { some } from "../../kernel/text.ts";
import { reportFault } from "../../kernel/transitions/health.ts";
import { adoptHead } from "../../kernel/transitions/survey.ts";
import { isGitFailure } from "../../providers/git/git.ts";
import { keep } from "../../verify/refs.ts";
import type { Site } from "../../verify/site.ts";
import type { Context } from "../context.ts";
import { findSite, siteOf } from "../site.ts";
import { write } from "../write.ts";

/** The goal's head with the owner's own commits on its branch. Nothing, and a fault, when the two conflict. */
async function withOwnersCommits(
  context: Context,
  site: Site,
  head: Snapshot,
  tip: Snapshot,
): Promise<Snapshot | undefined> {
  const { repo, goal } = site;
  const branch = branchOf(goal.id);
  if (await repo.isAncestor(head.commit, tip.commit)) return tip;
  const { tree, conflicts } = await repo.mergeCommits(head.commit, tip.commit);
  if (conflicts.length === 0)
    return repo.commit(tree, [head.commit, tip.commit], `chore: merge the owner's commits on ${branch}\n`);
  const message = `Commits on ${branch} conflict with the accepted work in ${some(conflicts)}.`;
  const hint = `On that branch, run git merge ${head.commit.slice(0, 12)} and resolve it. Then run again.`;
  await write(context, goal.id, (state) => reportFault(state, { kind: "branch", message, hint, output: "" }));
  return undefined;
}

/**
 * Makes the branch follow the store, which heals a crash between the two, and takes in what the owner committed to it.
 * False when that left a fault.
 */
export async function syncBranch(context: Context, site: Site): Promise<boolean> {
  const { repo, goal } = site;
  if (!goal.hasBranch || goal.head === null || goal.status === "cancelled" || lacksWork(goal)) return true;
  const branch = branchOf(goal.id);
  const tip = await repo.tipOf(branch);
  // The owner may delete a finished goal's branch. In a shared project, the clone may just never have had it.
  const isWanted = goal.shared ? isCurrent(goal) : !isFinished(goal);
  if (tip === goal.head.commit || (!tip && !isWanted)) return true;

  const from = goal.head.commit;
  const [isBehind, isCheckedOut] = await Promise.all([!tip || repo.isAncestor(tip, from), repo.isCheckedOut(branch)]);
  const owners = tip && !isBehind ? await repo.resolve(tip) : undefined;
  const head = owners ? await withOwnersCommits(context, site, goal.head, owners) : goal.head;
  if (!head) return false;
  if (owners) {
    await keep(site, head.commit);
    const to = owners.commit;
    const theirs = { from: (await repo.forkOf(from, to)) ?? from, to, files: null };
    const isAdopted = await write(context, goal.id, (state) => adoptHead(state, from, head, theirs));
    if (!isAdopted || head.commit === tip) return true;
  }
  if (isCheckedOut) {
    context.report({
      type: "warning",
      text: `${branch} is checked out, so it stays where it is. To catch up there: git merge ${head.commit.slice(0, 12)}`,
    });
    return true;
  }
  try {
    await repo.setRef(`refs/heads/${branch}`, head.commit, tip ?? "");
  } catch (error) {
    if (!isGitFailure(error)) throw error;
    const wasRaced = (await repo.tipOf(branch)) !== tip;
    if (wasRaced) return syncBranch(context, await siteOf(context, goal.id));
    context.report({
      type: "warning",
      text: `The work is safe at ${head.commit.slice(0, 12)}, but ${branch} did not move. ${error.message}`,
    });
  }
  return true;
}

/** For hand-driven work, which may have no git at all. */
export async function syncBranchIfAny(context: Context, goalId: string): Promise<void> {
  const site = await findSite(context, goalId);
  if (site) await syncBranch(context, site);
}
