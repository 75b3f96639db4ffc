import type { GateOption } from "../gate.ts";
import { branchOf } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import type { Denial } from "../host-report.ts";
import { PATIENCE } from "../limits.ts";
import { signOffSubject } from "../proof.ts";
import { quoted, some } from "../text.ts";
import type { Todo } from "../todo.ts";
import { raise } from "./gates.ts";

export function options(labels: Record<string, string>): GateOption[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

/** Parks a todo behind one gate. Other work goes on. */
export function park(state: GoalState, todo: Todo, why: string): void {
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
  raise(state, todo.id, { cause: "stuck", title, detail, options: choices }, [todo]);
}

export function raiseDependencyGate(state: GoalState, cancelled: Todo, dependents: Todo[]): void {
  const title = `${quoted(cancelled.title)} was cancelled. Go on without it?`;
  const detail = `It was to come before ${some(dependents.map((todo) => quoted(todo.title)))}.`;
  const choices = options({ proceed: "Go on without it", drop: "Cancel the todos that depend on it" });
  raise(state, cancelled.id, { cause: "dependency", title, detail, options: choices }, dependents);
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

export function raiseProposalGate(state: GoalState): void {
  const { contract, quota } = state.goal;
  const terms = {
    Objective: [contract.objective],
    Checks: contract.criteria.map((criterion) => criterion.check),
    Setup: contract.setup === null ? [] : [contract.setup],
    Scope: contract.scope.length > 0 ? contract.scope : ["the whole project"],
    Probe: contract.probe === null ? [] : [contract.probe],
    Protects: contract.protect,
    "Does not protect": contract.unprotect,
    "Hosts may use": contract.allow,
    "Files to copy": contract.copy,
    Guards: contract.guards,
    "Authority sources": contract.authoritySources,
    "Only for": contract.agents,
    "Self-repair": contract.selfRepair ? ["on"] : [],
    Limits: [`compute ${quota.compute}`, `${quota.maxTurns ?? "any number of"} turns in ${quota.windowHours}h`],
  };
  const lines = Object.entries(terms).flatMap(([name, values]) =>
    values.map((value) => `- ${name}: ${value.replaceAll("\n", "\n  ")}`),
  );
  const title = `An agent proposes the goal ${quoted(contract.objective)}. Start it?`;
  const choices = options({ approve: "Confirm the contract and its commands", reject: "Cancel the goal" });
  raise(state, "", { cause: "proposal", title, detail: lines.join("\n"), options: choices, kind: "scope" }, "goal");
}

export function raiseSignOff(state: GoalState): void {
  const { goal } = state;
  const title = `Is ${quoted(goal.contract.objective)} done?`;
  const where = goal.hasBranch ? `on ${branchOf(goal.id)}` : "in your checkout";
  const detail =
    "Every check passes, but none failed before the work, so they show only that nothing broke. " +
    `The work is ${where}: pawl goal diff ${goal.id}`;
  const choices = options({ approve: "It is done. Otherwise say what is missing, and that becomes a todo" });
  raise(
    state,
    signOffSubject(goal),
    { cause: "sign_off", title, detail, options: choices, kind: "acceptance" },
    "goal",
  );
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
