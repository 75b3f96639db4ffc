import { allChecks, type Contract, contractErrors, isSameCriterion } from "../contract.ts";
import { badInput, refusal } from "../errors.ts";
import { type Anchor, isFinished, isOpenEnded, isUnconfirmed, requireNotCancelled, todosLeft } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { standingOf, UNTRIED } from "../proof.ts";
import { liveTurns, unfinishedTodos } from "../queues.ts";
import type { Quota } from "../quota.ts";
import { count } from "../text.ts";
import { endEffects } from "./effects.ts";
import { openGates, withdraw, withdrawCommandGates } from "./gates.ts";
import { clearFault } from "./health.ts";
import { wakeHosts } from "./hosts.ts";
import { endMonitor } from "./monitor-life.ts";
import { syncProbe } from "./probe.ts";
import { raiseProposalGate } from "./proposal-gate.ts";
import { requestedEdits } from "./requests.ts";
import { forgetJudged } from "./reviews.ts";
import { unfocus } from "./settle.ts";
import { rejudgeHeldWork } from "./test-changes.ts";
import { closeTodo } from "./todos.ts";
import { endTurn } from "./turn-end.ts";

export function requireValid(contract: Contract): void {
  const [error] = contractErrors(contract);
  if (error) throw badInput(error.code, error.message, "Correct it and try again; nothing was changed.");
}

/** The owner's goal starts at once. An agent's waits for the owner, and none of its commands runs until then. */
export function openGoal(state: GoalState): void {
  const { goal } = state;
  requireValid(goal.contract);
  state.emit("goal.added", { contract: goal.contract, quota: goal.quota });
  if (state.caller.role === "owner") goal.status = "active";
  else raiseProposalGate(state);
  syncProbe(state);
}

/** A confirmed contract approves its checks and what it allows, for the gates that ask about them too. */
function withdrawSettled(state: GoalState): void {
  const { allow } = state.goal.contract;
  withdrawCommandGates(state, allChecks(state.goal.contract));
  const allowed = openGates(state, ["permission"]).filter(({ grants }) => grants.every((each) => allow.includes(each)));
  const held = allowed.flatMap(({ todos }) => todos);
  for (const todo of state.rows("todo", held)) todo.askedPermission = false;
  withdraw(state, allowed, "The contract allows it now.");
}

/** What a reviewer is told beside its criterion. */
function briefOf({ objective, research, guards, authoritySources }: Contract): string {
  return JSON.stringify([objective, research, guards, authoritySources]);
}

/** A criterion that stays keeps its ratchet, and its proof if it is judged on the same ground. */
export function replaceContract(state: GoalState, contract: Contract): void {
  const { goal } = state;
  const old = goal.contract;
  requireValid(contract);
  goal.contract = contract;
  const isSameGround = old.setup === contract.setup && String(old.copy) === String(contract.copy);
  if (String([old.protect, old.unprotect]) !== String([contract.protect, contract.unprotect])) rejudgeHeldWork(state);
  const staying = contract.criteria.flatMap((criterion) => {
    const same = old.criteria.find((other) => isSameCriterion(criterion, other));
    const standing = same && standingOf(goal, same);
    const holds = criterion.verify !== "check" || isSameGround;
    return standing ? [[criterion.id, holds ? standing : { ...UNTRIED, proven: standing.proven }] as const] : [];
  });
  goal.standings = Object.fromEntries(staying);
  if (briefOf(old) !== briefOf(contract)) forgetJudged(state);
  if (goal.fault?.kind !== "base" || !isSameGround || staying.length === 0) clearFault(state);
  syncProbe(state);
  withdraw(
    state,
    [...openGates(state, ["proposal"]), ...requestedEdits(state)],
    "The work or the contract has changed since.",
  );
  if (!isUnconfirmed(goal)) withdrawSettled(state);
}

