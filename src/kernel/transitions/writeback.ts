import { defaultVia } from "../attention.ts";
import type { GoalState } from "../goal-state.ts";
import { type HostEnd, type HostReport, type HostResult, isHostTrouble } from "../host-report.ts";
import { basisOf, type Claim, gateInTheWay, judge, type Verdict, type Verification, verdict } from "../judge.ts";
import type { TestChange } from "../protection/approval.ts";
import { quoted } from "../text.ts";
import type { KeptEdits, Todo } from "../todo.ts";
import { isAccepted, isFailure, mayEdit, type Role, type Turn } from "../turn.ts";
import { accept, noteWork, recordVerification } from "./accept.ts";
import { noteFailure } from "./attempts.ts";
import { recordOutcome } from "./errands.ts";
import { askOwner, followUp } from "./follow-up.ts";
import { reportFault } from "./health.ts";
import { noteHostWorks } from "./hosts.ts";
import { raisePermissionGate } from "./own-gates.ts";
import { addProposals, newProposals, planFault, split } from "./plans.ts";
import { wakeProbe } from "./probe.ts";
import { judgeReview } from "./reviews.ts";
import { askingFor, escalates, isAskedFor, raiseTestChangeGate } from "./test-changes.ts";
import { endTurn } from "./turn-end.ts";

/** All that a runner observed of one turn. */
export interface Writeback {
  report: HostReport;
  /** The worktree as the host left it, where that differs from the goal's head. */
  edits: KeptEdits | null;
  /** The host changed something in this very turn. */
  edited: boolean;
  /** When the host stopped. A writeback that is retried later is not charged for the delay. */
  hostEndedAt: number;
  seen: Verification | null;
  /** The tree that the turn was given. */
  baseTree: string;
}

/** The claim that calls for a verification, if the turn makes one. */
export function claimOf(role: Role, end: HostEnd): Claim | undefined {
  const outcome = mayEdit(role) && end.kind === "result" ? end.result.outcome : undefined;
  return outcome === "done" || outcome === "progress" ? outcome : undefined;
}

/** An agent that stops to ask may be asking about what it did to protected files. */
export function isAsking(role: Role, end: HostEnd): boolean {
  return role === "work" && end.kind === "result" && end.result.outcome === "ask";
}

/**
 * Commits a runner's turn: result, evidence, todos, questions and charge, once for each turn id.
 * Nothing comes back when the goal moved during the verification, which must be redone.
 */
export function writeBack(state: GoalState, turnId: string, writeback: Writeback): Turn | undefined {
  const { report, edits, seen } = writeback;
  const turn = state.turn(turnId);
  const todo = state.todoOf(turn);
  if (turn.wroteBack) return turn;
  if (seen) recordVerification(state, turn, seen);
  if (seen && turn.endedAt === null && seen.basis !== basisOf(state.goal, todo)) return undefined;

  Object.assign(turn, { wroteBack: true, usage: report.usage, commit: turn.commit ?? edits?.commit ?? null });
  if (todo?.turn === turn.id && turn.role === "work") todo.kept = editsToKeep(turn, todo, writeback);
  // A turn that lost its lease is fenced out: its cost and its edits are kept, and its word counts for nothing.
  if (turn.endedAt !== null) return turn;

  const result = report.end.kind === "result" ? report.end.result : null;
  const outcome = verdictOn(state, turn, todo, writeback);
  const held = todo && heldTestChange(todo, outcome, writeback);
  const isDenied =
    todo !== null && !held && (!todo.errand || turn.role === "work") && wasStoppedByDenial(todo, outcome, writeback);
  const verifiedFor = seen?.runs.filter(({ at }) => at >= turn.startedAt).reduce((ms, run) => ms + run.durationMs, 0);
  const endedAt = Math.max(turn.startedAt, Math.min(state.now, writeback.hostEndedAt + (verifiedFor ?? 0)));
  turn.summary = result?.summary ?? null;
  if (isDenied) endTurn(state, turn, "user_action_required", "The host was denied a permission.", endedAt);
  else endTurn(state, turn, outcome.kind, outcome.reason, endedAt);

  const isOnErrand = todo?.errand?.role === turn.role;
  if (todo) recordOutcome(state, turn, todo, report.end, seen?.candidate);
  if (result) recordMemory(state, turn, todo, result);
  // Todos that came of an errand would be held to none of its capability's rules.
  if (result && !isFailure(outcome.kind) && !isOnErrand) recordTodos(state, turn, todo, result);
  if (isAccepted(outcome.kind) && mayEdit(turn.role)) accept(state, turn, seen);
  if (todo && isFailure(outcome.kind) && !isHostTrouble(report.end)) noteFailure(todo, outcome);
  const questions = result?.questions ?? [];
  const quotedThere = new Set(held ? askingFor(held, questions) : []);
  askOwner(
    state,
    turn,
    questions.filter((question) => !quotedThere.has(question)),
  );
  if ((result || report.end.kind === "answer") && !turn.free) noteHostWorks(state, turn);
  if (turn.role === "repair") wakeProbe(state);
  // The fault is not the work's, which is judged again once the world is mended.
  if (outcome.fault && todo?.kept && !todo.restated && result)
    todo.kept.unjudged = { ...result, questions: [], notes: [] };

  if (held) raiseTestChangeGate(state, todo, held, result);
  else if (isDenied) {
    todo.askedPermission = true;
    raisePermissionGate(state, todo, report.denied);
  } else if (outcome.fault) reportFault(state, outcome.fault);
  else followUp(state, turn, todo, report.end);
  return turn;
}

