import { folded, isAlwaysHigh } from "../attention.ts";
import { badInput, type PawlError, refusal } from "../errors.ts";
import { type Gate, type GateCause, isAsked, optionsOf, takesWords } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { clip, didYouMean, isOneWord, nearest, oneLine, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { amend } from "./amend.ts";
import { answerClarify } from "./clarify-gates.ts";
import { answerProposal } from "./drafts.ts";
import { answerDoubt, answerEffect } from "./effects.ts";
import { recordAnswer } from "./gates.ts";
import { cancelGoal } from "./goals.ts";
import { answerImport } from "./imported.ts";
import { answerExpiry, answerMonitor } from "./monitors.ts";
import { changeCourse, heedRejection } from "./rework.ts";
import { signOff } from "./sign-off.ts";
import { answerTestChange } from "./test-changes.ts";
import { addTodo, cancelTodos, retryTodo } from "./todos.ts";
import { takeBack } from "./undo.ts";

/** As words these would release the very todos that they refuse. */
const NO = /^(n|no|nope|deny|refuse|否|不|不要|不行|不可以|不同意|拒绝)[.!。]?$/;

/** An option by its text in any case or by its number, or else the owner's own words where the gate takes them. */
function readAnswer(gate: Gate, typed: string): string {
  const options = optionsOf(gate);
  const values = options.map(({ value }) => value);
  const [text, key] = [typed.trim(), folded(typed)];
  const isNumber = /^\d+$/.test(key);
  const option =
    options.find(({ value }) => value === text) ??
    options.find(({ value, label }) => folded(value) === key || folded(label) === key) ??
    options[isNumber ? Number(key) - 1 : -1];
  if (option) return option.value;

  // A lone word is more likely a slip than guidance, and a slip must not release work or become a todo.
  const isWord = isOneWord(text);
  const isRefusal = gate.options.length === 0 && gate.named.length > 0 && NO.test(key);
  const isSlip =
    gate.options.length === 0
      ? isRefusal || (isWord && text.length > 4 && nearest(text, values) !== undefined)
      : isNumber && key.length === 1 && !values.some((value) => /\d/.test(value));
  if (isAsked(gate) || gate.cause === "clarify" ? !isSlip : takesWords(gate) && !isWord) return text;
  const hint = `${isNumber ? "" : didYouMean(isRefusal ? "reject" : text, values)}Answer ${values.join(" or ")}${takesWords(gate) ? ", or with a sentence" : ""}.`;
  throw badInput("bad_answer", `${quoted(text)} does not answer ${gate.id}.`, hint);
}

function wordsToTodo(state: GoalState, words: string): void {
  const title = clip(oneLine(words), SIZE.title);
  addTodo(state, { title, expectedOutput: title === words ? null : words });
}

type Effect = (state: GoalState, answer: string, todos: Todo[], gate: Gate) => void;

/** What an answer does, beyond releasing the todos and reaching their briefs. */
const EFFECTS: Record<GateCause, Effect> = {
  test_change: answerTestChange,
  monitor: answerMonitor,
  expiry: answerExpiry,
  import: answerImport,
  effect: answerEffect,
  doubt: answerDoubt,
  question: (state: GoalState, _answer: string, _todos: Todo[], gate: Gate): void => heedRejection(state, gate),
  excess: (): void => undefined,
  capability: (): void => undefined,
  request: (): void => undefined,
  stuck(state: GoalState, answer: string, todos: Todo[]): void {
    if (answer === "drop") cancelTodos(state, todos);
    else
      for (const todo of todos)
        retryTodo(state, todo).planDue = answer === "replan" ? "The owner asked for a new plan." : null;
  },
  dependency(state: GoalState, answer: string, todos: Todo[], gate: Gate): void {
    if (answer === "drop") cancelTodos(state, todos);
    else for (const todo of todos) todo.waitsOn = todo.waitsOn.filter((id) => id !== gate.subject);
  },
  command(state: GoalState, answer: string, todos: Todo[], gate: Gate): void {
    if (answer !== "approve") cancelTodos(state, todos);
    else for (const command of gate.grants) state.approve("check", command);
  },
  permission(state: GoalState, answer: string, todos: Todo[], gate: Gate): void {
    if (answer !== "approve") return;
    amend(state, { allow: [...new Set([...state.goal.contract.allow, ...gate.grants])] });
    for (const todo of todos) todo.askedPermission = false;
  },
  proposal: answerProposal,
  clarify: answerClarify,
  sign_off(state: GoalState, answer: string, _todos: Todo[], gate: Gate): void {
    if (answer === "approve") signOff(state, gate);
    else wordsToTodo(state, answer);
  },
  host(state: GoalState): void {
    state.goal.rest = null;
  },
  stalled(state: GoalState, answer: string): void {
    Object.assign(state.goal, { failures: 0, idlePlans: 0, repairUsed: false });
    if (answer === "cancel") cancelGoal(state);
    else if (answer !== "retry") wordsToTodo(state, answer);
  },
};

function closed({ id, answer }: Gate): PawlError {
  const hint = "See what is still open with: pawl inbox";
  if (answer === null) return refusal("gate_closed", `The gate ${id} was withdrawn.`, hint);
  return refusal("gate_closed", `The gate ${id} was already answered with ${quoted(answer)}.`, hint);
}

function requireFitToStand(gate: Gate): void {
  if (gate.cause === "question" && !isAlwaysHigh(gate.kind)) return;
  const message = `The gate ${gate.id} asks for leave, or is one of Pawl's own, so an answer covers it only once.`;
  throw refusal("never_standing", message, "Answer it without --always.");
}

/**
 * The owner's answer, which may also overrule one that was given for them. Returns the todos that this adds, to change
 * work that used the old one. With `always`, giving one's own answer again only makes it standing.
 */
export function answerGate(state: GoalState, id: string, typed: string, always = false): Todo[] {
  const gate = state.gate(id);
  if (always) requireFitToStand(gate);
  if (gate.status === "withdrawn" || (gate.via === "owner" && (!always || gate.standing))) throw closed(gate);
  const answer = readAnswer(gate, typed);
  let added: Todo[] = [];
  if (gate.via !== "owner") {
    if (gate.status !== "open") takeBack(state, gate);
    recordAnswer(state, gate, answer, "owner");
    const todos = state.rows("todo", gate.todos).filter((todo) => !isClosed(todo));
    EFFECTS[gate.cause](state, answer, todos, gate);
    if (isAsked(gate)) added = changeCourse(state, gate);
  } else if (gate.answer !== answer) throw closed(gate);
  if (always) setStanding(state, gate, true);
  return added;
}

export function setStanding(state: GoalState, gate: Gate, standing: boolean): void {
  if (gate.standing === standing) {
    throw refusal("not_standing", `The gate ${gate.id} has no standing answer.`, "See them with: pawl inbox standing");
  }
  gate.standing = standing;
  state.emit(standing ? "standing.added" : "standing.revoked", { gate: gate.id, answer: gate.answer });
}

/** Keeps an open gate out of batches for a while. It holds what it held. */
export function snoozeGate(state: GoalState, id: string, ms: number): Gate {
  const gate = state.gate(id);
  if (gate.status !== "open") throw closed(gate);
  gate.snoozedUntil = state.now + ms;
  state.emit("gate.snoozed", { gate: id, until: gate.snoozedUntil });
  return gate;
}
