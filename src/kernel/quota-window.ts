import type { GoalState } from "./goal-state.ts";
import { liveTurns } from "./queues.ts";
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

/**
 * What running hosts may yet cost, which is known only when they end. Each is taken to cost as much as the window's
 * dearest turn, or without limit while no turn has said what one costs.
 */
export function setAside(state: GoalState, except?: string): Pick<Spending, "costUsd" | "tokens"> {
  const { quota } = state.goal;
  const isCapped = quota.maxCostUsd !== null || quota.maxTokens !== null;
  const running = isCapped
    ? liveTurns(state).filter(({ id, host, free }) => host !== null && !free && id !== except)
    : [];
  if (running.length === 0) return { costUsd: 0, tokens: 0 };
  const charges = state.stored("chargesSince", state.now - windowMs(quota));
  const dearest = (key: "costUsd" | "tokens"): number =>
    charges.reduce((most, charge) => Math.max(most, charge[key]), 0) || Number.POSITIVE_INFINITY;
  return { costUsd: running.length * dearest("costUsd"), tokens: running.length * dearest("tokens") };
}
