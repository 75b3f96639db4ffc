import { type CheckedCriterion, type Criterion, checkedOf } from "./contract.ts";
import { type Goal, lacksWork, type Standing } from "./goal.ts";
import type { Todo } from "./todo.ts";

export type Proof = "fresh" | "stale" | "failing" | "none";

export const UNTRIED: Standing = { redAtStart: null, proven: false, last: null };

export function standingOf(goal: Goal, criterion: Criterion): Standing {
  return goal.standings[criterion.id] ?? UNTRIED;
}

export function judgeOf(goal: Goal, criterion: Criterion): Criterion["verify"] {
  return standingOf(goal, criterion).byOwner ? "owner" : criterion.verify;
}

/** What proof is tied to. Without git, each new todo counts as a new tree. */
export function treeOf(goal: Goal): string {
  return goal.head?.tree ?? `todos ${goal.seq.todo}`;
}

export function proofOf(goal: Goal, criterion: Criterion): Proof {
  const { last } = standingOf(goal, criterion);
  if (last === null) return "none";
  if (!last.passed) return "failing";
  return last.tree === treeOf(goal) && !lacksWork(goal) ? "fresh" : "stale";
}

/** The criteria of these kinds that are not proven on the newest tree. */
export function unproven(goal: Goal, ...kinds: Criterion["verify"][]): Criterion[] {
  return goal.contract.criteria.filter((each) => kinds.includes(each.verify) && proofOf(goal, each) !== "fresh");
}

export function isAllProven(goal: Goal): boolean {
  return unproven(goal, "check", "review", "owner").length === 0;
}

/** Checks with no result on the newest tree. Slow ones count only when no todo is left, or if never tried. */
export function criteriaDue(goal: Goal, isEnd: boolean): CheckedCriterion[] {
  return checkedOf(goal.contract).filter((criterion) => {
    const { last } = standingOf(goal, criterion);
    return last === null || (last.tree !== goal.head?.tree && (isEnd || criterion.at === "turn"));
  });
}

/** The next criterion for a reviewer, once no todo is left. A review is paid for, so it waits until every check passes. */
export function reviewDue(goal: Goal): Criterion | undefined {
  const open = unproven(goal, "review");
  // A capability's work would move the tree under the others' reviews.
  if (unproven(goal, "check").length > 0 || open.some(({ text }) => text === goal.capability?.criterion))
    return undefined;
  return open.find((criterion) => standingOf(goal, criterion).last?.tree !== treeOf(goal));
}

/** The owner is about to be asked, and the deliverable has yet to be read for their card. */
export function isPreviewDue(goal: Goal): boolean {
  const isTheirTurn = unproven(goal, "owner").length > 0 && unproven(goal, "check", "review").length === 0;
  return isTheirTurn && goal.head !== null && goal.preview?.tree !== goal.head.tree;
}

export function provenCriteria(goal: Goal): CheckedCriterion[] {
  return checkedOf(goal.contract).filter((criterion) => standingOf(goal, criterion).proven);
}

function wasRed(goal: Goal, criteria: readonly Criterion[]): boolean {
  return criteria.some((criterion) => standingOf(goal, criterion).redAtStart === true);
}

export function todoWasRed(goal: Goal, todo: Todo): boolean {
  if (!todo.carriesGoalChecks) return todo.redAtStart === true;
  const ofEachTurn = goal.contract.criteria.filter(({ at }) => at === "turn");
  return wasRed(goal, ofEachTurn);
}

/** What a sign-off is tied to: another tree or another contract needs another one. */
export function signOffSubject(goal: Goal): string {
  return `${goal.head?.tree}@${goal.contract.revision}`;
}

/** Green before is not proof: if nothing was red, the checks show only that nothing broke. */
function isProvenByChecks(goal: Goal): boolean {
  return goal.contract.criteria.length > 0 && (goal.todoWentGreen || wasRed(goal, goal.contract.criteria));
}

/** A goal that a reviewer or the owner judges in any case needs no sign-off beside that. */
export function needsSignOff(goal: Goal): boolean {
  // A capability that only follows the goal's work is never asked whether that met the objective.
  const aside = goal.capability?.leads ? undefined : goal.capability?.criterion;
  if (goal.contract.criteria.some(({ verify, text }) => verify !== "check" && text !== aside))
    return unproven(goal, "owner").length > 0;
  return !isProvenByChecks(goal) && goal.signedOff !== signOffSubject(goal);
}

/** What a goal that is done rests on: someone's word, if any of it does. */
export function weakestProof(goal: Goal): "owner" | "review" | "rule" | "checks" {
  const kinds = goal.contract.criteria.map((criterion) => judgeOf(goal, criterion));
  if (kinds.includes("owner")) return "owner";
  const judged = goal.contract.criteria.filter(({ verify }) => verify === "review");
  if (judged.length > 0) return judged.every((criterion) => standingOf(goal, criterion).byRule) ? "rule" : "review";
  return isProvenByChecks(goal) ? "checks" : "owner";
}
