import type { Criterion } from "./contract.ts";
import type { Goal, Standing } from "./goal.ts";
import type { Todo } from "./todo.ts";

export type Proof = "fresh" | "stale" | "failing" | "none";

export const UNTRIED: Standing = { redAtStart: null, proven: false, last: null };

export function standingOf(goal: Goal, criterion: Criterion): Standing {
  return goal.standings[criterion.id] ?? UNTRIED;
}

export function proofOf(goal: Goal, criterion: Criterion): Proof {
  const { last } = standingOf(goal, criterion);
  if (last === null) return "none";
  if (!last.passed) return "failing";
  return last.tree === goal.head?.tree ? "fresh" : "stale";
}

export function isAllProven(goal: Goal): boolean {
  return goal.contract.criteria.every((criterion) => proofOf(goal, criterion) === "fresh");
}

/** Criteria with no result on the newest tree. Slow ones count only when no todo is left, or if never tried. */
export function criteriaDue(goal: Goal, isEnd: boolean): Criterion[] {
  return goal.contract.criteria.filter((criterion) => {
    const { last } = standingOf(goal, criterion);
    return last === null || (last.tree !== goal.head?.tree && (isEnd || criterion.at === "turn"));
  });
}

export function provenCriteria(goal: Goal): Criterion[] {
  return goal.contract.criteria.filter((criterion) => standingOf(goal, criterion).proven);
}

function wasRed(goal: Goal, criteria: readonly Criterion[]): boolean {
  return criteria.some((criterion) => standingOf(goal, criterion).redAtStart === true);
}

export function todoWasRed(goal: Goal, todo: Todo): boolean {
  if (!todo.carriesGoalChecks) return todo.redAtStart === true;
  return wasRed(
    goal,
    goal.contract.criteria.filter((criterion) => criterion.at === "turn"),
  );
}

/** What a sign-off is tied to: another tree or another contract needs another one. */
export function signOffSubject(goal: Goal): string {
  return `${goal.head?.tree}@${goal.contract.revision}`;
}

/** Green before is not proof: if nothing was red, the checks show only that nothing broke. */
export function isProvenByChecks(goal: Goal): boolean {
  return goal.contract.criteria.length > 0 && (goal.todoWentGreen || wasRed(goal, goal.contract.criteria));
}

export function needsSignOff(goal: Goal): boolean {
  return !isProvenByChecks(goal) && goal.signedOff !== signOffSubject(goal);
}
