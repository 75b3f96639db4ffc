import { QUOTA_RANGE, type Quota } from "../../kernel/quota.ts";
import { given, number, optional, orNone } from "../fields.ts";
import type { Parsed } from "../operation.ts";

export const limitFields = {
  compute: optional(
    number("N", "The share of the window that the goal may use; 0 pauses it (default 1)", QUOTA_RANGE.compute),
  ),
  max_turns: optional(
    orNone(number("N", "Turns in one window (default 100)", { min: 1, max: 1_000_000, whole: true })),
  ),
  max_cost: optional(
    orNone(number("USD", "Cost in one window, for a host that reports it", { min: 0.0001, max: 1_000_000 })),
  ),
  max_tokens: optional(orNone(number("N", "Tokens in one window, in and out", { min: 1, max: 1e12, whole: true }))),
};

export const quotaFields = {
  ...limitFields,
  window_hours: optional(number("N", "The length of the sliding window (default 24)", QUOTA_RANGE.windowHours)),
  slot_minutes: optional(number("N", "The length of a slot (default 1)", QUOTA_RANGE.slotMinutes)),
};

export function quotaChanges(input: Parsed<typeof quotaFields>): Partial<Quota> {
  const { compute, max_turns, max_cost, max_tokens, window_hours, slot_minutes } = input;
  return given({
    compute,
    maxTurns: max_turns,
    maxCostUsd: max_cost,
    maxTokens: max_tokens,
    windowHours: window_hours,
    slotMinutes: slot_minutes,
  });
}
