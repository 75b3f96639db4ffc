import type { Goal } from "../../kernel/goal.ts";
import { hasGoalsWork } from "../../kernel/landing.ts";
import type { HandCheckout } from "../../kernel/transitions/hand-turns.ts";
import { keepSnapshot } from "../../verify/sharing.ts";
import type { Context } from "../context.ts";
import { checkoutName } from "../machine.ts";
import { checkoutOf, findSite } from "../site.ts";

/** The caller's checkout as it is now, which is what hand-driven work is measured against. Null without git. */
export async function snapshotCheckout(context: Context, { id, project }: Goal): Promise<HandCheckout | null> {
  const site = checkoutOf(context, project) && (await findSite(context, id));
  if (!site) return null;
  const { repo, goal } = site;
  const root = checkoutName(site);
  const { head: base, ...taken } = await repo.snapshot(goal.contract.copy);
  const baseBranch = await repo.currentBranch();
  await keepSnapshot(site, taken.snapshot, base);
  const head = goal.head?.commit;
  const hasHead = head && (hasGoalsWork(goal, root) || (base && (await repo.isAncestor(head, base.commit))));
  return { ...taken, contains: hasHead ? head : undefined, root, baseBranch, baseCommit: base?.commit ?? null };
}
