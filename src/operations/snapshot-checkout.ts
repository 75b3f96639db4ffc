import type { HandCheckout } from "../kernel/transitions/hand-turns.ts";
import { keepSnapshot } from "../verify/sharing.ts";
import type { Context } from "./context.ts";
import { checkoutName } from "./machine.ts";
import { findSite } from "./site.ts";

/** The caller's checkout as it is now, which is what hand-driven work is measured against. Null without git. */
export async function snapshotCheckout(context: Context, goalId: string): Promise<HandCheckout | null> {
  const site = await findSite(context, goalId);
  if (!site) return null;
  const taken = await site.repo.snapshot(site.goal.contract.copy);
  const [baseBranch, base] = await Promise.all([site.repo.currentBranch(), site.repo.resolve("HEAD")]);
  await keepSnapshot(site, taken.snapshot, base);
  const head = site.goal.head?.commit;
  const contains = head && base && (await site.repo.isAncestor(head, base.commit)) ? head : undefined;
  return { ...taken, contains, root: checkoutName(site), baseBranch, baseCommit: base?.commit ?? null };
}
