import { PATIENCE } from "../../kernel/limits.ts";
import { shellWord } from "../../kernel/text.ts";
import { claimable, claimByHand } from "../../kernel/transitions/hand-turns.ts";
import { isFolder } from "../../providers/files.ts";
import { type Claimed, claimedLines } from "../../views/claim-text.ts";
import { lines } from "../../views/layout.ts";
import { withNotes } from "../../views/note-json.ts";
import { turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { duration, id, optional } from "../fields.ts";
import { agentOf, findGoal, findRow } from "../find.ts";
import { answersFor } from "../inbox/answers-for.ts";
import { briefedNotes, queryFor } from "../note/for-turn.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { snapshotCheckout } from "../snapshot-checkout.ts";
import { giveUpLacking } from "../work/lacking.ts";
import { commit, look } from "../write.ts";

const fields = {
  todo: optional(id("TODO", "The todo (default: the next that is ready)")),
  lease: optional(duration("How long it is yours without a writeback (default 30m)")),
};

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
    const goal = await findGoal(context, named);
    const { id, project } = goal;
    const claim = {
      agent,
      todo: input.todo ?? null,
      leaseMs: input.lease ?? PATIENCE.turnMs,
      projectExists: isFolder(project),
    };
    // A claim that is bound to be refused should not cost a snapshot.
    const { todo: next } = await look(context, id, (state) => claimable(state, claim));
    await giveUpLacking(context, goal);
    const checkout = await snapshotCheckout(context, goal);
    const notes = await briefedNotes(context, goal, queryFor(goal, next));
    const { corrections, recent } = await context.store.read(async (reader) => ({
      corrections: await reader.corrections(goal),
      recent: goal.seq.gate === 0 ? [] : await answersFor(reader, id, null),
    }));
    return commit(context, id, (state) => {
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
    });
  },
  text(claimed: Claimed): string {
    const { todo, turn } = claimed;
    const complete = `pawl todo complete ${todo.id} --agent ${shellWord(turn.agent)}${todo.check ? "" : " --evidence TEXT"}`;
    return lines(claimedLines(claimed), `When it is done: ${complete}`);
  },
});
