import { optionsFault, STAKES } from "../../kernel/attention.ts";
import { badInput } from "../../kernel/errors.ts";
import type { Question } from "../../kernel/gate.ts";
import { requireNotCancelled } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { SIZE } from "../../kernel/limits.ts";
import { liveTurns } from "../../kernel/queues.ts";
import { isClosed } from "../../kernel/todo.ts";
import type { Holds } from "../../kernel/transitions/gates.ts";
import { askInTurn, ask as put } from "../../kernel/transitions/questions.ts";
import type { Turn } from "../../kernel/turn.ts";
import { type GateJson, gateJson } from "../../views/gate-json.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { choice, id, optional, repeated, text, toggle } from "../fields.ts";
import { findOwnGoal, findRow, requireTodos } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { commit } from "../write.ts";

const fields = {
  title: text("TITLE", "The question", SIZE.title),
  detail: optional(text("TEXT", "What the owner must know to decide", SIZE.note)),
  option: repeated(text("X", "A possible answer. With none, the question is an approval", SIZE.title)),
  default: optional(text("X", "The answer that you recommend", SIZE.title)),
  stakes: optional(choice("What a wrong answer costs (default medium)", STAKES)),
  reversible: toggle("A wrong answer is cheap to undo, so a default may be taken unless the stakes are high"),
  kind: optional(id("KIND", "What it is about. Scope, cost, publish and the like are always high stakes")),
  blocks: repeated(id("TODO", "A todo that must wait (default: your leased todo, or else the whole goal)")),
  no_block: toggle("Hold no work"),
  turn: optional(id("TURN", "The turn that asks, where you hold several (default: your latest)")),
};
type Input = Parsed<typeof fields>;

function askersTurn(state: GoalState, { turn, caller }: Context, named: string | undefined): Turn | undefined {
  const live = liveTurns(state);
  const own = live.filter(({ id, agent }) => agent === caller.agent && id === (named ?? id));
  return live.find(({ id }) => id === turn) ?? own.at(-1);
}

/** A turn that is named still stands for its todo once its lease has run out. */
function holdsOf(state: GoalState, { blocks, no_block }: Input, turn: Turn | undefined): Holds {
  if (no_block) return "nothing";
  if (blocks?.length) return state.rows("todo", [...new Set(blocks)]);
  const todo = turn?.todo && turn.goalId === state.goal.id ? state.todo(turn.todo) : undefined;
  return todo && !isClosed(todo) ? { asker: todo } : "goal";
}

export const ask = defineOperation({
  summary: "Put a question to the owner",
  who: "anyone",
  writes: true,
  fields,
  positional: ["title"],
  example: 'pawl ask "Which database?" --option sqlite --option postgres --agent me',
  async run(context: Context, input: Input): Promise<{ gate: GateJson }> {
    const question: Question = {
      title: input.title,
      detail: input.detail ?? "",
      options: input.option ?? [],
      default: input.default ?? null,
      stakes: input.stakes ?? "medium",
      reversible: input.reversible ?? false,
      kind: input.kind ?? null,
    };
    const fault =
      input.no_block && input.blocks?.length
        ? "--blocks and --no-block contradict each other."
        : optionsFault(question.options, question.default);
    if (fault) throw badInput("bad_value", fault, "See: pawl ask --help");
    const named = input.turn === undefined ? undefined : await findRow(context, "turn", input.turn, null);
    const held = named?.endedAt === null && (context.goal ?? named.goalId) === named.goalId ? named : undefined;
    const goalId = input.blocks?.[0]
      ? (await findRow(context, "todo", input.blocks[0])).goalId
      : (held?.goalId ?? (await findOwnGoal(context, ({ endedAt }) => endedAt === null)).id);
    await requireTodos(context, goalId, input.blocks);
    return commit(context, goalId, (state) => {
      requireNotCancelled(state.goal);
      const turn = askersTurn(state, context, input.turn);
      const { agent, role } = context.caller;
      const holds = holdsOf(state, input, turn ?? (named?.agent === agent && !named.spent ? named : undefined));
      const gate = (turn && askInTurn(state, turn, [question], holds)) ?? put(state, question, agent ?? role, holds);
      return { gate: gateJson(gate, context.t) };
    });
  },
  text({ gate: { id, cause, via, answer } }: { gate: GateJson }): string {
    if (cause === "excess")
      return `A turn may ask ${SIZE.questionsPerTurn} questions. This one joins the rest in ${id}.`;
    if (answer === null) return `Asked ${id}. It waits in the owner's inbox.`;
    return `${id} took ${via === "standing" ? "the owner's standing answer" : "its default"}: ${line(answer)}`;
  },
});
