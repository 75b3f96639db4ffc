import { defaultVia, isAlwaysHigh, isHigher, optionsFault, type Policy, stakesOf } from "../attention.ts";
import { fingerprintOf, type Gate, isOverruled, type Question } from "../gate.ts";
import { isOpenEnded, todosLeft } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { clip, count, oneLine } from "../text.ts";
import type { Turn } from "../turn.ts";
import { type Holds, hold, newGate, openGates, raise, recordAnswer, sameAs } from "./gates.ts";
import { countIdlePlan, options } from "./own-gates.ts";
import { changeCourse, heedRejection } from "./rework.ts";
import { settle } from "./settle.ts";

/** Stored gates are found by this, so it never changes. */
function subjectOf({ title, detail, options }: Question): string {
  return JSON.stringify([title, detail, ...options.toSorted()].map((text) => oneLine(text).toLowerCase()));
}

/** A standing answer covers the same words at no higher stakes, and never a kind that asks for leave. */
function standingAnswer(state: GoalState, subject: string, labels: Pick<Gate, "kind" | "stakes">): string | undefined {
  if (isAlwaysHigh(labels.kind)) return undefined;
  const ask = { project: state.goal.project, fingerprint: fingerprintOf({ cause: "question", subject }) };
  const [latest] = state.stored("standing", ask).toSorted((a, b) => (b.decidedAt ?? 0) - (a.decidedAt ?? 0));
  return latest && !isHigher(labels.stakes, latest.stakes) ? (latest.answer ?? undefined) : undefined;
}

/** Decides an open question without the owner, where that is allowed. One that they took back is theirs to answer. */
function decideUnasked(state: GoalState, gate: Gate, policy: Policy): void {
  if (gate.undone) return;
  const standing = standingAnswer(state, gate.subject, gate);
  const [answer, via] = standing ? [standing, "standing" as const] : [gate.default, defaultVia(gate, policy)];
  if (answer === null || via === undefined) return;
  recordAnswer(state, gate, answer, via);
  heedRejection(state, gate);
}

/** Asking again can only make an open gate more serious. */
function raiseLabels(gate: Gate, question: Question): void {
  if (isAlwaysHigh(question.kind)) gate.kind = question.kind;
  gate.reversible &&= question.reversible;
  if (isHigher(stakesOf(question), gate.stakes)) Object.assign(gate, { stakes: stakesOf(question), snoozedUntil: 0 });
}

function cancelsWork(question: Question, holds: Holds): boolean {
  return question.options.length === 0 && question.default === "reject" && Array.isArray(holds);
}

/** Whatever its asker says, a default is not safe that cancels a todo, or that the owner has overruled before. */
function trustedLabels(
  question: Question,
  holds: Holds,
  same: readonly Gate[],
): Partial<Pick<Question, "default" | "reversible">> {
  const owners = same.find(isOverruled)?.answer ?? question.default;
  if (owners !== question.default)
    return { default: optionsFault(question.options, owners) ? null : owners, reversible: false };
  return cancelsWork(question, holds) ? { reversible: false } : {};
}

/** Puts a question to the owner, unless a standing answer or a safe default settles it. It can never grant anything. */
export function ask(state: GoalState, question: Question, askedBy: string, holds: Holds): Gate {
  const subject = subjectOf(question);
  const same = sameAs(state, "question", subject);
  const open = same.find(({ status }) => status === "open");
  if (open) {
    raiseLabels(open, question);
    return hold(state, open, holds);
  }
  const choices = question.options.map((value) => ({ value, label: value }));
  const asking = { ...question, ...trustedLabels(question, holds, same), options: choices };
  const asker = typeof holds === "object" && "asker" in holds ? holds.asker : undefined;
  // A default that only a run's policy allowed stands for no later todo.
  const isItsOwn = ({ todos }: Gate): boolean => asker !== undefined && todos.includes(asker.id);
  const covers = (gate: Gate): boolean =>
    gate.via === "policy"
      ? isItsOwn(gate) && !isHigher(stakesOf(asking), gate.stakes)
      : gate.via === "default" && !!defaultVia(asking, "safe_only");
  const defaulted = standingAnswer(state, subject, question) ? undefined : same.find(covers);
  if (defaulted && !cancelsWork({ ...question, default: defaulted.answer }, holds))
    return hold(state, defaulted, holds);

  const known = state.rows("gate", asker?.answers ?? []);
  const gate = hold(state, newGate(state, { ...asking, cause: "question", askedBy }, subject), holds);
  decideUnasked(state, gate, "safe_only");
  // An asker that had been told this answer is only repeating itself, and would be sent back for ever.
  const isNews = !known.some((each) => each.subject === subject && each.answer === gate.answer);
  if (gate.via === "standing" && isNews) changeCourse(state, gate);
  return gate;
}

