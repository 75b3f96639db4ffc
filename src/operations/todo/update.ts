import { SIZE } from "../../kernel/limits.ts";
import { leaseOf, updateByHand } from "../../kernel/transitions/hand-leases.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { findRow, holderOf } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";
import { todoIdField, turnField } from "./id-fields.ts";

const fields = { todo: todoIdField, note: text("TEXT", "What has been done so far", SIZE.note), turn: turnField };

export const todoUpdate = defineOperation({
  summary: "Write back progress on a todo that you hold, and renew its lease",
  who: "anyone",
  writes: true,
  fields,
  positional: ["todo"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ turn: TurnJson }> {
    const todo = await findRow(context, "todo", input.todo);
    const holder = await holderOf(context, todo, input.turn);
    return commit(context, todo.goalId, (state) => {
      const turn = leaseOf(state, todo.id, holder);
      updateByHand(state, turn, input.note);
      return { turn: turnJson(turn) };
    });
  },
  text: ({ turn }: { turn: TurnJson }): string => `Noted. The lease runs until ${turn.expires_at}.`,
});
