import type { Gate } from "../../kernel/gate.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { gateRows } from "../../views/inbox-text.ts";
import { lines, moreRows } from "../../views/layout.ts";
import type { Context } from "../context.ts";
import { pageSize, paging } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";

export interface Log {
  gates: GateJson[];
  total: number;
}

export const inboxLog = defineOperation({
  summary: "List the gates that were decided, defaults included",
  who: "anyone",
  writes: false,
  fields: paging,
  run(context: Context, input: Parsed<typeof paging>): Promise<Log> {
    return context.store.read(async (reader) => {
      let [gates, total]: [Gate[], number] = [[], 0];
      for (const { id } of await goalsInView(context, reader, true)) {
        const goal = await reader.goal(id);
        total += goal ? goal.seq.gate - goal.tally.openGates : 0;
        gates = gates.concat(await reader.decidedGates(id, ["answered", "defaulted", "withdrawn"], pageSize(input)));
      }
      gates.sort((a, b) => (b.decidedAt ?? 0) - (a.decidedAt ?? 0));
      return { gates: gates.slice(0, pageSize(input)).map(gateJson), total };
    });
  },
  text: ({ gates, total }: Log): string =>
    lines(gateRows(gates), moreRows(gates.length, total)) || "Nothing has been decided yet.",
});
