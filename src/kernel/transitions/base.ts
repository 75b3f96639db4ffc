import type { Snapshot } from "../evidence.ts";
import type { BaseMerge } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { clip, some } from "../text.ts";
import { isClosed, type KeptEdits, type Todo } from "../todo.ts";
import { addApproval } from "./approvals.ts";
import { addTodo, cancelTodos } from "./todos.ts";

/** The todo for the last conflict with the base branch, finished or not. */
export function mergeTodoOf(state: GoalState): Todo | null {
  return state.goal.mergeTodo === null ? null : state.todo(state.goal.mergeTodo);
}

/** The goal's head now has the base branch's commits, so their tests are the approved ones. */
export function recordBase(state: GoalState, { from, tip, origin, anchor }: BaseMerge): void {
  Object.assign(state.goal, { base: { tip, origin }, anchor, mergeTodo: null });
  addApproval(state, { from, to: tip, files: null });
  state.emit("base.merged", { branch: state.goal.baseBranch, commit: tip, head: state.goal.head?.commit });
}

/** Takes a merge that had no conflict, unless the goal has moved from `onto` meanwhile. */
export function takeBase(state: GoalState, onto: string, head: Snapshot, merge: BaseMerge): boolean {
  const { goal } = state;
  const todo = mergeTodoOf(state);
  if (goal.head?.commit !== onto || todo?.status === "claimed" || goal.status === "cancelled") return false;
  if (todo) cancelTodos(state, [todo]);
  if (head.commit !== onto) Object.assign(goal, { head, headCheckout: null });
  recordBase(state, merge);
  return true;
}

/** The commit that it was to merge has left the base branch. */
export function dropMergeTodo(state: GoalState): boolean {
  const todo = mergeTodoOf(state);
  if (!todo || todo.status === "claimed") return false;
  cancelTodos(state, [todo]);
  state.goal.mergeTodo = null;
  return true;
}

/** A conflict is nobody's failed attempt. It becomes the next todo, which starts from the files with their markers. */
export function addMergeTodo(state: GoalState, tip: string, kept: KeptEdits): boolean {
  const { goal } = state;
  const last = mergeTodoOf(state);
  if ((last && (last.merges === tip || !isClosed(last))) || goal.status === "cancelled") return false;
  const title = clip(`Merge ${goal.baseBranch}: resolve the conflict in ${some(kept.conflicts)}`, SIZE.title);
  const expectedOutput = `No conflict marker is left, and both this goal's work and the new commits on ${goal.baseBranch} are kept. A file that has no markers, such as one that either side deleted, starts as ${goal.baseBranch} has it; git diff shows what the goal had.`;
  const todo = addTodo(state, { title, expectedOutput, priority: 0 }, "agent");
  Object.assign(todo, { kept, merges: tip });
  goal.mergeTodo = todo.id;
  return true;
}
