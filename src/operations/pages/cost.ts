import { DAY, HOUR, iso, MINUTE } from "../../kernel/duration.ts";
import { type Cost, costOf, costsBy } from "../../kernel/spent.ts";
import { spentBy } from "../../store/spending.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { definePage } from "./page.ts";

const STEPS_MS = [15 * MINUTE, HOUR, 6 * HOUR, DAY, 7 * DAY, 28 * DAY, 364 * DAY];
const [FEWEST_STEPS, MOST_STEPS] = [16, 48];

export interface CostPage {
  totals: Cost;
  /** A null host is by hand. */
  hosts: (Cost & { host: string | null })[];
  step_ms: number;
  /** From its first turn to its last, the empty ones too. `from` is on this machine's clock, as `pawl cost`'s days are. */
  steps: (Cost & { from: string })[];
}

export async function readCost(context: Context): Promise<CostPage> {
  const { id } = await findGoal(context);
  const spent = await context.store.read((reader) => spentBy(reader, [id]));
  const local = (at: number): number => at - new Date(at).getTimezoneOffset() * MINUTE;
  const times = spent.map(({ quarter }) => local(quarter)).sort((a, b) => a - b);
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const step = STEPS_MS.find((ms) => (last - first) / ms < MOST_STEPS) ?? last - first;
  const costs = new Map(costsBy(spent, ({ quarter }) => Math.floor(local(quarter) / step)));
  const end = Math.floor(last / step);
  const length = spent.length === 0 ? 0 : Math.max(FEWEST_STEPS, end - Math.floor(first / step) + 1);
  return {
    totals: costOf(spent),
    hosts: costsBy(spent, ({ host }) => host).map(([host, cost]) => ({ host, ...cost })),
    step_ms: step,
    steps: Array.from({ length }, (_, i) => end - length + 1 + i).map((n) => ({
      from: iso(n * step).slice(0, 16),
      ...(costs.get(n) ?? costOf([])),
    })),
  };
}

export const costPage = definePage({}, readCost);
