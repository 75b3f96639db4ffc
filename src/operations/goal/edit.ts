import type { Contract } from "../../kernel/contract.ts";
import { badInput } from "../../kernel/errors.ts";
import type { Goal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { amend } from "../../kernel/transitions/amend.ts";
import { setQuota } from "../../kernel/transitions/goals.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalText } from "../../views/goal-text.ts";
import type { Context } from "../context.ts";
import { given, optional, text } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { limitFields, quotaChanges } from "../quota/fields.ts";
import { commit, write } from "../write.ts";
import type { NewGoal } from "./add.ts";
import { contractChanges, contractFields, goalIdField } from "./contract-fields.ts";

const fields = {
  id: goalIdField,
  objective: optional(text("TEXT", "New words for it", SIZE.objective)),
  ...contractFields,
  ...limitFields,
};

/** For a command that is given again, and goes on with the goal that it made. */
export function applyFlags(context: Context, id: string, input: NewGoal): Promise<Goal> {
  return write(context, id, (state) => {
    setQuota(state, quotaChanges(input));
    amend(state, contractChanges(input, state.goal.contract));
    return state.goal;
  });
}

export function editOf(input: Omit<Parsed<typeof fields>, "id">, old: Contract): Partial<Contract> {
  return { ...contractChanges(input, old), ...given({ objective: input.objective }) };
}

export const goalEdit = defineOperation({
  summary: "Change a goal's contract. A repeated flag replaces its whole list, and none empties it",
  who: "owner",
  writes: true,
  fields,
  positional: ["id"],
  example: 'pawl goal edit api --check "npm test" --check "npm run lint" --scope none',
  async run(context: Context, { id, ...input }: Parsed<typeof fields>): Promise<{ goal: GoalStateJson }> {
    if (Object.keys(given(input)).length === 0)
      throw badInput("missing_value", "No change is named.", "See: pawl goal edit --help");
    return commit(context, (await findGoal(context, id)).id, (state) => {
      setQuota(state, quotaChanges(input));
      amend(state, editOf(input, state.goal.contract));
      return presentGoal(state);
    });
  },
  text: ({ goal }: { goal: GoalStateJson }): string => goalText(goal),
});
