import { type Eligibility, eligibility } from "../eligibility.ts";
import { refusal } from "../errors.ts";
import { type Evidence, howItEnded, passed } from "../evidence.ts";
import type { GoalState } from "../goal-state.ts";
import { basisOf, gateInTheWay, judge, type Verdict, type Verification, verdict } from "../judge.ts";
import { quoted, shellWord, some } from "../text.ts";
import { checksOf, type Todo } from "../todo.ts";
import type { Turn } from "../turn.ts";
import { accept, recordVerification } from "./accept.ts";
import { countAttempt, noteFailure } from "./attempts.ts";
import { reportFault } from "./health.ts";
import { renew, startTurn } from "./leases.ts";
import { type Start, setStart } from "./survey.ts";
import { finishTodo, requireUnfinished } from "./todos.ts";
import { endTurn } from "./turn-end.ts";

export interface HandClaim {
  agent: string;
  todo: string | null;
  leaseMs: number;
  projectExists: boolean;
}

function needsGit(state: GoalState, todo: Todo): boolean {
  const { contract } = state.goal;
  return contract.scope.length + contract.criteria.length + checksOf(todo, contract).length > 0;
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

/** `checkout` is the agent's own as it is now, or null without git. */
export function claimByHand(state: GoalState, claim: HandClaim, checkout: Start | null): { turn: Turn; todo: Todo } {
  const allowed = claimable(state, claim);
  const { todo } = allowed;
  if (checkout) setStart(state, checkout);
  else if (needsGit(state, todo)) {
    const message = "Scope and checks are verified on git snapshots, and the project is not a git repository.";
    throw refusal("no_git", message, "Run git init in it, then claim again.");
  }
  todo.baseline ??= checkout?.snapshot ?? null;
  return { todo, turn: startTurn(state, allowed, { agent: claim.agent, host: null, leaseMs: claim.leaseMs }) };
}

/** Who says that they hold a lease. The turn's id, when given, fences out an earlier lease under the same name. */
export interface Holder {
  agent: string | null;
  turn: string | null;
}

function requireHandDriven(turn: Turn): Turn {
  if (turn.host === null) return turn;
  throw refusal(
    "runner_turn",
    `The turn ${turn.id} belongs to a runner.`,
    "End the turn with its result; Pawl does the rest.",
  );
}

export function leaseOf(state: GoalState, todoId: string, holder: Holder): Turn {
  const todo = requireUnfinished(state.todo(todoId));
  const lease = todo.status === "claimed" ? state.turn(todo.turn ?? "") : null;
  const claim = `pawl todo claim ${todo.id} --agent ${shellWord(holder.agent ?? "NAME")}`;
  if (lease === null) throw refusal("no_lease", `The todo ${todo.id} has no live lease.`, `Claim it: ${claim}`);
  if (holder.turn !== null && holder.turn !== lease.id) {
    const message = `The turn ${holder.turn} no longer holds ${todo.id}; ${lease.agent} has leased it since.`;
    throw refusal("lease_lost", message, "Stop working on it, and ask for other work: pawl quota should-run");
  }
  if (holder.agent !== lease.agent) {
    throw refusal(
      "not_holder",
      `The todo ${todo.id} is leased to ${lease.agent}.`,
      "Ask for other work: pawl todo claim",
    );
  }
  return requireHandDriven(lease);
}

export function updateByHand(state: GoalState, turn: Turn, note: string): void {
  Object.assign(turn, { wroteBack: true, summary: note });
  // A note after a refused completion does not make that work valid.
  turn.resultKind ??= "validated_progress";
  turn.reason ??= "Progress was written back by hand; no check ran.";
  state.todo(turn.todo ?? "").handoff = note;
  renew(state, turn, turn.leaseMs);
  state.emit("turn.updated", { turn: turn.id, todo: turn.todo, note });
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
    noteFailure(todo, result);
    state.emit("turn.refused", { turn: turn.id, todo: todo.id, result_kind: result.kind, reason: result.reason });
    return result;
  }
  endTurn(state, turn, result.kind, result.reason);
  accept(state, turn, seen);
  if (checkout !== null && goal.head) {
    Object.assign(goal, { headCheckout: checkout, anchor: { commit: goal.head.commit, uncommitted: true } });
  }
  return result;
}

/** The owner may take any lease away; an agent may give up its own. */
export function releaseTodo(state: GoalState, todo: Todo, holder: Holder): void {
  const isOwners = state.caller.role === "owner" && todo.status === "claimed";
  release(state, isOwners ? state.turn(todo.turn ?? "") : leaseOf(state, todo.id, holder));
}

/** Ends a live turn with whatever it last wrote back. With nothing, it is no failed attempt. */
function release(state: GoalState, turn: Turn): void {
  endTurn(state, turn, turn.resultKind ?? "wait", turn.reason ?? "The lease was released.");
  countAttempt(state, turn);
}

/** Settles a hand-driven turn once. `slots` can raise the charge, but not bring it under the turn's duration. */
export function spendSlot(state: GoalState, holder: Holder & { agent: string }, slots: number | null): Turn {
  const turn = holder.turn === null ? state.stored("latestTurn", holder.agent)[0] : state.turn(holder.turn);
  if (turn?.agent !== holder.agent) {
    const message = `${quoted(holder.agent)} has no ${holder.turn ? `turn ${holder.turn}` : "turn"} in this goal.`;
    throw refusal("no_turn", message, `Start one with: pawl todo claim --agent ${shellWord(holder.agent)}`);
  }
  const own = requireHandDriven(state.turn(turn.id));
  if (own.spent) return own;
  if (!own.wroteBack) {
    const hint = `Write back with pawl todo update or pawl todo complete, or give up with: pawl todo release ${own.todo}`;
    throw refusal("nothing_written_back", `The turn ${own.id} has written nothing back.`, hint);
  }
  if (own.endedAt === null) release(state, own);
  Object.assign(own, { spent: true, slots: Math.max(own.slots, slots ?? 0) });
  state.emit("quota.spent", { turn: own.id, slots: own.slots });
  return own;
}

export function requireOwnerCanFinish(todo: Todo): Todo {
  requireUnfinished(todo);
  if (todo.gates.length > 0)
    throw refusal("gate_open", `A gate holds the todo ${todo.id}.`, "Answer it first: pawl inbox");
  if (todo.waitsOn.length === 0) return todo;
  const message = `The todo ${todo.id} comes after ${some(todo.waitsOn)}.`;
  throw refusal("dependency_open", message, `Finish those first, or run: pawl todo edit ${todo.id} --after none`);
}

/** The owner's own todo needs no lease and costs no quota. */
export function completeByOwner(state: GoalState, todo: Todo, account: string | null, run: Evidence | null): Verdict {
  requireOwnerCanFinish(todo);
  if (run) state.evidence.push(run);
  if (run && !passed(run))
    return verdict("validation_failed", `${quoted(run.command)} ${howItEnded(run)}.`, run.output);
  todo.summary = account;
  finishTodo(state, todo, run !== null);
  return verdict("validated_completion", run ? "Its check passes." : "It has no check; this is the owner's word.");
}
