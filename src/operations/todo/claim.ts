import type { Goal } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { shellWord } from "../../kernel/text.ts";
import { claimable, claimByHand, type HandCheckout, type HandClaim } from "../../kernel/transitions/hand-turns.ts";
import { isFolder } from "../../providers/files.ts";
import { type Claimed, claimedLines } from "../../views/claim-text.ts";
import { lines } from "../../views/layout.ts";
import { type NoteJson, withNotes } from "../../views/note-json.ts";
import { turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { duration, id, optional } from "../fields.ts";
import { agentOf, findRow, goalMeant } from "../find.ts";
import { answersFor } from "../inbox/answers-for.ts";
import { briefedNotes, queryFor } from "../note/for-turn.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { checkoutOf } from "../site.ts";
import { giveUpLacking } from "../work/lacking.ts";
import { snapshotCheckout } from "../work/snapshot-checkout.ts";
import { commit, look } from "../write.ts";

const fields = {
  todo: optional(id("TODO", "The todo (default: the next that is ready)")),
  lease: optional(duration("How long it is yours without a writeback (default 30m)")),
};

/** It looks first, since notes are chosen for the todo, and a claim that is bound to be refused should cost no snapshot. */
async function prepare(
  context: Context,
  goal: Goal,
  claim: HandClaim,
  hasNotes: boolean,
): Promise<{ checkout: HandCheckout | null; notes: NoteJson[] }> {
  const { todo } = await look(context, goal.id, (state) => claimable(state, claim));
  await giveUpLacking(context, goal);
  const checkout = await snapshotCheckout(context, goal);
  return { checkout, notes: hasNotes ? await briefedNotes(context, goal, queryFor(goal, todo)) : [] };
}

export const todoClaim = defineOperation({
  summary: "Lease a todo, to work on it by hand in your own checkout",
  who: "anyone",
  writes: true,
  fields,
  positional: ["todo"],
  example: "pawl todo claim --agent me",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Claimed> {
    const agent = agentOf(context);
    const named = input.todo === undefined ? undefined : (await findRow(context, "todo", input.todo)).goalId;
    const { goal, hasNotes, corrections, recent } = await context.store.read(async (reader) => {
      const goal = await goalMeant(context, reader, named);
      const hasNotes = await reader.mayHaveNotes(goal.project);
      const corrections = goal.seq.note === 0 ? [] : await reader.corrections(goal);
      return {
        goal,
        hasNotes,
        corrections,
        recent: goal.seq.gate === 0 ? [] : await answersFor(reader, goal.id, null),
      };
    });
    const { id, project } = goal;
    const claim = {
      agent,
      todo: input.todo ?? null,
      leaseMs: input.lease ?? PATIENCE.turnMs,
      projectExists: isFolder(project),
    };
    const needsPreparing = hasNotes || goal.lacks !== undefined || checkoutOf(context, project) !== undefined;
    const { checkout, notes } = needsPreparing
      ? await prepare(context, goal, claim, hasNotes)
      : { checkout: null, notes: [] };
    const take = (state: GoalState): Claimed => {
      const { todo, turn } = claimByHand(state, claim, checkout);
      const gates = [...state.rows("gate", todo.answers), ...recent.filter((gate) => !todo.answers.includes(gate.id))];
      const answers = gates.map(({ title, answer }) => ({ question: title, answer }));
      const claimed = {
        ...presentTodo(state, todo),
        turn: turnJson(turn),
        handoff: todo.handoff ?? state.goal.handoff,
        corrections: corrections.map(({ text }) => text),
        news: todo.news,
        answers,
      };
      return withNotes(claimed, notes);
    };
    return commit(context, id, take, { viewsMayTrail: true });
  },
  text(claimed: Claimed): string {
    const { todo, turn } = claimed;
    const complete = `pawl todo complete ${todo.id} --agent ${shellWord(turn.agent)}${todo.check ? "" : " --evidence TEXT"}`;
    return lines(claimedLines(claimed), `When it is done: ${complete}`);
  },
});
