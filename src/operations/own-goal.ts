import type { Goal } from "../kernel/goal.ts";
import type { Turn } from "../kernel/turn.ts";
import type { Context } from "./context.ts";
import { findGoal, projectOf } from "./find.ts";

/** The agent's latest hand-driven turn in any goal of the project. */
async function latestHandTurn(context: Context, agent: string): Promise<Turn | undefined> {
  const { store, caller } = context;
  const goals = await store.read(async (reader) => reader.goalNames((await projectOf(context, reader)).root));
  const turns: Turn[] = [];
  for (const { id } of goals)
    turns.push(...(await store.consider(id, caller, (state) => state.stored("latestTurn", agent))));
  return turns.filter(({ host }) => host === null).sort((a, b) => b.startedAt - a.startedAt)[0];
}

/**
 * The goal for a later step of the tick. Left unnamed, it is that of the agent's latest turn while `isCurrent` holds:
 * completing a todo may just have finished it, and the project's one unfinished goal is then the wrong one.
 */
export async function findOwnGoal(context: Context, isCurrent: (turn: Turn) => boolean): Promise<Goal> {
  const { agent } = context.caller;
  const isNamed = context.goal !== null || context.turn !== null;
  const turn = isNamed || agent === null ? undefined : await latestHandTurn(context, agent);
  return findGoal(context, turn && isCurrent(turn) ? turn.goalId : undefined);
}
