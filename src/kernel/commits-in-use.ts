import type { GoalState } from "./goal-state.ts";
import { unfinishedTodos } from "./queues.ts";

/** Every commit that the goal may still have to read. Any other that it once kept is only history. */
export function commitsInUse(state: GoalState): string[] {
  const { start, head, anchor, base, approved } = state.goal;
  const todos = unfinishedTodos(state);
  const held = state.stored("openGates", null).flatMap(({ change }) => change ?? []);
  const approvals = [
    ...approved.since,
    ...todos.flatMap((todo) => todo.acceptedTestChanges),
    ...held.map(({ approval }) => approval),
  ];
  const commits = [
    [start?.commit, head?.commit, anchor?.commit, base?.tip, base?.origin, approved.commit],
    ...approvals.map(({ from, to }) => [from, to]),
    ...todos.map(({ kept, baseline, merges }) => [kept?.commit, kept?.base, baseline?.commit, merges]),
    ...held.map((change) => [change.base, change.candidate, change.restored]),
  ];
  return [...new Set(commits.flat().flatMap((commit) => commit ?? []))];
}
