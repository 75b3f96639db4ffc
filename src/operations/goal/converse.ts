import { goalFileOf } from "../../formats/goal-file.ts";
import { folded } from "../../kernel/attention.ts";
import { codeOf } from "../../kernel/errors.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { Draft } from "../../kernel/spec/draft.ts";
import { changesOf, commandsOf } from "../../kernel/spec/terms.ts";
import { isOneWord } from "../../kernel/text.ts";
import { answerGate } from "../../kernel/transitions/answers.ts";
import { hear, isDraftDue, pendingDraft } from "../../kernel/transitions/drafts.ts";
import { openGates } from "../../kernel/transitions/gates.ts";
import { assumptionsOf } from "../../kernel/transitions/proposal-gate.ts";
import type { Drafted, DraftJson } from "../../views/draft-json.ts";
import { type Card, cardOf } from "../../views/gate-json.ts";
import { chooseDrafter } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { cardFacts } from "../inbox/cards.ts";
import { presentGoal } from "../present.ts";
import type { DrafterInput } from "../runner-fields.ts";
import { look, write } from "../write.ts";
import { redraft } from "./redraft.ts";

export function draftJson(state: GoalState, draft: Draft): DraftJson {
  const { seq: revision, spec, sources } = draft;
  return {
    ...{ revision, file: goalFileOf(state.goal.id, spec), sources, assumptions: assumptionsOf(draft) },
    ...{ commands: commandsOf(spec), allow: spec.contract.allow, changes: changesOf(draft) },
  };
}

async function presentDraft(context: Context, id: string): Promise<Drafted> {
  const { t, store } = context;
  const { gates, ...shown } = await look(context, id, (state) => {
    const draft = pendingDraft(state);
    const errors = (draft?.errors ?? []).map((error) => ({ ...error, message: t.known(error.message) }));
    const gates = openGates(state, ["clarify", "proposal"]).sort((a, b) => a.seq - b.seq);
    return { ...presentGoal(state), errors, draft: draft ? draftJson(state, draft) : null, gates };
  });
  const cards = await store.read(async (reader) =>
    (await cardFacts(reader, gates)).map((facts) => cardOf(facts, t, reader.now)),
  );
  return { ...shown, cards };
}

/** Drafts again if the owner's answers call for it. */
export async function redraftIfDue(context: Context, id: string, input: DrafterInput = {}): Promise<void> {
  const goal = await look(context, id, (state) => (isDraftDue(state) ? state.goal : undefined));
  if (goal) await redraft(context, id, await chooseDrafter(context, input, goal));
}

/** At the card that confirms, a sentence asks for a change. False when the owner leaves it for later. */
async function put(context: Context, id: string, card: Card): Promise<boolean> {
  for (;;) {
    const typed = await context.choose?.(card);
    const word = folded(typed ?? "");
    const isConfirming = card.cause === "proposal";
    if (!typed || (isConfirming && /^(n|no|q|否)$/.test(word))) return false;
    if (isConfirming && !isOneWord(word)) {
      await write(context, id, (state) => hear(state, typed));
      return true;
    }
    try {
      await write(context, id, (state) =>
        answerGate(state, card.id, isConfirming && /^(y|yes|是)$/.test(word) ? "approve" : typed),
      );
      return true;
    } catch (error) {
      if (codeOf(error) !== "bad_answer") throw error;
      context.report({ type: "warning", text: context.t.known((error as Error).message) });
    }
  }
}

/** Where the draft stands. With the owner at a terminal, it first goes on asking and drafting until they confirm or leave. */
export async function converse(context: Context, id: string, input: DrafterInput): Promise<Drafted> {
  for (;;) {
    const shown = await presentDraft(context, id);
    const [card] = shown.cards;
    if (!card || !(await put(context, id, card))) return shown;
    await redraftIfDue(context, id, input);
  }
}