export function setQuota(state: GoalState, changes: Partial<Quota>): void {
  const { goal } = state;
  if (Object.keys(changes).length === 0) return;
  if (changes.compute === 0 && goal.quota.compute > 0) goal.computeBeforePause = goal.quota.compute;
  goal.quota = { ...goal.quota, ...changes };
  state.emit("quota.set", { quota: goal.quota });
}

export function pause(state: GoalState): void {
  requireNotCancelled(state.goal);
  setQuota(state, { compute: 0 });
}

/** Undoes a pause, and ends a rest early. */
export function resume(state: GoalState): void {
  const { goal } = state;
  requireNotCancelled(state.goal);
  if (goal.quota.compute === 0) setQuota(state, { compute: goal.computeBeforePause });
  if (goal.rest !== null) state.emit("goal.woken");
  goal.rest = null;
  wakeHosts(state);
}

/** All other goals wait until this one is finished. */
export function focus(state: GoalState): void {
  const { goal } = state;
  requireNotCancelled(goal);
  if (goal.status === "done")
    throw refusal("goal_done", `The goal ${goal.id} is already done.`, "Choose one from: pawl status");
  state.share({ focus: goal.id });
  state.emit("goal.focused");
}

function wrapUp(state: GoalState, status: "done" | "cancelled"): void {
  for (const turn of liveTurns(state)) endTurn(state, turn, "wait", `The goal was ${status}.`);
  withdraw(state, openGates(state, null), "The goal has ended.");
  for (const todo of unfinishedTodos(state)) closeTodo(state, todo, "cancelled");
  for (const monitor of state.rows("monitor", state.goal.liveMonitors)) endMonitor(state, monitor, "removed");
  endEffects(state);
  unfocus(state);
  Object.assign(state.goal, { status, fault: null, drafting: null });
  state.emit(`goal.${status}`);
}

/** Stops all work. Accepted work stays on the branch. */
export function cancelGoal(state: GoalState): void {
  const { goal } = state;
  if (goal.status === "done") {
    throw refusal("goal_done", `The goal ${goal.id} is already done.`, `See it with: pawl goal show ${goal.id}`);
  }
  if (goal.status !== "cancelled") wrapUp(state, "cancelled");
}

/** Only proof finishes a goal that has criteria; only the owner finishes one that has none. */
export function closeGoal(state: GoalState): void {
  const { goal } = state;
  requireNotCancelled(state.goal);
  if (isFinished(goal)) return;
  // A new todo reopens a closed goal, which would then run a contract that nobody confirmed.
  if (goal.status !== "active") {
    const hint = `Answer it in pawl inbox, or turn it down with: pawl goal cancel ${goal.id}`;
    throw refusal("gate_open", `The goal ${goal.id} is only proposed, so it cannot be closed.`, hint);
  }
  if (!isOpenEnded(goal)) {
    const hint = `Go on with pawl run --goal ${goal.id}, or give it up with: pawl goal cancel ${goal.id}`;
    throw refusal("not_open_ended", `The goal ${goal.id} has criteria, so only their proof can finish it.`, hint);
  }
  const left = todosLeft(state.tally());
  if (left > 0) {
    const hint = `Finish or cancel them (pawl todo list --goal ${goal.id}), or run: pawl goal cancel ${goal.id}`;
    throw refusal("todos_left", `The goal ${goal.id} still has ${count(left, "unfinished todo")}.`, hint);
  }
  goal.closed = true;
  wrapUp(state, "done");
}

/** A correction reaches every later brief, until the owner withdraws it. */
export function steer(state: GoalState, text: string): void {
  requireNotCancelled(state.goal);
  state.note({ kind: "correction", text, agent: null, turn: null });
  state.emit("goal.steered", { text });
}

export function clearCorrections(state: GoalState): void {
  state.goal.correctionsAfter = state.goal.seq.note;
  state.emit("corrections.cleared");
}

export function recordHandoff(state: GoalState, text: string): void {
  state.goal.handoff = text;
  state.emit("handoff.recorded", { text });
}

export function recordLanding(state: GoalState, anchor: Anchor): void {
  state.goal.anchor = anchor;
  state.emit("goal.landed", { ...anchor });
}
