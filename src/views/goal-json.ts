import { isAtRest } from "../kernel/actor.ts";
import { criterionOf } from "../kernel/capability/capability.ts";
import { type Criterion, researchFields } from "../kernel/contract.ts";
import { iso } from "../kernel/duration.ts";
import type { Eligibility, Route, State } from "../kernel/eligibility.ts";
import { branchOf, type Goal, type GoalStatus, hasUnlandedWork, isUnconfirmed } from "../kernel/goal.ts";
import { judgeOf, type Proof, proofOf, signOffSubject, standingOf } from "../kernel/proof.ts";
import { QUEUES_OF_STATUS, TODO_STATUSES, type TodoStatus } from "../kernel/todo.ts";

export interface CriterionJson {
  id: string;
  text: string;
  /** Who says that it holds: a command, a reviewing model or the owner. */
  verify: Criterion["verify"];
  /** The same, but for a review that the owner ended. */
  judge: Criterion["verify"];
  /** The capability that answers for it. */
  capability: string | null;
  /** That capability judged it by its own rule, from what Pawl saw, and no reviewing model did. */
  by_rule: boolean;
  check: string | null;
  at: "turn" | "end";
  proof: Proof;
  /** Null until the check has been tried on the goal's start. */
  red_at_start: boolean | null;
  /** The id of its latest run or review. */
  evidence: string | null;
}

export interface GoalJson {
  id: string;
  objective: string;
  status: GoalStatus;
  revision: number;
  /** An amendment is being drafted, or waits to be confirmed. */
  amending: boolean;
  project: string;
  branch: string;
  /** The newest accepted commit. */
  commit: string | null;
  /** There is accepted work that the owner's checkout lacks. */
  unlanded: boolean;
  /** The owner approved this very tree, where the checks alone proved nothing. */
  signed_off: boolean;
  criteria: CriterionJson[];
  /** Checks that have failed and then passed on one tree. */
  flaky: string[];
  scope: string[];
  protect: string[];
  unprotect: string[];
  probe: string | null;
  /** The branch that it follows. */
  base_branch: string | null;
  setup: string | null;
  copy: string[];
  allow: string[];
  guards: string[];
  authority_sources: string[];
  /** For a research goal, its six fields under their keys in a goal file. */
  research: Record<string, string | string[]> | null;
  agents: string[];
  check_timeout_ms: number;
  self_repair: boolean;
  todos: Record<TodoStatus, number>;
  open_gates: number;
  handoff: string | null;
  fault: { message: string; hint: string; output: string } | null;
  created_at: string;
}

/** A goal, with whether a turn may run and who must act next. */
export interface GoalStateJson extends GoalJson {
  state: State;
  route: Route;
  reason: string;
  /** The command that moves it on. */
  next: string;
}

export function todoCount(goal: Goal, status: TodoStatus): number {
  return QUEUES_OF_STATUS[status].reduce((sum, queue) => sum + goal.tally.todos[queue], 0);
}

function goalJson(goal: Goal): GoalJson {
  const { contract, fault } = goal;
  return {
    id: goal.id,
    objective: contract.objective,
    status: goal.status,
    revision: contract.revision,
    research: goal.contract.research && researchFields(goal.contract.research),
    amending: goal.drafting !== null && !isUnconfirmed(goal),
    project: goal.project,
    branch: branchOf(goal.id),
    commit: goal.head?.commit ?? null,
    unlanded: hasUnlandedWork(goal),
    signed_off: goal.signedOff === signOffSubject(goal),
    criteria: contract.criteria.map((criterion) => ({
      id: criterion.id,
      text: criterion.text,
      verify: criterion.verify,
      judge: judgeOf(goal, criterion),
      capability: (criterion === criterionOf(goal) && goal.capability?.name) || null,
      by_rule: standingOf(goal, criterion).byRule === true,
      check: criterion.check,
      at: criterion.at,
      proof: proofOf(goal, criterion),
      red_at_start: standingOf(goal, criterion).redAtStart,
      evidence: (criterion.verify !== "owner" && standingOf(goal, criterion).last?.evidence) || null,
    })),
    flaky: goal.flaky,
    scope: contract.scope,
    protect: contract.protect,
    unprotect: contract.unprotect,
    probe: contract.probe,
    base_branch: goal.baseBranch,
    setup: contract.setup,
    copy: contract.copy,
    allow: contract.allow,
    guards: contract.guards,
    authority_sources: contract.authoritySources,
    agents: contract.agents,
    check_timeout_ms: contract.checkTimeoutMs,
    self_repair: contract.selfRepair,
    todos: Object.fromEntries(TODO_STATUSES.map((status) => [status, todoCount(goal, status)])) as GoalJson["todos"],
    open_gates: goal.tally.openGates,
    handoff: goal.handoff,
    fault: fault && { message: fault.message, hint: fault.hint, output: fault.output },
    created_at: iso(goal.createdAt),
  };
}

/** What the owner does with a goal that is done. */
export function landOrShow(goal: Goal): string {
  return `pawl goal ${hasUnlandedWork(goal) ? "land" : "show"} ${goal.id}`;
}

export function goalStateJson(goal: Goal, { state, route, reason, next }: Eligibility): GoalStateJson {
  return {
    ...goalJson(goal),
    state,
    route,
    reason,
    next: isAtRest(goal, state) && hasUnlandedWork(goal) ? `pawl goal land ${goal.id}` : next,
  };
}
