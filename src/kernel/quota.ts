import { HOUR, MINUTE } from "./duration.ts";
import { isFailure, type Turn, type Usage } from "./turn.ts";

export interface Quota {
  compute: number;
  windowHours: number;
  slotMinutes: number;
  /** Caps for one window. Null is no cap. */
  maxTurns: number | null;
  maxCostUsd: number | null;
  maxTokens: number | null;
}

export const DEFAULT_QUOTA: Quota = {
  compute: 1,
  windowHours: 24,
  slotMinutes: 1,
  maxTurns: 100,
  maxCostUsd: null,
  maxTokens: null,
};

export const QUOTA_RANGE = {
  compute: { min: 0, max: 1 },
  windowHours: { min: 0.01, max: 8_760 },
  slotMinutes: { min: 0.01, max: 1_440 },
} as const;

export interface Spending {
  turns: number;
  slots: number;
  wastedSlots: number;
  costUsd: number;
  /** Turns whose host reported a cost. With none, the cost is unknown. */
  pricedTurns: number;
  tokens: number;
  /** Turns whose host reported tokens. */
  countedTurns: number;
}

/** What one turn takes from the window, from `at` until the window has moved past it. */
export interface Charge extends Spending {
  turn: string;
  at: number;
}

export const NO_SPENDING: Spending = {
  turns: 0,
  slots: 0,
  wastedSlots: 0,
  costUsd: 0,
  pricedTurns: 0,
  tokens: 0,
  countedTurns: 0,
};

export function spendingOf({
  inputTokens,
  outputTokens,
  costUsd,
}: Usage): Omit<Spending, "turns" | "slots" | "wastedSlots"> {
  return {
    costUsd: costUsd ?? 0,
    pricedTurns: costUsd === null ? 0 : 1,
    tokens: (inputTokens ?? 0) + (outputTokens ?? 0),
    countedTurns: (inputTokens ?? outputTokens) === null ? 0 : 1,
  };
}

export function chargeOf(turn: Turn): Charge {
  return {
    turn: turn.id,
    at: turn.endedAt ?? turn.startedAt,
    turns: turn.free ? 0 : 1,
    slots: turn.slots,
    wastedSlots: turn.endedAt !== null && isFailure(turn.resultKind) ? turn.slots : 0,
    ...spendingOf(turn.usage),
  };
}

export function addSpending(total: Spending, part: Spending, sign: 1 | -1 = 1): Spending {
  const sum = { ...NO_SPENDING };
  for (const key of Object.keys(sum) as (keyof Spending)[]) sum[key] = total[key] + sign * part[key];
  return sum;
}

export function allowedSlots(quota: Quota): number {
  return Math.round((quota.compute * quota.windowHours * 60) / quota.slotMinutes);
}

export function windowMs(quota: Quota): number {
  return Math.round(quota.windowHours * HOUR);
}

export function slotsFor(durationMs: number, quota: Quota): number {
  return Math.max(1, Math.ceil(durationMs / (quota.slotMinutes * MINUTE)));
}

/** Sums of prices carry float noise: ten turns at $0.10 must reach a cap of $1. */
export function roundUsd(amount: number): number {
  return Math.round(amount * 1e6) / 1e6;
}

/** The limit that is used up, in words, or nothing. */
export function usedUp(quota: Quota, spent: Spending): string | undefined {
  const allowed = allowedSlots(quota);
  if (spent.slots >= allowed) return `${spent.slots} of ${allowed} slots`;
  if (quota.maxTurns !== null && spent.turns >= quota.maxTurns) return `${spent.turns} of ${quota.maxTurns} turns`;
  const cost = roundUsd(spent.costUsd);
  if (quota.maxCostUsd !== null && cost >= quota.maxCostUsd) return `$${cost} of $${quota.maxCostUsd}`;
  if (quota.maxTokens !== null && spent.tokens >= quota.maxTokens)
    return `${spent.tokens} of ${quota.maxTokens} tokens`;
  return undefined;
}

/** When enough charges will have left the window. Null if the limits admit no turn even in an empty one. */
export function nextEligibleAt(quota: Quota, charges: readonly Charge[]): number | null {
  let spent = charges.reduce((total, charge) => addSpending(total, charge), NO_SPENDING);
  for (const charge of charges.toSorted((a, b) => a.at - b.at)) {
    spent = addSpending(spent, charge, -1);
    if (!usedUp(quota, spent)) return charge.at + windowMs(quota);
  }
  return null;
}
