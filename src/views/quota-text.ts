import { dollars } from "./figures.ts";
import { facts, lines } from "./layout.ts";
import type { QuotaJson } from "./quota-json.ts";

export function quotaFacts(quota: QuotaJson): Record<string, string> {
  const wasted = quota.wasted_slots > 0 ? ` (${quota.wasted_slots} wasted)` : "";
  const cost = quota.cost_usd === null ? (quota.turns === 0 ? "none" : "unknown") : dollars(quota.cost_usd);
  return {
    Quota: `${quota.state}${quota.next_eligible_at ? ` until ${quota.next_eligible_at}` : ""}`,
    Window: `${quota.window_hours}h, compute ${quota.compute}, ${quota.slot_minutes} min a slot`,
    Slots: `${quota.spent_slots} of ${quota.allowed_slots}${wasted}`,
    Turns: `${quota.turns}${quota.max_turns === null ? ", no cap" : ` of ${quota.max_turns}`}`,
    Cost: `${cost}${quota.max_cost_usd === null ? ", no cap" : ` of ${dollars(quota.max_cost_usd)}`}`,
    Tokens: `${quota.tokens ?? (quota.turns === 0 ? "none" : "unknown")}${quota.max_tokens === null ? ", no cap" : ` of ${quota.max_tokens}`}`,
  };
}

export function quotaText({ quota }: { quota: QuotaJson }): string {
  return lines(facts(quotaFacts(quota)));
}
