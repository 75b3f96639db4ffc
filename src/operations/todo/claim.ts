import { PATIENCE } from "../../kernel/limits.ts";
import { shellWord } from "../../kernel/text.ts";
import { claimable, claimByHand } from "../../kernel/transitions/hand-turns.ts";
import { isFolder } from "../../providers/files.ts";
import { facts, type Lines, lines } from "../../views/layout.ts";
import { type BriefNotes, withNotes } from "../../views/note-json.ts";
import { briefNoteLines } from "../../views/note-text.ts";
import { line } from "../../views/plain.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { expectedOf } from "../../views/todo-text.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { duration, id, optional } from "../fields.ts";
import { agentOf, findGoal, findRow } from "../find.ts";
import { answersFor } from "../inbox/answers-for.ts";
import { giveUpLacking } from "../lacking.ts";
import { briefedNotes, queryFor } from "../note/for-turn.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { snapshotCheckout } from "../snapshot-checkout.ts";
import { commit, look } from "../write.ts";

const fields = {
  todo: optional(id("TODO", "The todo (default: the next that is ready)")),
  lease: optional(duration("How long it is yours without a writeback (default 30m)")),
};

export interface Claimed extends BriefNotes {
  todo: TodoJson;
  turn: TurnJson;
  /** What the last turn said that the next should know. */
  handoff: string | null;
  /** The owner's corrections, newest first. */
  corrections: string[];
  /** What the monitors that held this todo saw. */
  news: string[];
  /** The answers to the gates that held this todo, and then to the goal's latest questions. */
  answers: { question: string; answer: string | null }[];
}

export function claimedLines({ todo, turn, handoff, answers, corrections, news, ...notes }: Claimed): Lines {
  const expected = expectedOf(todo);
  const about = facts(
    {
      Turn: `${turn.id}, until ${turn.expires_at}`,
      Check: todo.check && line(todo.check, 400),
      Expected: expected.value,
      Corrections: line(corrections.join("; "), 2_000),
      "Monitors saw": line(news.join("; "), 1_000),
      Handoff: handoff && line(handoff, 1_000),
      "Last failure": todo.last_failure && line(todo.last_failure, 400),
      Answers: line(answers.map(({ question, answer }) => `${question} ${answer}`).join("; "), 1_000),
    },
    "  ",
  );
  return [
    `Claimed ${todo.id}: ${line(todo.title, 500)}`,
    about,
    briefNoteLines(notes).map((row) => `  ${row}`),
    expected.passage,
  ];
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
    const checkout = await snapshotCheckout(context, id);
    const corrections = await context.store.read((reader) => reader.corrections(goal));
    const notes = await briefedNotes(context, goal, queryFor(goal, next));
    const recent = await context.store.read((reader) => answersFor(reader, id, null));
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
