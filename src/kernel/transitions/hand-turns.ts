import { type Eligibility, eligibility } from "../eligibility.ts";
import { refusal } from "../errors.ts";
import type { GoalState } from "../goal-state.ts";
import { basisOf, gateInTheWay, judge, type Verdict, type Verification, verdict } from "../judge.ts";
import { hasGoalsWork } from "../landing.ts";
import { SIZE } from "../limits.ts";
import { unfinishedTodos } from "../queues.ts";
import { shellWord } from "../text.ts";
import { baselineIn, checksOf, isClosed, type Todo } from "../todo.ts";
import type { Turn } from "../turn.ts";
import { accept, recordVerification } from "./accept.ts";
import { addApproval } from "./approvals.ts";
import { noteFailure } from "./attempts.ts";
import { reportFault } from "./health.ts";
import { startTurn } from "./leases.ts";
import { type Start, setStart } from "./survey.ts";
import { escalates, raiseTestChangeGate } from "./test-changes.ts";
import { endTurn } from "./turn-end.ts";

export interface HandClaim {
  agent: string;
  todo: string | null;
  leaseMs: number;
  projectExists: boolean;
}

function needsGit(state: GoalState, todo: Todo): boolean {
  const { contract } = state.goal;
  const isVerified = contract.criteria.some(({ verify }) => verify !== "owner");
  return isVerified || contract.scope.length > 0 || checksOf(todo, contract).length > 0;
}

/** The todo that the claim would get, or the refusal. */
export function claimable(state: GoalState, claim: HandClaim): Eligibility & { role: "work"; todo: Todo } {
  const { agent, projectExists } = claim;
  const allowed = eligibility(state, { agent, projectExists, todo: claim.todo ? state.todo(claim.todo) : undefined });
  const { todo, route, reason } = allowed;
  if (allowed.role !== "work" || todo === null) {
    const plan = `pawl todo add TITLE --goal ${state.goal.id} --agent ${shellWord(agent)}`;
    const hint = `Next: ${route === "replan_required" ? plan : allowed.next}`;
    throw refusal("not_claimable", reason, hint, { state: allowed.state, route });
  }
  return { ...allowed, role: "work", todo };
}

/**
 * Notes what a todo's change in a checkout is measured from. An agent that leaves a todo unfinished leaves its edits in
 * the checkout, so its next todo there answers for them too, and moving on launders nothing.
 */
function noteBaseline(state: GoalState, todo: Todo, agent: string, checkout: HandCheckout): void {
  const { snapshot, root, names } = checkout;
  if (baselineIn(todo, names)) return;
  const [last] = state.stored("latestTurn", agent);
  const left = last && state.todoOf(last);
  const inherited = left && !isClosed(left) ? baselineIn(left, names) : undefined;
  const here = inherited ?? { ...snapshot, checkout: root };
  if (!todo.baseline) {
    approveEditsBetween(state, checkout);
    todo.baseline = (inherited && left?.baseline) ?? here;
    delete todo.movedTo;
  }
  if (!baselineIn(todo, names)) todo.movedTo = [...(todo.movedTo ?? []), here].slice(-SIZE.list);
}

/** What changed in a checkout while no todo was under way there is the owner's doing, to its tests too. */
function approveEditsBetween(state: GoalState, { snapshot, root, names, contains }: HandCheckout): void {
  const { head, hasRefusedEdits } = state.goal;
  if (!head || head.tree === snapshot.tree || hasRefusedEdits) return;
  if (contains !== head.commit && !hasGoalsWork(state.goal, root)) return;
  if (unfinishedTodos(state).some((todo) => baselineIn(todo, names))) return;
  addApproval(state, { from: head.commit, to: snapshot.commit, files: null });
}

export interface HandCheckout extends Start {
  root: string;
  /** `root`, and what the checkout was called before its project was shared. */
  names: string[];
  /** The goal's head, if the checkout has its work. */
  contains?: string | undefined;
}

/** `checkout` is the agent's own as it is now, or null without git. */
export function claimByHand(
  state: GoalState,
  claim: HandClaim,
  checkout: HandCheckout | null,
): { turn: Turn; todo: Todo } {
  const allowed = claimable(state, claim);
  const { todo } = allowed;
  if (checkout) setStart(state, checkout);
  else if (needsGit(state, todo)) {
    const message = "Scope and checks are verified on git snapshots, and the project is not a git repository.";
    throw refusal("no_git", message, "Run git init in it, then claim again.");
  }
  if (checkout) noteBaseline(state, todo, claim.agent, checkout);
  return { todo, turn: startTurn(state, allowed, { agent: claim.agent, host: null, leaseMs: claim.leaseMs }) };
}

export interface HandCompletion {
  /** The agent's own account, which is a claim and never proof. */
  account: string | null;
  /** Null without git. */
  seen: Verification | null;
  /** The checkout that the candidate is a plain snapshot of, if it is one. */
  checkout: string | null;
}

function judgeByHand(state: GoalState, turn: Turn, todo: Todo, { account, seen }: HandCompletion): Verdict {
  if (todo.restated) {
    todo.restated = false;
    return verdict("validation_failed", `The owner has changed this step. Read it again: pawl todo show ${todo.id}`);
  }
  if (account === null && checksOf(todo, state.goal.contract).length === 0) {
    return verdict("validation_failed", "The todo has no check, so say what was done with --evidence TEXT.");
  }
  if (seen) return judge(state, turn, "done", seen);
  if (needsGit(state, todo)) return verdict("validation_failed", "Scope and checks cannot be verified without git.");
  return verdict("validated_completion", "It has no check; this is the agent's word.");
}

/** A refusal keeps the lease. Nothing comes back when the goal moved during the verification, which must be redone. */
export function completeByHand(state: GoalState, turn: Turn, completion: HandCompletion): Verdict | undefined {
  const { goal } = state;
  const { seen, checkout, account } = completion;
  const todo = state.todo(turn.todo ?? "");
  if (seen) recordVerification(state, turn, seen);
  if (seen && seen.basis !== basisOf(goal, todo)) return undefined;

  const result = gateInTheWay(state, turn) ?? judgeByHand(state, turn, todo, completion);
  Object.assign(turn, { wroteBack: true, resultKind: result.kind, reason: result.reason });
  turn.summary = account ?? turn.summary;
  if (result.kind !== "validated_completion") {
    if (result.fault) reportFault(state, result.fault);
    if (result.testChange && escalates(todo)) raiseTestChangeGate(state, todo, result.testChange, null);
    if (result.testChange) goal.hasRefusedEdits = true;
    noteFailure(todo, result);
    state.emit("turn.refused", { turn: turn.id, todo: todo.id, result_kind: result.kind, reason: result.reason });
    return result;
  }
  endTurn(state, turn, result.kind, result.reason);
  accept(state, turn, seen);
  goal.hasRefusedEdits = false;
  if (checkout !== null && goal.head) {
    Object.assign(goal, { headCheckout: checkout, anchor: { commit: goal.head.commit, uncommitted: true, checkout } });
  }
  return result;
}
