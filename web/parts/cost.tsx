import type { ComponentChildren, VNode } from "preact";
import type { Cost } from "../../src/kernel/spent.ts";
import type { QuotaJson } from "../../src/views/quota-json.ts";
import { dollars, number, percent, tokens } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Figures } from "./basics.tsx";

export function Stat({ name, value, children }: { name: string; value: string; children?: ComponentChildren }): VNode {
  return (
    <div class="stat">
      <dt>{name}</dt>
      <dd>
        <strong>{value}</strong>
        <span class="note">{children}</span>
      </dd>
    </div>
  );
}

/** A sum that leaves turns out is only a floor. */
export function costWords({ turns, cost_usd, unpriced_turns }: Cost): string {
  if (turns === 0) return dollars(0);
  return dollars(cost_usd) + (cost_usd !== null && unpriced_turns > 0 ? "+" : "");
}

export function CostStats({ cost }: { cost: Cost }): VNode {
  return (
    <dl class="stats">
      <Stat name={t`Cost`} value={costWords(cost)}>
        {cost.unpriced_turns > 0
          ? t`${t.count(cost.unpriced_turns, "turn")} reported no cost`
          : t.count(cost.turns, "turn")}
      </Stat>
      <Stat name={t`Wasted`} value={percent(cost.wasted_share)}>
        {t`${number(cost.wasted_slots)} of ${number(cost.slots)} slots went to failed turns`}
      </Stat>
      <Stat name={t`Tokens`} value={tokens(cost.input_tokens, cost.output_tokens)}>
        {cost.input_tokens !== null && t`${tokens(cost.input_tokens)} in, ${tokens(cost.output_tokens)} out`}
      </Stat>
    </dl>
  );
}

export function CostTable({ name, rows }: { name: string; rows: [label: string, cost: Cost][] }): VNode {
  const figures = rows.map(([label, cost]) => [
    label,
    number(cost.turns),
    number(cost.slots),
    tokens(cost.input_tokens, cost.output_tokens),
    costWords(cost),
    percent(cost.wasted_share),
  ]);
  return <Figures label={name} heads={[name, t`Turns`, t`Slots`, t`Tokens`, t`Cost`, t`Wasted`]} rows={figures} />;
}

interface Limit {
  share: number;
  words: string;
}

/** Each limit that the goal has in its window, the nearest to being used up first. */
export function limitsOf(quota: QuotaJson): Limit[] {
  const { spent_slots, allowed_slots, turns, max_turns, cost_usd, max_cost_usd, max_tokens } = quota;
  const limit = (used: number | null, most: number | null, words: string): Limit[] =>
    most === null || most === 0 ? [] : [{ share: Math.min(1, (used ?? 0) / most), words }];
  return [
    limit(turns, max_turns, t`${number(turns)}/${number(max_turns ?? 0)} turns`),
    limit(spent_slots, allowed_slots, t`${number(spent_slots)}/${number(allowed_slots)} slots`),
    limit(cost_usd, max_cost_usd, `${dollars(cost_usd ?? 0)}/${dollars(max_cost_usd)}`),
    limit(quota.tokens, max_tokens, t`${tokens(quota.tokens ?? 0)}/${tokens(max_tokens)} tokens`),
  ]
    .flat()
    .sort((a, b) => b.share - a.share);
}

export function LimitBar({ limit: { share, words } }: { limit: Limit }): VNode {
  return (
    <span class="gauge">
      <span class="bar meter" aria-hidden="true">
        <i class={share < 1 ? "plain" : "warn"} style={{ width: `${100 * share}%` }} />
      </span>
      {words}
    </span>
  );
}
