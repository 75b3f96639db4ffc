import { SIZE } from "../../kernel/limits.ts";
import { answerGate } from "../../kernel/transitions/answers.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalChanged } from "../../views/goal-text.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { id, text } from "../fields.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { commit } from "../write.ts";

const fields = {
  gate: id("GATE", "The gate's id, from pawl inbox"),
  value: text("ANSWER", "An option, its number, or your own words", SIZE.note),
};

export interface Answered {
  gate: GateJson;
  goal: GoalStateJson;
}

export const inboxAnswer = defineOperation({
  summary: "Answer a gate, or overrule the default that it took",
  who: "owner",
  writes: true,
  fields,
  positional: ["gate", "value"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<Answered> {
    const { id, goalId } = await findRow(context, "gate", input.gate);
    return commit(context, goalId, (state) => ({
      gate: gateJson(answerGate(state, id, input.value)),
      ...presentGoal(state),
    }));
  },
  text: ({ gate, goal }: Answered): string => goalChanged(`Answered ${gate.id}: ${line(gate.answer ?? "")}`, goal),
});
