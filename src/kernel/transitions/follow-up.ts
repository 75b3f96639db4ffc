import { SECOND } from "../duration.ts";
import type { Question } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { type HostEnd, type HostResult, isHostTrouble } from "../host-report.ts";
import { gateInTheWay } from "../judge.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { clip, oneLine, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { isAccepted, type Turn } from "../turn.ts";
import { countAttempt } from "./attempts.ts";
import { endErrand } from "./errands.ts";
import { reportFault } from "./health.ts";
import { noteOutage, raiseHostGate, restHost } from "./hosts.ts";
import { countIdlePlan, stall } from "./own-gates.ts";
import { planFault, requestPlan } from "./plans.ts";
import { askInTurn } from "./questions.ts";

/** Gives the todo, or the goal, its way forward after a runner's turn. */
export function followUp(state: GoalState, turn: Turn, todo: Todo | null, end: HostEnd): void {
  if (todo && (isClosed(todo) || (todo.errand && turn.role !== "plan" && endErrand(state, turn, todo, end)))) return;
  if (isHostTrouble(end)) afterHostTrouble(state, turn, end);
  else if (turn.role === "repair" && !isAccepted(turn.resultKind)) {
    stall(state, todo, `A repair did not help. ${turn.reason}`);
  } else if (end.kind === "result") afterResult(state, turn, todo, end.result);
  else countAttempt(state, turn);
}

/** A question holds the todo whose turn asked it, or else the goal. */
export function askOwner(state: GoalState, turn: Turn, questions: readonly Question[]): void {
  askInTurn(state, turn, questions, turn.todo === null ? "goal" : { asker: state.todo(turn.todo) });
}

function afterHostTrouble(state: GoalState, turn: Turn, end: HostEnd): void {
  if (turn.role === "repair") state.goal.repairUsed = false;
  if (end.kind === "rate_limited") restHost(state, turn.host ?? "", restUntil(state, end.retryAt));
  if (end.kind !== "failed") return;
  const why = `${end.reason}\n${clip(end.output.trim(), SIZE.title)}`.trim();
  if (end.permanent) raiseHostGate(state, turn.host ?? "", why);
  else noteOutage(state, turn, why);
}

function afterResult(state: GoalState, turn: Turn, todo: Todo | null, result: HostResult): void {
  const kind = turn.resultKind;
  const reason = turn.reason ?? "";
  if (kind === "wait") rest(state, todo, restUntil(state, result.retryAt));
  if (kind === "user_action_required" && result.outcome === "ask") afterAsking(state, turn, todo, result);

  if (kind === "repair_required") requestRepair(state, todo, reason);
  else if (kind === "replan_required" && todo) requestPlan(state, todo, reason);
  else if (kind === "validation_failed" && turn.role === "plan" && !planFault(state, result.todos)) {
    // A faulty plan may be put right by another attempt. An empty one is the agent's considered answer.
    stall(state, todo, result.summary ? `${reason} The agent says: ${quoted(result.summary, 300)}` : reason);
  } else countAttempt(state, turn);
}

function restUntil(state: GoalState, retryAt: number | null): number {
  const wanted = retryAt ?? state.now + PATIENCE.waitMs;
  return Math.min(Math.max(wanted, state.now + SECOND), state.now + PATIENCE.longestWaitMs);
}

function rest(state: GoalState, todo: Todo | null, until: number): void {
  if (todo) todo.restUntil = until;
  else state.goal.rest = { until, reason: "The agent asked to wait" };
}

function requestRepair(state: GoalState, todo: Todo | null, message: string): void {
  const { contract, repairUsed } = state.goal;
  if (!contract.selfRepair || repairUsed) stall(state, todo, message);
  else reportFault(state, { kind: "reported", message, hint: "Run again to have it repaired.", output: "" });
}

function afterAsking(state: GoalState, turn: Turn, todo: Todo | null, result: HostResult): void {
  // An agent that stops to ask, and names no question, still reaches the owner.
  if (result.questions.length === 0) {
    const title = clip(oneLine(result.summary ?? `The agent needs you for ${quoted(turn.title)}.`), SIZE.title);
    const question = { title, detail: result.handoff ?? "", options: [], default: null, reversible: false, kind: null };
    askOwner(state, turn, [{ ...question, stakes: "medium" }]);
  }
  const isPlanStillDue = todo ? todo.planDue !== null : result.todos.length === 0;
  if (turn.role === "plan" && isPlanStillDue && !gateInTheWay(state, turn)) countIdlePlan(state, todo);
}
