import type { Transition } from "../kernel/decide.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import { endExpiredTurns } from "../kernel/transitions/leases.ts";
import { settle } from "../kernel/transitions/settle.ts";
import type { Key } from "../store/keys.ts";
import type { Written } from "../store/store.ts";
import type { Context } from "./context.ts";
import { writeViews } from "./write-views.ts";

/** No transition sees a lease that has run out. */
export function afterExpiry<Answer>(transition: Transition<Answer>): Transition<Answer> {
  return (state: GoalState): Answer => {
    endExpiredTurns(state);
    settle(state);
    return transition(state);
  };
}

interface Manner {
  /** On a surface that has trailing views, the caller need not wait for them. */
  viewsMayTrail?: boolean;
}

export async function withViews<Answer>(
  context: Context,
  { answer, changes }: Written<Answer>,
  { viewsMayTrail }: Manner = {},
): Promise<Answer> {
  if (!changes || changes.events.length === 0) return answer;
  const { goal, turns } = changes;
  const [{ trailing }, write] = [context, (): Promise<void> => writeViews(context, goal.id, turns)];
  // Views that trail may be replaced before they are written, and would take an ended turn's report with them.
  if (trailing && viewsMayTrail && turns.every(({ endedAt }) => endedAt === null)) trailing.add(goal.id, write);
  else {
    await trailing?.takeOver(goal.id);
    await write();
  }
  return answer;
}

/** Reads a goal through the kernel. Nothing is kept. */
export function look<Answer>(context: Context, goalId: string, transition: Transition<Answer>): Promise<Answer> {
  return context.store.consider(goalId, context.caller, afterExpiry(context.seen?.guarding(transition) ?? transition));
}

async function save<Answer>(
  context: Context,
  goalId: string,
  transition: Transition<Answer>,
  key?: Key,
  manner?: Manner,
): Promise<Answer> {
  const { store, caller, seen } = context;
  const written = await store.write(goalId, caller, afterExpiry(seen?.guarding(transition) ?? transition), key);
  seen?.noteWritten();
  return withViews(context, written, manner);
}

/** A write on the way to an operation's answer. */
export function write<Answer>(context: Context, goalId: string, transition: Transition<Answer>): Promise<Answer> {
  return save(context, goalId, transition);
}

/** The write whose answer is the operation's. It carries the caller's key, so that the two commit together. */
export function commit<Answer>(
  context: Context,
  goalId: string,
  transition: Transition<Answer>,
  manner?: Manner,
): Promise<Answer> {
  return save(context, goalId, transition, context.key, manner);
}
