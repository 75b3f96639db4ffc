import type { GateOption } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import type { Denial } from "../host-report.ts";
import { PATIENCE } from "../limits.ts";
import { quoted, some } from "../text.ts";
import type { Todo } from "../todo.ts";
import { raise } from "./gates.ts";

export function options(labels: Record<string, string>): GateOption[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

/** Parks a todo behind one gate. Other work goes on. */
export function park(state: GoalState, todo: Todo, why: string, open = raise): void {
  todo.status = "blocked";
  todo.restUntil = 0;
  state.emit("todo.parked", { todo: todo.id, reason: why });
  const choices = options({
    retry: "Try again, from the edits so far",
    replan: "Have it split into smaller todos",
    drop: "Cancel this todo",
  });
  const title = `${quoted(todo.title)} is stuck. What now?`;
  const detail = todo.turn === null ? why : `${why} Details: pawl turn show ${todo.turn}`;
  open(state, todo.id, { cause: "stuck", title, detail, options: choices }, [todo]);
}

export function raiseDependencyGate(state: GoalState, cancelled: Todo, dependents: Todo[], open = raise): void {
  const title = `${quoted(cancelled.title)} was cancelled. Go on without it?`;
  const detail = `It was to come before ${some(dependents.map((todo) => quoted(todo.title)))}.`;
  const choices = options({ proceed: "Go on without it", drop: "Cancel the todos that depend on it" });
  open(state, cancelled.id, { cause: "dependency", title, detail, options: choices }, dependents);
}

export function raiseCommandGate(state: GoalState, todo: Todo, command: string): void {
  const title = `May Pawl run ${quoted(command)} as a check?`;
  const detail = `An agent gave it as the check of ${quoted(todo.title)}. It would run with your rights:\n${command}`;
  const choices = options({ approve: "Run it as a check in this goal", reject: "Cancel the todos that need it" });
  const asking = { title, detail, options: choices, kind: "write_access", grants: [command] };
  raise(state, command, { cause: "command", ...asking }, [todo]);
}

export function raisePermissionGate(state: GoalState, todo: Todo, denied: Denial[]): void {
  const grants = [...new Set(denied.flatMap((denial) => denial.grant ?? []))];
  const refused = [...new Set(denied.map((denial) => denial.what))].join("\n");
  if (grants.length === 0) {
    park(state, todo, `The host was denied something that a contract cannot allow: ${refused}.`);
    return;
  }
  const title = `May the agent use ${some(
    grants.map((grant) => quoted(grant, 60)),
    2,
  )}?`;
  const detail = `A turn on ${quoted(todo.title)} stopped after it was denied:\n${refused}\nApproving allows:\n${grants.join("\n")}`;
  const choices = options({ approve: "Allow it in this goal", reject: "Go on without it" });
  const asking = { title, detail, options: choices, kind: "write_access", grants };
  raise(state, grants.join("\n"), { cause: "permission", ...asking }, [todo]);
}

/** Hands work that gets nowhere to the owner: the todo if there is one, or else the goal. */
export function stall(state: GoalState, todo: Todo | null, why: string): void {
  if (todo) park(state, todo, why);
  else raiseStalledGate(state, why);
}

/** Questions that take their defaults hold nothing, so a planner could otherwise ask them for ever. */
export function countIdlePlan(state: GoalState, todo: Todo | null): void {
  const plans = ++state.goal.idlePlans;
  if (plans >= PATIENCE.idlePlans) stall(state, todo, `The last ${plans} plans finished nothing.`);
}

export function raiseStalledGate(state: GoalState, why: string): void {
  const title = `${quoted(state.goal.contract.objective)} is getting nowhere. What now?`;
  const choices = options({
    retry: "Try once more. Or say what to do, and that becomes a todo",
    cancel: "Cancel the goal",
  });
  raise(state, "", { cause: "stalled", title, detail: why, options: choices }, "goal");
}
