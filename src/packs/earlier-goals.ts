import { type Goal, isFinished } from "../kernel/goal.ts";
import type { Context } from "../operations/context.ts";
import { projectGoals } from "../runner/goals-to-serve.ts";

/**
 * The goals that the same command began, and the one of them that it goes on with. A finished one counts too, however
 * long ago it ended, so that a repeat never does anything twice.
 */
export async function earlierGoals(
  context: Context,
  capability: string,
  id: string | undefined,
  isSame: (goal: Goal) => boolean,
): Promise<{ project: string; same: Goal[]; earlier: Goal | undefined }> {
  const { project, goals } = await projectGoals(context, Number.POSITIVE_INFINITY);
  const named = goals.filter((goal) => goal.id === (id ?? context.goal ?? goal.id));
  const same = named.filter((goal) => goal.capability?.name === capability && isSame(goal));
  const earlier = same.find((goal) => !isFinished(goal)) ?? same.findLast(({ status }) => status !== "cancelled");
  return { project, same, earlier };
}
