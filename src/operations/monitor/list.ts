import { isLive } from "../../kernel/monitor.ts";
import { lines, moreRows } from "../../views/layout.ts";
import { type MonitorJson, monitorJson } from "../../views/monitor-json.ts";
import { monitorRows } from "../../views/monitor-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

export interface MonitorList {
  monitors: MonitorJson[];
  total: number;
}

export const monitorList = defineOperation({
  summary: "List a goal's monitors, the live ones first",
  who: "anyone",
  writes: false,
  fields: paging,
  async run(context: Context, input: Parsed<typeof paging>): Promise<MonitorList> {
    const goal = await findGoal(context);
    return context.store.read(async (reader) => {
      const live = await reader.rows("monitor", goal.liveMonitors);
      const ended = (await reader.monitors(goal.id, pageSize(input))).filter((monitor) => !isLive(monitor));
      return { monitors: [...live, ...ended].slice(0, pageSize(input)).map(monitorJson), total: goal.seq.monitor };
    });
  },
  text: ({ monitors, total }: MonitorList): string =>
    lines(monitorRows(monitors), moreRows(monitors.length, total)) || "No monitors. See: pawl monitor add --help",
});
