import { DAY } from "../../kernel/duration.ts";
import type { Translator } from "../../kernel/language.ts";
import { snoozeGate } from "../../kernel/transitions/answers.ts";
import { localTime } from "../../views/figures.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import type { Context } from "../context.ts";
import { duration, optional } from "../fields.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";
import { gateField } from "./fields.ts";

const fields = { gate: gateField, for: optional(duration("How long (default 1d)")) };

export const inboxSnooze = defineOperation({
  summary: "Keep a gate out of batches for a while. Its work still waits",
  who: "owner",
  writes: true,
  fields,
  positional: ["gate"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ gate: GateJson }> {
    const { id, goalId } = await findRow(context, "gate", input.gate);
    return commit(context, goalId, (state) => ({ gate: gateJson(snoozeGate(state, id, input.for ?? DAY), context.t) }));
  },
  text: ({ gate }: { gate: GateJson }, t: Translator): string =>
    t`Snoozed ${gate.id} until ${localTime(gate.snoozed_until ?? gate.opened_at)}. You can answer it at any time.`,
});
