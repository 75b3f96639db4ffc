import { formatDuration } from "../../kernel/duration.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { addMonitor } from "../../kernel/transitions/monitors.ts";
import { lines } from "../../views/layout.ts";
import { type MonitorJson, monitorJson } from "../../views/monitor-json.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { choice, command, duration, id, optional, repeated, text } from "../fields.ts";
import { findGoal, findRow, requireTodos } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";

const fields = {
  title: text("TITLE", "What is waited for", SIZE.title),
  command: command("A read-only command, run in the project. An agent's needs the owner's approval"),
  every: duration("How often it is polled"),
  until: optional(choice("Wait for exit 0, or for its output to change (default change)", ["success", "change"])),
  blocks: repeated(id("TODO", "A todo that waits for it")),
  timeout: optional(duration("How long one poll may take (default 1m)")),
  expires: optional(duration("How long it waits before it asks you whether to go on (default 7d)")),
};

export const monitorAdd = defineOperation({
  summary: "Wait for CI, a review or a long job by polling a command, at no model cost",
  who: "anyone",
  writes: true,
  fields,
  positional: ["title"],
  example: 'pawl monitor add "CI is green" --command "gh pr checks 12" --every 5m --until success --blocks TODO',
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ monitor: MonitorJson }> {
    const blocks = [...new Set(input.blocks)];
    const named = blocks[0] === undefined ? undefined : (await findRow(context, "todo", blocks[0])).goalId;
    const { id } = await findGoal(context, named);
    await requireTodos(context, id, blocks);
    const wanted = {
      ...{ title: input.title, command: input.command, everyMs: input.every, until: input.until ?? "change", blocks },
      ...{ timeoutMs: input.timeout ?? PATIENCE.pollMs, lifeMs: input.expires ?? PATIENCE.monitorMs },
    };
    return commit(context, id, (state) => ({ monitor: monitorJson(addMonitor(state, wanted)) }));
  },
  text: ({ monitor }: { monitor: MonitorJson }): string =>
    lines(
      `Added ${monitor.id}: ${line(monitor.title)}`,
      monitor.status === "asking"
        ? "Its command waits for the owner: pawl inbox"
        : `A runner polls it every ${formatDuration(monitor.every_ms)}. Without one: pawl monitor poll`,
    ),
});
