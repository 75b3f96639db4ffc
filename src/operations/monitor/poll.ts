import type { Monitor } from "../../kernel/monitor.ts";
import { takeDuePolls } from "../../kernel/transitions/polls.ts";
import { lines } from "../../views/layout.ts";
import { type MonitorJson, monitorJson } from "../../views/monitor-json.ts";
import { monitorRows } from "../../views/monitor-text.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { isElsewhere, machineOf } from "../machine.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { write } from "../write.ts";
import { poll } from "./run-poll.ts";

const fields = { all_projects: toggle("Include the goals of every project") };

export const monitorPoll = defineOperation({
  summary: "Run the monitors that are due. A runner does this by itself",
  who: "anyone",
  writes: true,
  stoppable: true,
  fields,
  async run(context: Context, { all_projects }: Parsed<typeof fields>): Promise<{ monitors: MonitorJson[] }> {
    const goals = await context.store.read(async (reader) => {
      const inView = new Set((await goalsInView(context, reader, all_projects)).map(({ id }) => id));
      return (await reader.pollTimes()).filter(({ id, at }) => at <= reader.now && inView.has(id));
    });
    const polled: Monitor[] = [];
    for (const { id } of goals.filter((goal) => !isElsewhere(context, goal))) {
      const { goal, due } = await write(context, id, (state) => ({
        goal: state.goal,
        due: takeDuePolls(state, machineOf(context)),
      }));
      polled.push(...(await Promise.all(due.map((monitor) => poll(context, goal, monitor)))));
    }
    return { monitors: polled.map(monitorJson) };
  },
  text: ({ monitors }: { monitors: MonitorJson[] }): string => lines(monitorRows(monitors)) || "No monitor is due.",
});
