import { roundUsd } from "./quota.ts";
import { addUsage, NO_USAGE, type Usage } from "./turn.ts";

/** The turns of one goal and host in one quarter of an hour: those that failed, or the others. */
export interface Spent extends Usage {
  goal: string;
  /** Null is by hand. */
  host: string | null;
  quarter: number;
  failed: boolean;
  turns: number;
  slots: number;
  pricedTurns: number;
  countedTurns: number;
}

/** A sum of turns. Null is unknown: none of them reported that figure. */
export interface Cost {
  turns: number;
  slots: number;
  input_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
  /** The turns that the tokens leave out, and those that the cost does. */
  uncounted_turns: number;
  unpriced_turns: number;
  wasted_turns: number;
  wasted_slots: number;
  wasted_cost_usd: number | null;
  /** Of the slots, from 0 to 1. */
  wasted_share: number;
}

export function costOf(spent: readonly Spent[]): Cost {
  const sum = (rows: readonly Spent[], key: "turns" | "slots" | "pricedTurns" | "countedTurns"): number =>
    rows.reduce((total, row) => total + row[key], 0);
  const rounded = ({ costUsd }: Usage): number | null => (costUsd === null ? null : roundUsd(costUsd));
  const failed = spent.filter((row) => row.failed);
  const [usage, turns, slots] = [spent.reduce(addUsage, NO_USAGE), sum(spent, "turns"), sum(spent, "slots")];
  return {
    turns,
    slots,
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cost_usd: rounded(usage),
    uncounted_turns: turns - sum(spent, "countedTurns"),
    unpriced_turns: turns - sum(spent, "pricedTurns"),
    wasted_turns: sum(failed, "turns"),
    wasted_slots: sum(failed, "slots"),
    wasted_cost_usd: failed.length === 0 && usage.costUsd !== null ? 0 : rounded(failed.reduce(addUsage, NO_USAGE)),
    wasted_share: slots === 0 ? 0 : sum(failed, "slots") / slots,
  };
}

/** The dearest first. */
export function costsBy<Key>(spent: readonly Spent[], keyOf: (row: Spent) => Key): [Key, Cost][] {
  const groups = new Map<Key, Spent[]>();
  for (const row of spent) {
    const key = keyOf(row);
    if (!groups.get(key)?.push(row)) groups.set(key, [row]);
  }
  return Array.from(groups, ([key, rows]): [Key, Cost] => [key, costOf(rows)]).sort(
    ([one, a], [other, b]) =>
      (b.cost_usd ?? -1) - (a.cost_usd ?? -1) || b.slots - a.slots || (String(one) < String(other) ? -1 : 1),
  );
}
