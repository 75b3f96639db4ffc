import { removeMonitor } from "../../kernel/transitions/monitors.ts";
import { type MonitorJson, monitorJson } from "../../views/monitor-json.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { id } from "../fields.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";

const fields = { monitor: id("MONITOR", "The monitor's id, from pawl monitor list") };

export const monitorRemove = defineOperation({
  summary: "Stop a monitor, and let the todos that wait for it go on",
  who: "owner",
  writes: true,
  fields,
  positional: ["monitor"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ monitor: MonitorJson }> {
    const found = await findRow(context, "monitor", input.monitor);
    return commit(context, found.goalId, (state) => {
      const [monitor = found] = state.rows("monitor", [found.id]);
      removeMonitor(state, monitor);
      return { monitor: monitorJson(monitor) };
    });
  },
  text: ({ monitor }: { monitor: MonitorJson }): string =>
    `${monitor.status === "removed" ? "Removed" : "It has already fired:"} ${monitor.id}: ${line(monitor.title)}`,
});
