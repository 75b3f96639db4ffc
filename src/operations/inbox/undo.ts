import type { Translator } from "../../kernel/language.ts";
import { undoGate } from "../../kernel/transitions/undo.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { findRow } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { commit, look } from "../write.ts";
import { gateField } from "./fields.ts";

export interface Undone {
  gate: GateJson;
  /** Work may rest on an earlier answer, so a different one will add a todo to change it. */
  used: boolean;
  /** Its answer was a standing one, and stands no longer. */
  revoked: boolean;
}

export const inboxUndo = defineOperation({
  summary: "Take an answer back, and open its gate again",
  who: "owner",
  writes: true,
  fields: { gate: gateField },
  positional: ["gate"],
  async run(context: Context, input: { gate: string }): Promise<Undone> {
    const { id, goalId, cause } = await findRow(context, "gate", input.gate);
    const undone = await commit(context, goalId, (state) => {
      const revoked = state.gate(id).standing;
      const gate = undoGate(state, id);
      return { gate: gateJson(gate, context.t), used: (gate.undone?.used.length ?? 0) > 0, revoked };
    });
    if (cause !== "capability") return undone;
    await (await import("../capability/consult.ts")).passOnAnswer(context, goalId);
    // Its capability may have found it too late, and withdrawn it.
    return { ...undone, gate: await look(context, goalId, (state) => gateJson(state.gate(id), context.t)) };
  },
  text: ({ gate, used, revoked }: Undone, t: Translator): string =>
    gate.status === "withdrawn"
      ? t`It is too late to undo ${gate.id}, so it is withdrawn: ${line(gate.title)}`
      : lines(
          t`${gate.id} is open again: ${line(gate.title)}`,
          revoked && t`No answer stands any longer for: ${line(gate.title)}`,
          used && t`Work has used the old answer, so a different one will add a todo to change it.`,
          t`Answer: pawl inbox answer ${gate.id} ANSWER`,
        ),
});
