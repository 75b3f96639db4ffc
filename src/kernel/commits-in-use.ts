import type { Gate } from "./gate.ts";
import type { Goal } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import type { Approval } from "./protection/approval.ts";
import { unfinishedTodos } from "./queues.ts";
import { baselinesOf, type Todo } from "./todo.ts";

function among(commits: (string | null | undefined)[], approvals: Pick<Approval, "from" | "to">[]): string[] {
  for (const { from, to } of approvals) commits.push(from, to);
  return commits.filter((commit) => commit !== null && commit !== undefined);
}

export function commitsOfGoal({ start, head, anchor, base, approved }: Goal): string[] {
  return among([start?.commit, head?.commit, anchor?.commit, base?.tip, base?.origin, approved.commit], approved.since);
}

export function commitsOfTodo(todo: Todo): string[] {
  const { kept, merges, acceptedTestChanges } = todo;
  const baselines = baselinesOf(todo).map(({ commit }) => commit);
  return among([kept?.commit, kept?.base, ...baselines, merges], acceptedTestChanges);
}

export function commitsOfGate({ change }: Gate): string[] {
  return change ? among([change.base, change.candidate, change.restored], [change.approval]) : [];
}

/** Every commit that the goal may still have to read. Any other that it once kept is only history. */
export function commitsInUse(state: GoalState): string[] {
  const [todos, gates] = [unfinishedTodos(state), state.stored("openGates", null)];
  const trials = state.goal.capability?.trials ?? [];
  return [
    ...new Set([commitsOfGoal(state.goal), trials, todos.flatMap(commitsOfTodo), gates.flatMap(commitsOfGate)].flat()),
  ];
}