/** The gate lists as many as fit, and the event keeps them all whole. */
function gatherExcess(state: GoalState, turn: Turn, questions: readonly Question[], holds: Holds): Gate {
  const choices = options({ again: "Have it ask again what still matters. Or answer them in your own words" });
  const asking = { title: "", detail: "", options: choices, stakes: "low" as const, askedBy: turn.agent };
  const gate = raise(state, turn.id, { cause: "excess", ...asking }, holds);
  const listed = new Set(gate.detail.split("\n").filter(Boolean));
  for (const question of questions) {
    const { title, options } = question;
    const row = clip(oneLine(`- ${title}${options.length > 0 ? ` (${options.join(" / ")})` : ""}`), SIZE.title);
    if (listed.size < listed.add(row).size) turn.excess += 1;
    raiseLabels(gate, question);
  }
  gate.title = `The agent has ${count(turn.excess, "more question")}.`;
  gate.detail = clip([...listed].join("\n"), SIZE.note);
  state.emit("questions.gathered", { gate: gate.id, questions });
  return gate;
}

/**
 * A turn's questions, however it asks them, share one limit. Those past it become one gate, so that a turn cannot
 * flood the inbox and none is lost. Returns the gate of the last.
 */
export function askInTurn(
  state: GoalState,
  turn: Turn,
  questions: readonly Question[],
  holds: Holds,
): Gate | undefined {
  const excess: Question[] = [];
  let last: Gate | undefined;
  for (const question of questions) {
    const subject = subjectOf(question);
    const isRepeat = (gate: Gate): boolean => gate.subject === subject && gate.via !== "owner";
    if (turn.gates.length < SIZE.questionsPerTurn || state.rows("gate", turn.gates).some(isRepeat)) {
      last = ask(state, question, turn.agent, holds);
      turn.gates = [...new Set([...turn.gates, last.id])].slice(0, SIZE.questionsPerTurn);
    } else excess.push(question);
  }
  return excess.length > 0 ? gatherExcess(state, turn, excess, holds) : last;
}

/** Gives each open question the default that the policy allows. Pawl's own gates have none, so nothing is granted. */
export function takeDefaults(state: GoalState, policy: Policy): void {
  const gates = openGates(state, ["question"]).filter((gate) => gate.default !== null);
  // An earlier one's rejection may have withdrawn a gate.
  for (const gate of gates) if (gate.status === "open") decideUnasked(state, gate, policy);
  const taken = gates.filter(({ via }) => via === "policy");
  const released = taken.flatMap(({ todos }) => todos);
  const unplanned = state.rows("todo", released).find(({ planDue }) => planDue !== null);
  const isGoalUnplanned =
    !isOpenEnded(state.goal) && taken.some(({ holds }) => holds === "goal") && todosLeft(state.tally()) === 0;
  if (unplanned || isGoalUnplanned) countIdlePlan(state, unplanned ?? null);
  settle(state);
}

/** Gives a new standing answer to the same question where that already waits. */
export function heedStandingAnswer(state: GoalState, subject: string): void {
  const open = sameAs(state, "question", subject).find(({ status }) => status === "open");
  if (open) decideUnasked(state, open, "safe_only");
}
