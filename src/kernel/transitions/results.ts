import type { Criterion } from "../contract.ts";
import { type Evidence, passed } from "../evidence.ts";
import { hasMergedBase } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { standingOf } from "../proof.ts";
import { unfinishedTodos } from "../queues.ts";
import { clip, quoted } from "../text.ts";
import { addTodo } from "./todos.ts";

const FLAKY_KEPT = 20;

/** A flake blames nobody, and is noted so that the owner can mend the check. */
function noteFlake(state: GoalState, { id, command }: Evidence): void {
  const { goal } = state;
  if (goal.flaky.includes(command)) return;
  goal.flaky = [...goal.flaky, command].slice(-FLAKY_KEPT);
  state.emit("check.flaky", { command, evidence: id });
}

/** Keeps what Pawl saw. */
export function recordRuns(state: GoalState, runs: readonly Evidence[]): void {
  state.evidence.push(...runs);
  for (const run of runs) if (run.flaky) noteFlake(state, run);
}

/** Notes a check's result on the goal's newest tree. No turn can break what is proven, but others' commits can. */
export function recordResult(state: GoalState, criterion: Criterion, evidence: Evidence): void {
  const { goal } = state;
  const { id, check, at } = criterion;
  const standing = standingOf(goal, criterion);
  const last = { tree: evidence.tree ?? "", passed: passed(evidence), evidence: evidence.id };
  goal.standings[id] = { ...standing, proven: last.passed, last };
  if (last.passed && standing.redAtStart && last.tree === goal.start?.tree) noteFlake(state, evidence);

  if (!hasMergedBase(goal) || at !== "turn" || !standing.proven || last.passed) return;
  if (unfinishedTodos(state).some((todo) => todo.check === check)) return;
  const title = clip(`Make ${quoted(check)} pass again after the merge of ${goal.baseBranch}`, SIZE.title);
  // Mending what others broke proves nothing of the goal's own work, and another todo may well mend it first.
  Object.assign(addTodo(state, { title, check, covers: [id], priority: 0 }, "agent"), {
    redAtStart: false,
    hasWork: true,
  });
}
