import { type Eligibility, eligibility } from "../kernel/eligibility.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import { quotaWindow } from "../kernel/quota-window.ts";
import type { Todo } from "../kernel/todo.ts";
import { settle } from "../kernel/transitions/settle.ts";
import { isFolder } from "../providers/files.ts";
import { type GoalStateJson, goalStateJson } from "../views/goal-json.ts";
import { type QuotaJson, quotaJson } from "../views/quota-json.ts";
import { type TodoJson, todoJson } from "../views/todo-json.ts";

/** The kernel's answer, given the one fact that only the file system knows. */
export function mayRun(state: GoalState, agent: string | null = null, todo?: Todo, hosts?: string[]): Eligibility {
  return eligibility(state, { projectExists: isFolder(state.goal.project), agent, todo, hosts });
}

/** The goal as it will stand once the transition commits. */
export function presentGoal(state: GoalState): { goal: GoalStateJson } {
  settle(state);
  return { goal: goalStateJson(state.countedGoal(), mayRun(state)) };
}

export function presentTodo(state: GoalState, todo: Todo): { todo: TodoJson } {
  return { todo: todoJson(todo, state.goal.contract, state.now) };
}

export function presentQuota(state: GoalState): { quota: QuotaJson } {
  return { quota: quotaJson(quotaWindow(state)) };
}
