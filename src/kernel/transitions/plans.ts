import type { GoalState } from "../goal-state.ts";
import type { ProposedTodo } from "../host-report.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { firstOfQueue } from "../queues.ts";
import { planErrors } from "../spec/plan-errors.ts";
import { FIRST_STEP } from "../spec/spec.ts";
import { clip, oneLine } from "../text.ts";
import type { Todo } from "../todo.ts";
import { park } from "./own-gates.ts";
import { addTodo, dependOn, waitsFor } from "./todos.ts";

/** A goal that never had a todo gets one that carries its checks. */
export function addFirstTodo(state: GoalState): void {
  const { contract, seq, status, capability } = state.goal;
  if (seq.todo > 0 || capability?.leads || status !== "active") return;
  const title = clip(oneLine(contract.objective), SIZE.title);
  addTodo(state, { title, carriesGoalChecks: true, step: FIRST_STEP, covers: contract.criteria.map(({ id }) => id) });
}

/** Asks for a plan turn to split a todo, unless planning has already been tried to no effect. */
export function requestPlan(state: GoalState, todo: Todo, why: string): void {
  if (state.goal.idlePlans < PATIENCE.idlePlans) todo.planDue = why;
  else park(state, todo, `${why} The last ${PATIENCE.idlePlans} plans finished nothing.`);
}

/** Why these todos cannot join the plan, or nothing. Among themselves they go by their titles. */
export function planFault(state: GoalState, proposals: readonly ProposedTodo[]): string | undefined {
  const { criteria } = state.goal.contract;
  const named = proposals.flatMap(({ after }) => after);
  const existing = state.rows("todo", named).map(({ id }) => id);
  const steps = newProposals(proposals, null).map(({ title, after, covers, paths }) => ({
    ...{ id: title, dependsOn: after, paths },
    covers: covers.map((name) => criteria.find(({ text }) => text === name)?.id ?? name),
  }));
  return planErrors(steps, criteria, new Set(existing))[0]?.message;
}

/** The proposals that `source` has not made before, each once. */
export function newProposals(proposals: readonly ProposedTodo[], source: Todo | null): ProposedTodo[] {
  const isFirst = (title: string, index: number): boolean => proposals.findIndex((p) => p.title === title) === index;
  return proposals.filter(({ title }, index) => isFirst(title, index) && !source?.proposed.includes(title));
}

export function addProposals(state: GoalState, proposals: readonly ProposedTodo[], source: Todo | null): Todo[] {
  const added = new Map<string, Todo>();
  const fresh = newProposals(proposals, source);
  for (const proposal of fresh)
    added.set(proposal.title, addTodo(state, { ...proposal, after: [], priority: source?.priority }, "agent"));
  for (const { title, after } of fresh) {
    const todo = added.get(title);
    const ids = after.map((name) => added.get(name)?.id ?? name);
    if (todo) dependOn(state, todo, ids);
  }
  if (source) source.proposed = [...source.proposed, ...added.keys()].slice(-SIZE.todosPerResult);
  return [...added.values()];
}

/** The todo comes after its parts and keeps its check, so no plan can make a check go away. */
export function split(state: GoalState, todo: Todo, parts: readonly Todo[]): void {
  const before = parts.filter((part) => !waitsFor(state, part, todo)).map(({ id }) => id);
  dependOn(state, todo, before);
  Object.assign(todo, { planDue: null, turnsSincePlan: 0, failures: 0, hasWork: todo.hasWork || before.length > 0 });
  state.emit("todo.split", { todo: todo.id, parts: before });
}

/** By hand there is no plan turn: a todo that an agent adds while a plan is due is that plan. */
export function planByHand(state: GoalState, part: Todo): void {
  const [due] = firstOfQueue(state, "plan", 1);
  if (!due) return;
  split(state, due, [part]);
  state.goal.idlePlans += 1;
}
