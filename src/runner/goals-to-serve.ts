import { badInput } from "../kernel/errors.ts";
import { type Goal, hasUnlandedWork, isFinished } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import { setQuota } from "../kernel/transitions/goals.ts";
import type { Context } from "../operations/context.ts";
import { findGoal, projectOf } from "../operations/find.ts";
import { addGoal, contractOf, type NewGoal } from "../operations/goal/add.ts";
import { quotaChanges } from "../operations/quota/fields.ts";
import { line } from "../views/plain.ts";
import { proposeCheck, requireCommit } from "./first-hour.ts";
import type { Run } from "./run-state.ts";

/** The project's unfinished goals, and its latest finished ones. */
function projectGoals(context: Context): Promise<{ project: string; goals: Goal[] }> {
  return context.store.read(async (reader) => {
    const { root } = await projectOf(context, reader);
    const names = await reader.goalNames(root);
    const goals: Goal[] = [];
    for (const { id } of [
      ...names.filter((name) => !isFinished(name)),
      ...names.filter(isFinished).slice(-SIZE.page),
    ]) {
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

/** The same words and terms as an unfinished goal's. Running a command again should go on, not start over. */
function isSameGoal(context: Context, goal: Goal, input: NewGoal): boolean {
  const wanted = contractOf(context, goal.project, input);
  // Files to copy and allowed commands grow through Pawl's own offers and gates.
  const grown = { revision: 0, ...(input.copy ? {} : { copy: [] }), ...(input.allow ? {} : { allow: [] }) };
  const isNamed = (input.id ?? context.goal ?? goal.id) === goal.id;
  return (
    isNamed &&
    !isFinished(goal) &&
    JSON.stringify({ ...wanted, ...grown }) === JSON.stringify({ ...goal.contract, ...grown })
  );
}

/** The goal that an objective stands for. `vet` may refuse the run before anything is made. */
export async function goalForObjective(
  run: Run,
  given: NewGoal,
  vet: (same: Goal | undefined) => Promise<void>,
): Promise<Goal> {
  const { context } = run;
  const { project, goals } = await projectGoals(context);
  const input = given.check || given.end_check ? given : { ...given, check: [await proposeCheck(run, project)] };
  const same = goals.findLast((goal) => isSameGoal(context, goal, input));
  await vet(same);
  await requireCommit(run, project);
  if (same) {
    context.report({ type: "note", text: `Going on with ${same.id}, which has the same objective and checks.` });
    return context.store
      .write(same.id, context.caller, (state) => {
        setQuota(state, quotaChanges(input));
        return state.goal;
      })
      .then(({ answer }) => answer);
  }
  const { goal } = await addGoal({ ...context, key: undefined }, input);
  const where = project === context.cwd ? "" : `, in ${project}`;
  context.report({ type: "note", text: `Goal ${goal.id}: ${line(goal.objective)}${where}` });
  return findGoal({ ...context, goal: goal.id });
}
