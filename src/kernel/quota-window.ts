import type { GoalState } from "./goal-state.ts";
import { addSpending, chargeOf, nextEligibleAt, type Quota, type Spending, usedUp, windowMs } from "./quota.ts";

export interface QuotaWindow {
  quota: Quota;
  spent: Spending;
  /** The limit that is used up, in words. */
  usedUp: string | null;
  nextEligibleAt: number | null;
}

/** The sliding window as it stands, with this transition's own charges. */
export function quotaWindow(state: GoalState): QuotaWindow {
  const { quota } = state.goal;
  const since = state.now - windowMs(quota);
  const touched = state.touched("turn");
  const current = touched.map(([turn]) => chargeOf(turn)).filter((charge) => charge.at > since);
  const replaced = touched.flatMap(([, before]) => (before ? [chargeOf(before)] : [])).filter(({ at }) => at > since);

  let spent = state.stored("spendingSince", since);
  for (const charge of replaced) spent = addSpending(spent, charge, -1);
  for (const charge of current) spent = addSpending(spent, charge);

  const limit = usedUp(quota, spent) ?? null;
  if (limit === null || quota.compute === 0) return { quota, spent, usedUp: limit, nextEligibleAt: null };
  const others = state.stored("chargesSince", since).filter(({ turn }) => !replaced.some((old) => old.turn === turn));
  return { quota, spent, usedUp: limit, nextEligibleAt: nextEligibleAt(quota, [...others, ...current]) };
}
