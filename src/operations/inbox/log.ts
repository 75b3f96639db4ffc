import type { Gate, GateStatus } from "../../kernel/gate.ts";
import type { Translator } from "../../kernel/language.ts";
import { decidedGates } from "../../store/gates.ts";
import type { Reader } from "../../store/reader.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { decisionLines } from "../../views/inbox-text.ts";
import { lines, moreRows } from "../../views/layout.ts";
import type { Context } from "../context.ts";
import { goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

const DECIDED: GateStatus[] = ["answered", "defaulted", "withdrawn"];

export interface Log {
  gates: GateJson[];
  total: number;
}

export function latestFirst(a: Gate, b: Gate): number {
  return (b.decidedAt ?? 0) - (a.decidedAt ?? 0);
}

/** The answers that were given for the owner after `since`, the latest first. */
export async function decidedUnasked(reader: Reader, goals: readonly string[], since: number): Promise<Gate[]> {
  let gates: Gate[] = [];
  for (const goal of goals) gates = gates.concat(await decidedGates(reader, { goal, since, isUnasked: true }));
  return gates.sort(latestFirst);
}

export const inboxLog = defineOperation({
  summary: "List what was decided, and why where it was not by you",
  who: "anyone",
  writes: false,
  fields: paging,
  run(context: Context, input: Parsed<typeof paging>): Promise<Log> {
    return context.store.read(async (reader) => {
      let [gates, total]: [Gate[], number] = [[], 0];
      for (const { id } of await goalsInView(context, reader, true)) {
        const goal = await reader.goal(id);
        total += goal ? goal.seq.gate - goal.tally.openGates : 0;
        gates = gates.concat(await decidedGates(reader, { goal: id, statuses: DECIDED }, pageSize(input)));
      }
      gates.sort(latestFirst);
      return { gates: gates.slice(0, pageSize(input)).map((gate) => gateJson(gate, context.t)), total };
    });
  },
  text: ({ gates, total }: Log, t: Translator): string =>
    total === 0
      ? t`Nothing has been decided yet.`
      : lines(decisionLines(gates, t), moreRows(gates.length, total, t), t`Take one back with: pawl inbox undo GATE`),
});
