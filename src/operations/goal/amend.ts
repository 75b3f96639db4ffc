import { newContract } from "../../kernel/contract.ts";
import { badInput, refusal } from "../../kernel/errors.ts";
import { isUnconfirmed } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { changesOf } from "../../kernel/spec/terms.ts";
import { recordDraft } from "../../kernel/transitions/drafts.ts";
import { type Drafted, draftedText } from "../../views/draft-json.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { drafterFields } from "../runner-fields.ts";
import { look, write } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";
import { converse } from "./converse.ts";
import { needsClarifying, revise } from "./draft.ts";
import { specOf } from "./export.ts";
import { fileField, proposedIn } from "./from-file.ts";

const fields = {
  id: goalIdField,
  text: optional(text("TEXT", "What is to change, in words", SIZE.note)),
  file: fileField,
  ...drafterFields,
};

export const goalAmend = defineOperation({
  summary: "Propose a change to a goal's contract and plan, by words or by file, for you to confirm",
  who: "owner",
  writes: true,
  stoppable: true,
  fields,
  positional: ["id", "text"],
  example: 'pawl goal amend queues "Add Pulsar, and drop the cost comparison"',
  async run(context: Context, input: Parsed<typeof fields>): Promise<Drafted> {
    if ((input.text === undefined) === (input.file === undefined))
      throw badInput(
        "bad_usage",
        "An amendment needs the goal's id, and then words or a file.",
        "Give pawl goal amend ID TEXT, or pawl goal amend ID --file FILE.",
      );
    const goal = await findGoal(context, input.id);
    if (input.file === undefined) return revise(context, goal, input.text, input);
    // A file says all there is to say, so a key that it lacks is taken out. Only setup may have been a guess.
    const { contract, steps } = await look(context, goal.id, specOf);
    const base = { ...newContract("", contract.setup), criteria: contract.criteria };
    const { proposed } = await proposedIn(context, input.file, { contract: base, steps });
    await write(context, goal.id, (state) => {
      if (changesOf(recordDraft(state, proposed))?.length === 0 && !isUnconfirmed(goal))
        throw refusal("no_change", `The file says what the goal ${goal.id} says already.`, "Change it and try again.");
    });
    return converse(context, goal.id, input);
  },
  text: draftedText,
  isNotNow: needsClarifying,
});
