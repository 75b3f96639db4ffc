import { isoOrNull } from "../kernel/duration.ts";
import { allowedSlots, roundUsd } from "../kernel/quota.ts";
import type { QuotaWindow } from "../kernel/quota-window.ts";

/** A goal's quota, and what the current window has used of it. */
export interface QuotaJson {
  compute: number;
  window_hours: number;
  slot_minutes: number;
  allowed_slots: number;
  spent_slots: number;
  wasted_slots: number;
  turns: number;
  max_turns: number | null;
  /** Null when no host reported a cost. */
  cost_usd: number | null;
  max_cost_usd: number | null;
  /** Null when no host reported tokens. */
  tokens: number | null;
  max_tokens: number | null;
  state: "eligible" | "throttled" | "paused";
  next_eligible_at: string | null;
}

export function quotaJson({ quota, spent, usedUp, nextEligibleAt }: QuotaWindow): QuotaJson {
  return {
    compute: quota.compute,
    window_hours: quota.windowHours,
    slot_minutes: quota.slotMinutes,
    allowed_slots: allowedSlots(quota),
    spent_slots: spent.slots,
    wasted_slots: spent.wastedSlots,
    turns: spent.turns,
    max_turns: quota.maxTurns,
    cost_usd: spent.pricedTurns === 0 ? null : roundUsd(spent.costUsd),
    max_cost_usd: quota.maxCostUsd,
    tokens: spent.countedTurns === 0 ? null : spent.tokens,
    max_tokens: quota.maxTokens,
    state: quota.compute === 0 ? "paused" : usedUp === null ? "eligible" : "throttled",
    next_eligible_at: isoOrNull(nextEligibleAt),
  };
}
