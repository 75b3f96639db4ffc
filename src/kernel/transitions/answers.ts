import { badInput, refusal } from "../errors.ts";
import { type Gate, type GateCause, optionsOf } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { signOffSubject } from "../proof.ts";
import { clip, didYouMean, nearest, oneLine, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { closeGate } from "./gates.ts";
import { amend, cancelGoal, confirmGoal } from "./goals.ts";
import { answerExpiry, answerMonitor } from "./monitors.ts";
import { answerTestChange } from "./test-changes.ts";
import { addTodo, cancelTodos, retryTodo } from "./todos.ts";

/** Gates of Pawl's own that take the owner's words as well as an option. A grant never does. */
const TAKES_WORDS: readonly GateCause[] = ["stuck", "sign_off", "stalled"];

/** An option by its text in any case or by its number, or else the owner's own words where the gate takes them. */
function readAnswer(gate: Gate, typed: string): string {
  const values = optionsOf(gate).map(({ value }) => value);
  const text = typed.trim();
  const numbered = /^\d+$/.test(text) && (gate.options.length > 0 || Number(text) <= values.length);
  const option =
    values.find((value) => value.toLowerCase() === text.toLowerCase()) ?? values[numbered ? Number(text) - 1 : -1];
  if (option !== undefined) return option;

  // A lone word is more likely a slip than guidance, and a slip must not release work or become a todo.
  const isWord = /^[\w-]+$/.test(text);
  const isSlip = isWord && text.length > 4 && nearest(text, values) !== undefined && gate.options.length === 0;
  const takesWords = TAKES_WORDS.includes(gate.cause);
  if (gate.cause === "question" ? !isSlip : takesWords && !isWord) return text;
  const hint = `${didYouMean(text, values)}Answer ${values.join(" or ")}${takesWords ? ", or with a sentence" : ""}.`;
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
  question(state: GoalState, answer: string, todos: Todo[], gate: Gate): void {
    const named = todos.filter(({ id }) => gate.named.includes(id));
    if (gate.options.length === 0 && answer === "reject") cancelTodos(state, named);
  },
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
  proposal(state: GoalState, answer: string): void {
    if (answer === "approve") confirmGoal(state);
    else cancelGoal(state);
  },
  sign_off(state: GoalState, answer: string): void {
    if (answer === "approve") state.goal.signedOff = signOffSubject(state.goal);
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

/** The owner's answer. It may also overrule a default. */
export function answerGate(state: GoalState, id: string, typed: string): Gate {
  const gate = state.gate(id);
  if (gate.status === "answered" || gate.status === "withdrawn") {
    const how = gate.answer === null ? "withdrawn" : `already answered with ${quoted(gate.answer)}`;
    throw refusal("gate_closed", `The gate ${id} was ${how}.`, "See what is still open with: pawl inbox");
  }
  const answer = readAnswer(gate, typed);
  closeGate(state, gate, "answered", answer);
  const todos = state.rows("todo", gate.todos).filter((todo) => !isClosed(todo));
  EFFECTS[gate.cause](state, answer, todos, gate);
  return gate;
}
