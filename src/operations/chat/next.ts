import { gatedTodo, type Next, nextTask } from "../../kernel/attachment.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { gateInTheWay } from "../../kernel/judge.ts";
import type { Turn } from "../../kernel/turn.ts";
import { treeAround } from "../../providers/git/repository.ts";
import type { OwnersWords } from "../../views/session-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { answersFor } from "../inbox/answers-for.ts";
import { defineUnlisted } from "../operation.ts";
import { mayRun } from "../present.ts";
import { turnField } from "../todo/id-fields.ts";
import { look } from "../write.ts";

export interface NextStep extends Next, OwnersWords {
  /** What has become of the turn. */
  lease: "live" | "gated" | "ended";
  /** Its todo waits for the owner, whether or not the lease is live. */
  isAtGate: boolean;
  gates: number;
}

/** A claim brings what the owner had said by then. A session that holds its lease must hear what they have said since. */
export async function ownersWords({ store }: Context, turn: Turn | undefined): Promise<OwnersWords> {
  if (turn?.endedAt !== null) return { answers: [], refusal: null, corrections: [] };
  return store.read(async (reader) => {
    const [goal, [todo]] = [await reader.goal(turn.goalId), await reader.rows("todo", [turn.todo ?? ""])];
    const gates = await answersFor(reader, turn.goalId, todo ?? null);
    const answers = gates.filter(({ decidedAt }) => (decidedAt ?? 0) >= turn.startedAt);
    const isRefused = answers.some(({ cause, answer }) => cause === "test_change" && answer === "refuse");
    return {
      answers,
      refusal: (isRefused && todo?.lastFailure?.reason) || null,
      corrections: goal ? (await reader.corrections(goal)).map(({ text }) => text) : [],
    };
  });
}

/** The checkout's tree, where `nextTask` needs it. Every other call is spared git. */
export async function treeIfGated(
  context: Context,
  goal: string,
  turnIn: (state: GoalState) => Turn | undefined,
): Promise<string | undefined> {
  const isGated = await look(context, goal, (state) => gatedTodo(state, turnIn(state)) !== undefined);
  return isGated ? treeAround(context) : undefined;
}

/** What the stop hook would say, for MCP's answers. */
export const next = defineUnlisted({ turn: turnField }, async (context, input): Promise<NextStep> => {
  const { id: goal } = await findGoal(context);
  const turnIn = (state: GoalState): Turn | undefined =>
    input.turn === undefined ? undefined : state.turn(input.turn);
  const tree = await treeIfGated(context, goal, turnIn);
  const { turn, ...step } = await look(context, goal, (state) => {
    const turn = turnIn(state);
    const lease = turn?.endedAt === null ? (gateInTheWay(state, turn) ? "gated" : "live") : "ended";
    const step = nextTask(state, turn, mayRun(state, context.caller.agent), tree);
    const isAtGate = lease === "gated" || gatedTodo(state, turn) !== undefined;
    return { turn, lease, isAtGate, gates: state.tally().openGates, ...step } as const;
  });
  return { ...step, ...(await ownersWords(context, turn)) };
});
