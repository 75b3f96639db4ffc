import { refusal } from "../../kernel/errors.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { Translator } from "../../kernel/language.ts";
import { spelledOut } from "../../kernel/text.ts";
import { confirm, confirmable } from "../../kernel/transitions/drafts.ts";
import { confirmationLines } from "../../kernel/transitions/proposal-gate.ts";
import type { DraftJson } from "../../views/draft-json.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalChanged } from "../../views/goal-text.ts";
import { lines, quotation } from "../../views/layout.ts";
import type { Context } from "../context.ts";
import { number, optional } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { commit, look } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";
import { draftJson } from "./converse.ts";

const fields = {
  id: goalIdField,
  revision: optional(
    number("N", "Confirm only if this is the latest revision, and ask nothing", {
      min: 1,
      max: 1_000_000,
      whole: true,
    }),
  ),
};

export interface Confirmed {
  goal: GoalStateJson;
  /** Null for an agent's goal from flags, which has no plan. */
  draft: DraftJson | null;
  /** What was confirmed, as the owner's card had it. */
  terms: string;
}

function toConfirm(
  state: GoalState,
  t: Translator,
  wanted: number | undefined,
): Omit<Confirmed, "goal"> & { revision: number } {
  const draft = confirmable(state, wanted);
  const terms = t.known(spelledOut(confirmationLines(state, draft).join("\n")));
  return { revision: draft?.seq ?? state.goal.contract.revision, draft: draft && draftJson(state, draft), terms };
}

export const goalConfirm = defineOperation({
  summary: "Confirm a draft or an amendment: its steps become todos, and its commands may run",
  who: "owner",
  writes: true,
  stoppable: true,
  fields,
  positional: ["id"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<Confirmed> {
    const { t } = context;
    const { id } = await findGoal(context, input.id);
    const { revision, ...shown } = await look(context, id, (state) => toConfirm(state, t, input.revision));
    const question = lines(quotation(shown.terms), t`Confirm revision ${revision} of ${id}?`);
    if (input.revision === undefined && (await context.confirm?.(question)) === false)
      throw refusal("not_confirmed", "Nothing was confirmed.", `Change it with: pawl goal clarify ${id} TEXT`);
    return commit(context, id, (state) => {
      confirm(state, revision);
      return { ...presentGoal(state), ...shown };
    });
  },
  text: ({ goal, terms }: Confirmed, t: Translator): string =>
    goalChanged(lines(quotation(terms), `✓ ${t`Confirmed revision ${goal.revision}.`}`), goal, t),
});
