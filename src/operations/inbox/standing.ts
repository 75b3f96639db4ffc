import type { Translator } from "../../kernel/language.ts";
import { setStanding } from "../../kernel/transitions/answers.ts";
import { standingGates } from "../../store/gates.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { decisionLines } from "../../views/inbox-text.ts";
import { lines, moreRows } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { id } from "../fields.ts";
import { findRow, goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";
import { commit } from "../write.ts";
import { type Log, latestFirst } from "./log.ts";

export const inboxStanding = defineOperation({
  summary: "List your standing answers",
  who: "anyone",
  writes: false,
  fields: paging,
  run: (context: Context, input: Parsed<typeof paging>): Promise<Log> =>
    context.store.read(async (reader) => {
      const projects = new Set((await goalsInView(context, reader, true)).map(({ project }) => project));
      const goals = new Set(
        (await reader.goalNames(null)).flatMap(({ id, project }) => (projects.has(project) ? id : [])),
      );
      const gates = (await standingGates(reader)).filter(({ goalId }) => goals.has(goalId)).sort(latestFirst);

      return { gates: gates.slice(0, pageSize(input)).map((gate) => gateJson(gate, context.t)), total: gates.length };
    }),
  text: ({ gates, total }: Log, t: Translator): string =>
    total === 0
      ? t`No standing answers. Make one with: pawl inbox answer GATE ANSWER --always`
      : lines(decisionLines(gates, t), moreRows(gates.length, total, t), t`End one with: pawl inbox revoke GATE`),
});

export const inboxRevoke = defineOperation({
  summary: "End a standing answer. What it has decided stays decided",
  who: "owner",
  writes: true,
  fields: { gate: id("GATE", "The gate's id, from pawl inbox standing") },
  positional: ["gate"],
  async run(context: Context, input: { gate: string }): Promise<{ gate: GateJson }> {
    const found = await findRow(context, "gate", input.gate);
    return commit(context, found.goalId, (state) => {
      const gate = state.gate(found.id);
      setStanding(state, gate, false);
      return { gate: gateJson(gate, context.t) };
    });
  },
  text: ({ gate }: { gate: GateJson }, t: Translator): string =>
    t`No answer stands any longer for: ${line(gate.title)}`,
});
