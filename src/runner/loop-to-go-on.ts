import type { Loop } from "../capabilities/evolve/loop.ts";
import { badInput } from "../kernel/errors.ts";
import { type Goal, hasUnlandedWork, lacksWork } from "../kernel/goal.ts";
import { quoted } from "../kernel/text.ts";
import type { Context } from "../operations/context.ts";
import { forkOf } from "../operations/evolve/target.ts";
import { findSite } from "../operations/site.ts";
import { lagsBehind } from "../operations/work/follow-base.ts";

interface Asked {
  id?: string | undefined;
  path?: string[] | undefined;
  since?: string | undefined;
  with_uncommitted?: boolean | undefined;
}

/** Whether a goal reviews the code that is asked about. One that is done must not vouch for code that it never saw. */
async function isAbout(context: Context, goal: Goal, asked: Asked, isNamed: boolean): Promise<boolean> {
  const site = goal.capability?.leads ? await findSite(context, goal.id) : undefined;
  if (!site || (lacksWork(site.goal) && !isNamed)) return false;
  const [{ repo }, loop, isDone] = [site, goal.capability?.data as Loop, goal.status === "done"];
  const since = asked.since === undefined ? undefined : await forkOf(repo, asked.since, goal.start?.commit ?? "HEAD");
  // Leaving the flags out goes on with unfinished work as it was.
  const left: Pick<Loop, "paths" | "since"> = isDone && !isNamed ? { paths: [], since: null } : loop;
  if (String(asked.path ?? left.paths) !== String(loop.paths) || (since ?? left.since) !== loop.since) return false;
  if (!goal.head || (isNamed && !isDone)) return true;
  if ((await repo.currentBranch()) !== goal.baseBranch) return false;
  if (!isDone) return true;
  if (asked.with_uncommitted || goal.anchor?.uncommitted) {
    const now = asked.with_uncommitted ? (await repo.snapshot()).snapshot : await repo.resolve("HEAD");
    return now?.tree === (hasUnlandedWork(goal) ? goal.start : goal.head)?.tree;
  }
  if (await repo.isAncestor("HEAD", goal.head.commit))
    return isNamed || hasUnlandedWork(goal) || lagsBehind(site, "HEAD", goal.head.commit);
  // It will take in the new commits, and review them, unless they already have its work.
  return hasUnlandedWork(goal) && goal.baseBranch !== null && !(await repo.isAncestor(goal.head.commit, "HEAD"));
}

/** Giving `pawl evolve` again goes on with the goal that it made. */
export async function loopToGoOn(context: Context, goals: readonly Goal[], asked: Asked): Promise<Goal | undefined> {
  const named = asked.id ?? context.goal;
  if (named === null) {
    for (const goal of goals.toReversed().filter(({ status }) => status !== "cancelled"))
      if (await isAbout(context, goal, asked, false)) return goal;
    return undefined;
  }
  const goal = await context.store.read((reader) => reader.goal(named));
  if (!goal || (await isAbout(context, goal, asked, true))) return goal;
  if (goal.capability?.leads)
    throw badInput(
      "duplicate_id",
      `The goal ${named} reviews other code than this.`,
      "Start another with: pawl evolve --id ID",
    );
  const hint = `Use another --id, or go on with it: pawl run --goal ${named} --review`;
  throw badInput("duplicate_id", `There is already a goal ${quoted(named)}.`, hint);
}
