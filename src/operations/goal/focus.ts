import { badInput } from "../../kernel/errors.ts";
import { focus } from "../../kernel/transitions/goals.ts";
import { unfocus } from "../../kernel/transitions/settle.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";

const fields = { id: goalIdField, clear: toggle("End the focus, so that all goals share the turns again") };

export interface Focused {
  /** The goal that has the focus now. */
  focus: string | null;
}

export const goalFocus = defineOperation({
  summary: "Give all turns to one goal. Those of every project wait until it is finished",
  who: "owner",
  writes: true,
  fields,
  positional: ["id"],
  async run(context: Context, { id, clear }: Parsed<typeof fields>): Promise<Focused> {
    if (clear && id !== undefined) throw badInput("bad_usage", "--clear takes no goal.", "Give one or the other.");
    const goalId = clear
      ? (await context.store.read((reader) => reader.shared())).focus
      : (await findGoal(context, id)).id;
    if (!goalId) return { focus: null };
    return commit(context, goalId, (state) => {
      (clear ? unfocus : focus)(state);
      return { focus: state.shared().focus ?? null };
    });
  },
  text: ({ focus }: Focused): string =>
    focus === null
      ? "No goal has the focus."
      : `All other goals wait until ${focus} is finished. To end that: pawl goal focus --clear`,
});
