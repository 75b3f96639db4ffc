import type { Gate } from "./gate.ts";
import type { Goal } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import { unfinishedTodos } from "./queues.ts";
import type { Todo } from "./todo.ts";

/** The commits that a goal, unfinished todos and open gates name. */
export function commitsOf({ goal, todos = [], gates = [] }: { goal?: Goal; todos?: Todo[]; gates?: Gate[] }): string[] {
  const { start, head, anchor, base, approved }: Partial<Goal> = goal ?? {};
  const held = gates.flatMap(({ change }) => change ?? []);
  const approvals = [
    ...(approved?.since ?? []),
    ...todos.flatMap((todo) => todo.acceptedTestChanges),
    ...held.map(({ approval }) => approval),
  ];
  const commits = [
    [start?.commit, head?.commit, anchor?.commit, base?.tip, base?.origin, approved?.commit],
    ...approvals.map(({ from, to }) => [from, to]),
    ...todos.map(({ kept, baseline, merges }) => [kept?.commit, kept?.base, baseline?.commit, merges]),
    ...held.map((change) => [change.base, change.candidate, change.restored]),
  ];
  return [...new Set(commits.flat().flatMap((commit) => commit ?? []))];
}

/** Every commit that the goal may still have to read. Any other that it once kept is only history. */
export function commitsInUse(state: GoalState): string[] {
  return commitsOf({ goal: state.goal, todos: unfinishedTodos(state), gates: state.stored("openGates", null) });
}
