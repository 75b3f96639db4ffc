import { iso, isoOrNull } from "../../kernel/duration.ts";
import { costOf, costsBy, type Spent } from "../../kernel/spent.ts";
import { spentBy } from "../../store/spending.ts";
import { type CostReport, costText } from "../../views/cost-text.ts";
import { onLocalClock } from "../../views/figures.ts";
import type { Context } from "../context.ts";
import { duration, optional, toggle } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

const fields = {
  since: optional(duration("Count only this much of the past (default: all of it)")),
  all_projects: toggle("Count the goals of every project"),
  ...paging,
};

function localDay({ quarter }: Spent): string {
  return iso(onLocalClock(quarter)).slice(0, 10);
}

export const cost = defineOperation({
  summary: "Show what turns have cost, by goal, host and day, and how much was wasted",
  who: "anyone",
  writes: false,
  fields,
  example: "pawl cost --since 7d --all-projects",
  run: (context: Context, input: Parsed<typeof fields>): Promise<CostReport> =>
    context.store.read(async (reader) => {
      const since = input.since === undefined ? null : reader.now - input.since;
      const ids = (await goalsInView(context, reader, input.all_projects)).map(({ id }) => id);
      const spent = await spentBy(reader, ids, since ?? 0);
      const goals = costsBy(spent, ({ goal }) => goal);
      const days = costsBy(spent, localDay).sort(([a], [b]) => (a < b ? 1 : -1));
      return {
        since: isoOrNull(since),
        time_zone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? "local time",
        totals: costOf(spent),
        goals: goals.slice(0, pageSize(input)).map(([goal, sum]) => ({ goal, ...sum })),
        hosts: costsBy(spent, ({ host }) => host).map(([host, sum]) => ({ host, ...sum })),
        days: days.slice(0, pageSize(input)).map(([day, sum]) => ({ day, ...sum })),
        total_goals: goals.length,
        total_days: days.length,
      };
    }),
  text: costText,
});
