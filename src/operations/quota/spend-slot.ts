import { count } from "../../kernel/text.ts";
import { spendSlot } from "../../kernel/transitions/hand-leases.ts";
import type { QuotaJson } from "../../views/quota-json.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { id, number, optional } from "../fields.ts";
import { agentOf, findOwnGoal, findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentQuota } from "../present.ts";
import { commit } from "../write.ts";

const fields = {
  turn: optional(id("TURN", "The turn to end (default: your latest)")),
  slots: optional(
    number("N", "Charge this many, if that is more than the turn's duration", { min: 1, max: 1_000_000, whole: true }),
  ),
};

export interface Spent {
  turn: TurnJson;
  quota: QuotaJson;
}

export const quotaSpendSlot = defineOperation({
  summary: "End and charge a hand-driven turn. Calling it again charges nothing",
  who: "anyone",
  writes: true,
  fields,
  async run(context: Context, { turn, slots }: Parsed<typeof fields>): Promise<Spent> {
    const agent = agentOf(context);
    const goalId =
      turn === undefined ? (await findOwnGoal(context, () => true)).id : (await findRow(context, "turn", turn)).goalId;
    return commit(context, goalId, (state) => ({
      turn: turnJson(spendSlot(state, { agent, turn: turn ?? null }, slots ?? null)),
      ...presentQuota(state),
    }));
  },
  text: ({ turn, quota }: Spent): string =>
    `${turn.id} cost ${count(turn.slots, "slot")}. The window has used ${quota.spent_slots} of ${quota.allowed_slots}.`,
});
