import type { Contract } from "../kernel/contract.ts";
import { badInput } from "../kernel/errors.ts";
import { type Goal, hasUnlandedWork, isCurrent, isFinished, isUnconfirmed } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Context } from "../operations/context.ts";
import { findGoal, projectOf } from "../operations/find.ts";
import { addGoal, contractOf, type NewGoal, vetGoal } from "../operations/goal/add.ts";
import { applyFlags } from "../operations/goal/edit.ts";
import type { DrafterInput } from "../operations/runner-fields.ts";
import type { Reader } from "../store/reader.ts";
import { line } from "../views/plain.ts";
import { likelyCheck, proposeCheck, requireCommit } from "./first-hour.ts";
import type { Run } from "./run-state.ts";

/** The project's unfinished goals, and its latest finished ones. */
export function projectGoals(
  context: Context,
  latest: number = SIZE.page,
): Promise<{ project: string; goals: Goal[] }> {
  return context.store.read(async (reader) => {
    const { root } = await projectOf(context, reader);
    const names = await reader.goalNames(root);
    const goals: Goal[] = [];
    for (const { id } of [...names.filter((name) => !isFinished(name)), ...names.filter(isFinished).slice(-latest)]) {
      goals.push(...[(await reader.goal(id)) ?? []].flat());
    }
    return { project: root, goals };
  });
}

/** The goal that was named, or the project's unfinished ones. With none of those, the done one that matters most. */
export async function existingGoals(context: Context): Promise<Goal[]> {
  if (context.goal !== null) return [await findGoal(context)];
  const { goals } = await projectGoals(context);
  const unfinished = goals.filter((goal) => !isFinished(goal));
  const last = goals.findLast((goal) => goal.status === "done" && hasUnlandedWork(goal)) ?? goals.at(-1);
  if (unfinished.length > 0) return unfinished;
  if (last) return [last];
  throw badInput(
    "no_goal",
    "This project has no goal to run.",
    'Give it one: pawl run "Make the failing tests pass" --check "npm test"',
  );
}

/**
 * Running a command again should go on, not pay twice: with a goal of the same words and terms that is unfinished or
 * not landed, or with one that a fault stopped before its first turn, whose terms the command then corrects.
 */
function isSameGoal(context: Context, goal: Goal, input: NewGoal): boolean {
  const wanted = contractOf(context, goal.project, input);
  const isNamed = (input.id ?? context.goal ?? goal.id) === goal.id;
  if (
    !isNamed ||
    !isCurrent(goal) ||
    (goal.drafting && isUnconfirmed(goal)) ||
    wanted.objective !== goal.contract.objective
  )
    return false;
  if (goal.fault !== null && goal.seq.turn === 0) return true;
  // Unless the command names them, these come from Pawl's own guesses, offers, gates and hints.
  const free = (["setup", "copy", "allow", "protect", "unprotect"] as const).filter(
    (term) => input[term] === undefined,
  );
  const terms = ({ revision: _revision, criteria, ...rest }: Contract): string =>
    JSON.stringify(
      Object.entries({
        ...rest,
        checks: criteria.filter(({ text }) => text !== goal.capability?.criterion).map(({ check, at }) => [check, at]),
        ...Object.fromEntries(free.map((term) => [term, null])),
      }).sort(([a], [b]) => (a < b ? -1 : 1)),
    );
  return terms(wanted) === terms(goal.contract);
}

function goOnWith(context: Context, { id }: Goal, input: NewGoal): Promise<Goal> {
  context.report({ type: "note", text: `Going on with ${id}, which has the same objective.` });
  return applyFlags(context, id, input);
}

/** The same command, given at the same moment in another terminal or on another machine, may have been quicker. */
async function addUnlessRaced(context: Context, project: string, input: NewGoal): Promise<Goal> {
  let twin: Goal | undefined;
  const vet = async (reader: Reader): Promise<void> => {
    const newest = (await reader.goalNames(project)).at(-1);
    const goal = newest && (await reader.goal(newest.id));
    twin = goal && isSameGoal(context, goal, input) ? goal : undefined;
    if (twin) throw new Error("raced");
  };
  try {
    const { goal } = await addGoal({ ...context, key: undefined }, input, undefined, vet);
    const where = project === context.cwd ? "" : `, in ${project}`;
    context.report({ type: "note", text: `Goal ${goal.id}: ${line(goal.objective)}${where}` });
    return await findGoal({ ...context, goal: goal.id });
  } catch (error) {
    if (!twin) throw error;
    return goOnWith(context, twin, input);
  }
}

/** The goal that an objective stands for. Words for which Pawl can propose no check are drafted. `vet` may refuse the run before anything is made. */
export async function goalForObjective(
  run: Run,
  given: NewGoal & DrafterInput,
  vet: (same: Goal | undefined) => Promise<void>,
): Promise<Goal> {
  const { context } = run;
  const { project, goals } = await projectGoals(context);
  const hasCheck = given.check || given.end_check;
  const isNamed = ({ id }: Goal): boolean => (given.id ?? context.goal ?? id) === id;
  const drafted = hasCheck
    ? undefined
    : goals.findLast((goal) => goal.firstWords === given.objective && isNamed(goal) && isCurrent(goal));
  if (drafted && !isUnconfirmed(drafted)) {
    await vet(drafted);
    return applyFlags(context, drafted.id, given);
  }
  if (drafted || (!hasCheck && likelyCheck(context, project) === undefined)) {
    await vet(drafted);
    await requireCommit(run, project);
    const { goal } = await (await import("../operations/goal/draft.ts")).draftGoal(context, given, given);
    return findGoal({ ...context, goal: goal.id });
  }
  const input = hasCheck ? given : { ...given, check: [await proposeCheck(run, project)] };
  const same = goals.findLast((goal) => isSameGoal(context, goal, input));
  await vet(same);
  if (!same) await vetGoal(context, input);
  await requireCommit(run, project);
  return same ? goOnWith(context, same, input) : addUnlessRaced(context, project, input);
}
