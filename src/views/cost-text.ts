import type { Cost } from "../kernel/spent.ts";
import { count } from "../kernel/text.ts";
import { dollars } from "./figures.ts";
import { columns, lines, moreRows } from "./layout.ts";

export interface CostReport {
  since: string | null;
  time_zone: string;
  totals: Cost;
  goals: ({ goal: string } & Cost)[];
  /** A null host is work by hand. */
  hosts: ({ host: string | null } & Cost)[];
  days: ({ day: string } & Cost)[];
  total_goals: number;
  total_days: number;
}

function partly(known: string | null, turnsLeftOut: number): string {
  if (known === null) return "unknown";
  return turnsLeftOut > 0 ? `${known} + ${count(turnsLeftOut, "turn")} unknown` : known;
}

export function costFacts(cost: Cost): Record<"Turns" | "Slots" | "Tokens" | "Cost" | "Wasted", string> {
  const { input_tokens: input, output_tokens: output, wasted_cost_usd: wastedUsd } = cost;
  const tokens = (input ?? output) === null ? null : ((input ?? 0) + (output ?? 0)).toLocaleString("en-US");
  const share = `${Math.round(cost.wasted_share * 100) || "under 1"}%`;
  const failed = count(cost.wasted_turns, "failed turn") + (wastedUsd === null ? "" : `, ${dollars(wastedUsd)}`);
  return {
    Turns: String(cost.turns),
    Slots: String(cost.slots),
    Tokens: partly(tokens, cost.uncounted_turns),
    Cost: partly(cost.cost_usd === null ? null : dollars(cost.cost_usd), cost.unpriced_turns),
    Wasted: cost.wasted_turns === 0 ? "none" : `${share} (${failed})`,
  };
}

export function costText({ since, time_zone, totals, goals, hosts, days, ...total }: CostReport): string {
  if (totals.turns === 0) return since === null ? "No turns yet." : `No turns since ${since}.`;
  const row = (name: string, cost: Cost): string[] => [name, ...Object.values(costFacts(cost))];
  const table = [
    ["", ...Object.keys(costFacts(totals))],
    row("All", totals),
    ...[[], ["By goal"], ...goals.map((each) => row(`  ${each.goal}`, each))],
    ...[[], ["By host"], ...hosts.map((each) => row(`  ${each.host ?? "by hand"}`, each))],
    ...[[], [`By day (${time_zone})`], ...days.map((each) => row(`  ${each.day}`, each))],
  ];
  const more = moreRows(goals.length + days.length, total.total_goals + total.total_days);
  return lines(since !== null && `Since ${since}`, columns(table), more);
}
