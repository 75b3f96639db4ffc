import type { Transition } from "../kernel/decide.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import { endExpiredTurns } from "../kernel/transitions/leases.ts";
import { settle } from "../kernel/transitions/settle.ts";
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

export async function withViews<Answer>(context: Context, { answer, changes }: Written<Answer>): Promise<Answer> {
  if (changes && changes.events.length > 0) await writeViews(context, changes.goal.id, changes.turns);
  return answer;
}

/** Reads a goal through the kernel. Nothing is kept. */
export function look<Answer>(context: Context, goalId: string, transition: Transition<Answer>): Promise<Answer> {
  return context.store.consider(goalId, context.caller, afterExpiry(transition));
}

/** A write on the way to an operation's answer. */
export async function write<Answer>(context: Context, goalId: string, transition: Transition<Answer>): Promise<Answer> {
  return withViews(context, await context.store.write(goalId, context.caller, afterExpiry(transition)));
}

/** The write whose answer is the operation's. It carries the caller's key, so that the two commit together. */
export async function commit<Answer>(
  context: Context,
  goalId: string,
  transition: Transition<Answer>,
): Promise<Answer> {
  return withViews(context, await context.store.write(goalId, context.caller, afterExpiry(transition), context.key));
}
