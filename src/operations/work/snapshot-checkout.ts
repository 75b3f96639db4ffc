import type { Goal } from "../../kernel/goal.ts";
import { hasGoalsWork } from "../../kernel/landing.ts";
import type { HandCheckout } from "../../kernel/transitions/hand-turns.ts";
import type { Files } from "../../providers/git/repository.ts";
import { keepSnapshot } from "../../verify/sharing.ts";
import type { Site } from "../../verify/site.ts";
import type { Context } from "../context.ts";
import { checkoutName, checkoutNames } from "../machine.ts";
import { checkoutOf, findSite } from "../site.ts";

async function kept(site: Site, files: Files): Promise<Pick<HandCheckout, "snapshot" | "uncommitted">> {
  const { head, seq, lacks } = site.goal;
  // Between one todo and the next a checkout is mostly as it was accepted, and that commit is kept already.
  if (seq.turn > 0 && !lacks && head?.tree === files.tree)
    return { snapshot: head, uncommitted: head.commit !== files.head };
  const { head: base, ...taken } = await site.repo.snapshotOf(files);
  await keepSnapshot(site, taken.snapshot, base);
  return taken;
}

/** The caller's checkout as it is now, which is what hand-driven work is measured against. Null without git. */
export async function snapshotCheckout(context: Context, { id, project }: Goal): Promise<HandCheckout | null> {
  const site = checkoutOf(context, project) && (await findSite(context, id));
  if (!site) return null;
  const { repo, goal } = site;
  const root = checkoutName(site);
  const files = await repo.filesNow(goal.contract.copy, goal.lacks ? undefined : goal.head?.tree);
  const baseBranch = await repo.currentBranch();
  const taken = await kept(site, files);
  const [head, base] = [goal.head?.commit, files.head];
  const hasHead = head && (hasGoalsWork(goal, root) || (base && (await repo.isAncestor(head, base))));
  return {
    ...taken,
    contains: hasHead ? head : undefined,
    root,
    names: checkoutNames(site),
    baseBranch,
    baseCommit: base ?? null,
  };
}
