import { badInput, type PawlError } from "../kernel/errors.ts";
import { type Goal, isFinished } from "../kernel/goal.ts";
import type { Reach } from "../kernel/memory/note.ts";
import type { Rows } from "../kernel/slice.ts";
import { didYouMean, quoted, some } from "../kernel/text.ts";
import type { Todo } from "../kernel/todo.ts";
import type { Holder } from "../kernel/transitions/hand-leases.ts";
import type { Turn } from "../kernel/turn.ts";
import { checkoutAround, foldersUp, projectRootOf } from "../providers/git/checkout.ts";
import type { GoalName, Reader } from "../store/reader.ts";
import type { Context } from "./context.ts";

/** The caller's project: the git repository around it, or else a connected folder above it, or else where it is. */
export async function projectOf({ cwd }: Context, reader: Reader): Promise<{ root: string; isKnown: boolean }> {
  const checkout = checkoutAround(cwd);
  if (checkout) return { root: projectRootOf(checkout), isKnown: true };
  const [nearest] = (await reader.projectsAmong(foldersUp(cwd))).sort((a, b) => b.length - a.length);
  return { root: nearest ?? cwd, isKnown: nearest !== undefined };
}

export function findProject(context: Context): Promise<string> {
  return context.store.read(async (reader) => (await projectOf(context, reader)).root);
}

/** Oldest first. */
export async function goalsOfProject(context: Context, reader: Reader): Promise<GoalName[]> {
  return reader.goalNames((await projectOf(context, reader)).root);
}

export function ambiguousGoal(ids: readonly string[]): PawlError {
  const message = `This project has several goals: ${some(ids, 10)}.`;
  return badInput("ambiguous_goal", message, `Name one, as in: --goal ${ids[0]}`);
}

async function namedGoal(reader: Reader, id: string): Promise<Goal> {
  const goal = await reader.goal(id);
  if (goal) return goal;
  const ids = (await reader.goalNames(null)).map((name) => name.id);
  throw badInput(
    "unknown_goal",
    `There is no goal ${quoted(id)}.`,
    `${didYouMean(id, ids)}See them with: pawl goal list`,
  );
}

/** The goal that the caller named, or whose turn it is inside of. */
async function impliedGoal(context: Context, reader: Reader): Promise<string | undefined> {
  return context.goal ?? (await reader.rows("turn", context.turn === null ? [] : [context.turn]))[0]?.goalId;
}

/** The caller's project, and the goal that it named or is working in. A project needs no goal to have notes. */
export function findReach(context: Context): Promise<Reach> {
  return context.store.read(async (reader) => {
    const goal = (await impliedGoal(context, reader)) ?? null;
    const project = goal === null ? (await projectOf(context, reader)).root : (await namedGoal(reader, goal)).project;
    return { project, goal };
  });
}

/** The goals that a listing covers: the one named, or the project's, or all when the caller is in no project. */
export async function goalsInView(context: Context, reader: Reader, allProjects = false): Promise<GoalName[]> {
  const id = await impliedGoal(context, reader);
  if (id !== undefined) return [await namedGoal(reader, id)];
  const { root, isKnown } = await projectOf(context, reader);
  return reader.goalNames(isKnown && !allProjects ? root : null);
}

/** The goal that a command is about. It may go unnamed when the project has one goal, or one unfinished goal. */
export async function goalMeant(context: Context, reader: Reader, named?: string): Promise<Goal> {
  if (named !== undefined && context.goal !== null && named !== context.goal) {
    throw badInput("bad_usage", `Two goals are named: ${quoted(named)} and ${quoted(context.goal)}.`, "Name one.");
  }
  const id = named ?? (await impliedGoal(context, reader));
  if (id !== undefined) return namedGoal(reader, id);
  const goals = await goalsOfProject(context, reader);
  const unfinished = goals.filter((goal) => !isFinished(goal));
  const [only, ...others] = unfinished.length > 0 ? unfinished : goals;
  if (!only)
    throw badInput(
      "no_goal",
      "This project has no goal.",
      "Add one with pawl goal add OBJECTIVE, or name another project's with --goal ID.",
    );
  if (others.length === 0) return namedGoal(reader, only.id);
  throw ambiguousGoal([only, ...others].map(({ id }) => id));
}

export function findGoal(context: Context, named?: string): Promise<Goal> {
  return context.store.read((reader) => goalMeant(context, reader, named));
}

/** The agent's latest hand-driven turn in any goal of the project. */
async function latestHandTurn(context: Context, agent: string): Promise<Turn | undefined> {
  const { store, caller } = context;
  const goals = await store.read((reader) => goalsOfProject(context, reader));
  const turns: Turn[] = [];
  for (const { id } of goals)
    turns.push(...(await store.consider(id, caller, (state) => state.stored("latestTurn", agent))));
  return turns.filter(({ host }) => host === null).sort((a, b) => b.startedAt - a.startedAt)[0];
}

/**
 * The goal for a later step of the tick. Left unnamed, it is that of the agent's latest turn while `applies` holds:
 * completing a todo may just have finished it, and the project's one unfinished goal is then the wrong one.
 */
export async function findOwnGoal(context: Context, applies: (turn: Turn) => boolean): Promise<Goal> {
  const { agent } = context.caller;
  const isNamed = context.goal !== null || context.turn !== null;
  const turn = isNamed || agent === null ? undefined : await latestHandTurn(context, agent);
  return findGoal(context, turn && applies(turn) ? turn.goalId : undefined);
}

/** For a listing that covers every goal unless one is named. */
export async function findNamedGoalId(context: Context): Promise<string | null> {
  return context.goal === null ? null : (await findGoal(context)).id;
}

const LISTED_BY = {
  todo: "pawl todo list",
  gate: "pawl inbox --all",
  turn: "pawl history",
  monitor: "pawl monitor list",
};

/** A row by its id, which is unique in the store and so also names its goal. */
export function findRow<Kind extends keyof typeof LISTED_BY>(
  context: Context,
  kind: Kind,
  id: string,
  goalId = context.goal,
): Promise<Rows[Kind]> {
  return context.store.read(async (reader) => {
    if (goalId !== null) await namedGoal(reader, goalId);
    const [row] = await reader.rows(kind, [id]);
    if (row && (goalId === null || row.goalId === goalId)) return row;
    if (row)
      throw badInput(
        `unknown_${kind}`,
        `The ${kind} ${id} belongs to the goal ${row.goalId}, not ${goalId}.`,
        `See: ${LISTED_BY[kind]} --goal ${goalId}`,
      );
    const hint = `${didYouMean(id, await reader.idsLike(kind, id))}See them with: ${LISTED_BY[kind]}`;
    throw badInput(`unknown_${kind}`, `There is no ${kind} ${quoted(id)}.`, hint);
  });
}

export async function requireTodos(context: Context, goalId: string, ids: readonly string[] = []): Promise<void> {
  for (const id of ids) await findRow(context, "todo", id, goalId);
}

/** The caller's name as an agent, which a lease needs. */
export function agentOf({ caller }: Context): string {
  if (caller.agent !== null) return caller.agent;
  throw badInput(
    "missing_value",
    "--agent is missing.",
    "Say who does the work, as in: --agent me. PAWL_AGENT does the same.",
  );
}

/** Who the caller says it is, for a todo that it claims to hold. */
export async function holderOf(context: Context, todo: Todo, turn: string | undefined): Promise<Holder> {
  const agent = agentOf(context);
  if (turn !== undefined) await findRow(context, "turn", turn, todo.goalId);
  return { agent, turn: turn ?? null };
}
