import { DAY, HOUR, iso, MINUTE, SECOND } from "../../kernel/duration.ts";
import { type Cost, costOf, costsBy } from "../../kernel/spent.ts";
import type { Reader } from "../../store/reader.ts";
import { chargedBetween, QUARTER_MS, spentBy } from "../../store/spending.ts";
import { onLocalClock } from "../../views/figures.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineUnlisted } from "../operation.ts";
import { Remembered } from "./remembered.ts";

const STEPS_MS = [
  SECOND,
  5 * SECOND,
  15 * SECOND,
  MINUTE,
  5 * MINUTE,
  QUARTER_MS,
  HOUR,
  6 * HOUR,
  DAY,
  7 * DAY,
  28 * DAY,
  364 * DAY,
];
const [FEWEST_STEPS, MOST_STEPS] = [10, 48];

export interface CostPage {
  totals: Cost;
  /** A null host is by hand. */
  hosts: (Cost & { host: string | null })[];
  step_ms: number;
  /** From its first turn to its last, the empty ones too. `from` is on this machine's clock, as `pawl cost`'s days are. */
  steps: (Cost & { from: string })[];
}

/** As coarse as the steps allow, since each group is a row to read. */
function grainFor(first: number, last: number): number {
  if (last - first <= 16 * QUARTER_MS) return SECOND;
  const isOnTheHour = [first, last].every((at) => (onLocalClock(at) - at) % HOUR === 0);
  return isOnTheHour && last - first > 2 * MOST_STEPS * QUARTER_MS ? HOUR : QUARTER_MS;
}

async function costOver(reader: Reader, id: string): Promise<CostPage> {
  const spent = await spentBy(reader, [id], 0, grainFor(...(await chargedBetween(reader, id))));
  const times = spent.map(({ quarter }) => onLocalClock(quarter)).sort((a, b) => a - b);
  const [first = 0, last = 0] = [times[0], times.at(-1)];
  const step = STEPS_MS.find((ms) => (last - first) / ms < MOST_STEPS) ?? last - first;
  const byStep = new Map(costsBy(spent, ({ quarter }) => Math.floor(onLocalClock(quarter) / step)));
  const start = Math.floor(first / step);
  const length = spent.length === 0 ? 0 : Math.max(FEWEST_STEPS, Math.floor(last / step) - start + 1);
  return {
    totals: costOf(spent),
    hosts: costsBy(spent, ({ host }) => host).map(([host, cost]) => ({ host, ...cost })),
    step_ms: step,
    steps: Array.from({ length }, (_, i) => start + i).map((n) => ({
      from: iso(n * step).slice(0, 19),
      ...(byStep.get(n) ?? costOf([])),
    })),
  };
}

const costs = new Remembered<CostPage>();

export async function readCost(context: Context): Promise<CostPage> {
  const [goal, { store }] = [await findGoal(context), context];
  return costs.of(store, goal, () => store.read((reader) => costOver(reader, goal.id)));
}

export const costPage = defineUnlisted({}, readCost);