/** A change to protected files goes to the owner when it is refused for the second time, or when the agent asks. */
function heldTestChange(todo: Todo, outcome: Verdict, { report: { end }, seen }: Writeback): TestChange | undefined {
  if (outcome.testChange) return escalates(todo) ? outcome.testChange : undefined;
  const isAsked = outcome.kind === "user_action_required" && end.kind === "result" && end.result.outcome === "ask";
  return isAsked && seen?.testChange && isAskedFor(seen.testChange, end.result) ? seen.testChange : undefined;
}

/** Work that was paid for is not done twice: a claim that was cut off from its verdict stays with its edits. */
function editsToKeep(turn: Turn, todo: Todo, { edits, report: { end } }: Writeback): KeptEdits | null {
  if (!edits)
    return end.kind === "unreadable" || todo.merges ? todo.kept && { ...todo.kept, unjudged: undefined } : null;
  const hasLapsed = turn.endedAt !== null && turn.resultKind === "host_failure";
  const isCutOff = hasLapsed || (turn.endedAt === null && end.kind === "interrupted");
  return isCutOff && !todo.restated && "result" in end ? { ...edits, unjudged: end.result } : edits;
}

function verdictOn(
  state: GoalState,
  turn: Turn,
  todo: Todo | null,
  { report: { end }, seen, baseTree }: Writeback,
): Verdict {
  if (end.kind === "interrupted") return verdict("host_failure", end.reason);
  if (end.kind === "failed") return verdict("host_failure", end.reason, end.output);
  if (end.kind === "rate_limited") return verdict("wait", `The ${turn.host} host hit a rate limit.`);
  if (end.kind === "malformed") return verdict("validation_failed", `The result is malformed: ${end.reason}`);
  if (end.kind === "unreadable") return verdict("validation_failed", `Its files cannot be committed: ${end.reason}`);
  if (end.kind === "answer" && todo) return verdict("validated_completion", "It answered.");
  if (end.kind === "answer") return judgeReview(state, turn, baseTree, end.value);

  const { outcome, summary, todos, questions } = end.result;
  const fault = planFault(state, todos);
  if (fault) return verdict("validation_failed", fault);
  const saying = (what: string): string => (summary ? `${what}: ${quoted(summary, 300)}` : `${what}.`);
  if (outcome === "ask") {
    const first = questions.find((question) => !defaultVia(question, "safe_only")) ?? questions[0];
    return verdict("user_action_required", first ? `It asks: ${first.title}` : saying("It needs the owner"));
  }
  if (outcome === "wait") return verdict("wait", saying("It waits"));
  if (outcome === "repair") return verdict("repair_required", saying("It reports something broken"));
  if (turn.role === "plan") {
    const added = newProposals(todos, todo).length;
    if (added === 0) return verdict("validation_failed", "The plan adds no todo.");
    return verdict(outcome === "done" ? "validated_completion" : "validated_progress", `The plan adds ${added} to do.`);
  }
  if (outcome === "replan") return verdict("replan_required", saying("It asks for a new plan"));
  const held = gateInTheWay(state, turn);
  if (held) return held;
  return seen ? judge(state, turn, outcome, seen) : verdict("validation_failed", "The work could not be verified.");
}

/** Agents often try a command in passing; a denial stopped the turn only if it got nowhere or gave up. */
function wasStoppedByDenial(todo: Todo, { kind }: Verdict, { report, edited }: Writeback): boolean {
  if (report.denied.length === 0 || todo.askedPermission) return false;
  const outcome = report.end.kind === "result" ? report.end.result.outcome : null;
  return outcome === "repair" || outcome === "ask" || (kind === "validation_failed" && !edited);
}

function recordMemory(state: GoalState, turn: Turn, todo: Todo | null, result: HostResult): void {
  const { goal } = state;
  if (result.handoff !== null) goal.handoff = result.handoff;
  if (todo) todo.handoff = result.handoff ?? todo.handoff;
  for (const text of result.notes) state.note({ kind: "lesson", text, agent: turn.agent, turn: turn.id });
}

function recordTodos(state: GoalState, turn: Turn, todo: Todo | null, result: HostResult): void {
  const added = addProposals(state, result.todos, todo);
  if (turn.role !== "plan" || added.length === 0) return;
  state.goal.idlePlans += 1;
  noteWork(state, todo);
  if (todo) split(state, todo, added);
}
