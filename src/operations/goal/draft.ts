import { badInput, refusal } from "../../kernel/errors.ts";
import { type Goal, isUnconfirmed } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { SIZE } from "../../kernel/limits.ts";
import { hear, openDraft } from "../../kernel/transitions/drafts.ts";
import { type Drafted, draftedText } from "../../views/draft-json.ts";
import { chooseDrafter } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { id, optional, text } from "../fields.ts";
import { findGoal, goalsOfProject } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { limitFields } from "../quota/fields.ts";
import { type DrafterInput, drafterFields } from "../runner-fields.ts";
import { withViews, write } from "../write.ts";
import { maker, type NewGoal, newGoalFields } from "./add.ts";
import { converse, redraftIfDue } from "./converse.ts";
import { applyFlags } from "./edit.ts";
import { redraft } from "./redraft.ts";

const draftFields = {
  words: text("WORDS", "What you want, as you would say it", SIZE.objective),
  id: newGoalFields.id,
  ...drafterFields,
  ...limitFields,
};

const clarifyFields = {
  id: id("ID", "The goal"),
  text: optional(text("TEXT", "What you add or correct. Without it, the model is asked again", SIZE.note)),
  ...drafterFields,
};

export const needsClarifying = ({ errors }: Drafted): boolean => errors.length > 0;

/** The unconfirmed goal that these very words began, so that saying them again goes on with it. */
function begunBy(context: Context, { id, objective }: NewGoal): Promise<Goal | undefined> {
  return context.store.read(async (reader) => {
    const names = await goalsOfProject(context, reader);
    for (const name of names.filter((name) => isUnconfirmed(name) && (id ?? context.goal ?? name.id) === name.id)) {
      const goal = await reader.goal(name.id);
      if (goal?.firstWords === objective) return goal;
    }
    return undefined;
  });
}

export async function draftGoal(context: Context, wanted: NewGoal, input: DrafterInput): Promise<Drafted> {
  const begun = await begunBy(context, wanted);
  if (begun) {
    await applyFlags(context, begun.id, wanted);
    await redraftIfDue(context, begun.id, input);
    return converse(context, begun.id, input);
  }
  const drafter = await chooseDrafter(context, input, undefined);
  const open = (state: GoalState): string => openDraft(state, drafter.host.hasTools ? drafter.choice : null);
  const id = await withViews(context, await context.store.create(await maker(context, wanted), context.caller, open));
  await redraft(context, id, drafter);
  return converse(context, id, input);
}

/** Keeps the owner's words, and has the next revision made from them. */
export async function revise(
  context: Context,
  goal: Goal,
  words: string | undefined,
  input: DrafterInput,
): Promise<Drafted> {
  if (words !== undefined) await write(context, goal.id, (state) => hear(state, words));
  await redraft(context, goal.id, await chooseDrafter(context, input, goal));
  return converse(context, goal.id, input);
}

export const goalDraft = defineOperation({
  summary: "Have a model turn your words into a contract and a plan, for you to confirm",
  who: "owner",
  writes: true,
  stoppable: true,
  fields: draftFields,
  positional: ["words"],
  example: 'pawl goal draft "Compare three queues for our event log, and recommend one" --id queues',
  run: (context: Context, { words, ...input }: Parsed<typeof draftFields>): Promise<Drafted> =>
    draftGoal(context, { ...input, objective: words }, input),
  text: draftedText,
  isNotNow: needsClarifying,
});

export const goalClarify = defineOperation({
  summary: "Say more about a draft, which makes its next revision",
  who: "owner",
  writes: true,
  stoppable: true,
  fields: clarifyFields,
  positional: ["id", "text"],
  example: 'pawl goal clarify queues "Kafka, NATS and Redis; the readers are our two backend engineers"',
  async run(context: Context, input: Parsed<typeof clarifyFields>): Promise<Drafted> {
    const goal = await findGoal(context, input.id);
    if (!isUnconfirmed(goal) && goal.drafting === null)
      throw refusal(
        "nothing_to_clarify",
        `The goal ${goal.id} has no draft.`,
        `Propose one with: pawl goal amend ${goal.id} TEXT`,
      );
    if (input.text === undefined && !goal.drafting?.words.length)
      throw badInput("missing_value", "TEXT is missing.", "See: pawl goal clarify --help");
    return revise(context, goal, input.text, input);
  },
  text: draftedText,
  isNotNow: needsClarifying,
});
