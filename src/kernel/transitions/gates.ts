import { defaultVia, STAKES, stakesOf } from "../attention.ts";
import { fingerprintOf, type Gate, type GateCause, type Question } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { troubleOf } from "../shared.ts";
import { oneLine, spelledOut } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";

/** The todos that a gate names, or else the one whose turn asks. */
export type Holds = Todo[] | { asker: Todo } | "goal" | "nothing";

type Asking = Pick<Gate, "cause" | "title" | "detail"> &
  Partial<Pick<Gate, "kind" | "options" | "default" | "stakes" | "reversible" | "grants" | "askedBy" | "change">>;

const ANSWERS_PER_TODO = 20;

function newGate(state: GoalState, asking: Asking, subject: string): Gate {
  const gate = state.add("gate", {
    id: state.newId("gate"),
    goalId: state.goal.id,
    seq: ++state.goal.seq.gate,
    kind: null,
    options: [],
    default: null,
    stakes: "medium",
    reversible: false,
    grants: [],
    change: null,
    askedBy: "pawl",
    ...asking,
    subject,
    holds: "nothing",
    todos: [],
    named: [],
    status: "open",
    answer: null,
    openedAt: state.now,
    decidedAt: null,
  });
  gate.stakes = stakesOf(gate);
  state.emit("gate.opened", { gate: gate.id, cause: gate.cause, title: gate.title });
  return gate;
}

function remember(todo: Todo, gate: Gate): void {
  todo.answers = [...todo.answers.filter((id) => id !== gate.id), gate.id].slice(-ANSWERS_PER_TODO);
}

/** Widens what a gate holds. A decided gate holds nothing, but its answer still reaches the todos that it names. */
function hold(state: GoalState, gate: Gate, holds: Holds): Gate {
  const { goal } = state;
  if (holds === "nothing") return gate;
  if (holds === "goal") {
    gate.holds = "goal";
    if (gate.status === "open" && !goal.heldBy.includes(gate.id)) goal.heldBy.push(gate.id);
    return gate;
  }
  if (gate.holds === "nothing") gate.holds = "todos";
  const [todos, named] = "asker" in holds ? [[holds.asker], []] : [holds, holds];
  gate.named = [...new Set([...gate.named, ...named.map(({ id }) => id)])];
  for (const todo of todos.filter(({ id }) => !gate.todos.includes(id))) {
    gate.todos.push(todo.id);
    if (gate.status !== "open") remember(todo, gate);
    else if (!isClosed(todo)) todo.gates.push(gate.id);
  }
  return gate;
}

function sameAs(state: GoalState, cause: GateCause, subject: string): Gate[] {
  const fingerprint = fingerprintOf({ cause, subject });
  const isSame = (gate: Gate): boolean =>
    fingerprintOf(gate) === fingerprint && (gate.status === "open" || gate.status === "defaulted");
  return state.where("gate", state.stored("asked", fingerprint), isSame).sort((a, b) => b.seq - a.seq);
}

/** Opens one of Pawl's own gates. Raising it again for the same `subject` while it is open adds nothing. */
export function raise(state: GoalState, subject: string, given: Asking, holds: Holds): Gate {
  // The owner must see all of a command that they approve, and views drop what a terminal would hide.
  const asking = { ...given, title: spelledOut(given.title), detail: spelledOut(given.detail) };
  return hold(state, sameAs(state, asking.cause, subject)[0] ?? newGate(state, asking, subject), holds);
}

/** Puts a question to the owner, or takes its default where that is safe. It can never grant anything. */
export function ask(state: GoalState, question: Question, askedBy: string, holds: Holds): Gate {
  const words = [question.title, question.detail, ...question.options.toSorted()];
  const subject = JSON.stringify(words.map((text) => oneLine(text).toLowerCase()));
  const isSafe = defaultVia(question, "safe_only") !== undefined;
  const earlier = sameAs(state, "question", subject).find((gate) => gate.status === "open" || isSafe);
  if (earlier) {
    if (STAKES.indexOf(stakesOf(question)) > STAKES.indexOf(earlier.stakes)) earlier.stakes = stakesOf(question);
    return hold(state, earlier, holds);
  }
  const options = question.options.map((value) => ({ value, label: value }));
  const gate = newGate(state, { ...question, cause: "question", options, askedBy }, subject);
  if (isSafe) closeGate(state, gate, "defaulted", question.default);
  return hold(state, gate, holds);
}

/** Ends a gate and lets go of what it held. */
export function closeGate(
  state: GoalState,
  gate: Gate,
  status: "answered" | "defaulted" | "withdrawn",
  answer: string | null,
): void {
  Object.assign(gate, { status, answer, decidedAt: state.now });
  state.goal.heldBy = state.goal.heldBy.filter((id) => id !== gate.id);
  for (const todo of state.rows("todo", gate.todos)) {
    todo.gates = todo.gates.filter((id) => id !== gate.id);
    if (answer !== null) remember(todo, gate);
  }
  if (gate.cause === "host" && troubleOf(state.shared(), gate.subject).gate === gate.id) {
    state.share({ [`host ${gate.subject}`]: null });
  }
  state.emit(`gate.${status}`, { gate: gate.id, answer });
}

/** Withdraws the gates of a cause that hold the goal. */
export function withdraw(state: GoalState, cause: GateCause): void {
  for (const gate of state.rows("gate", state.goal.heldBy)) {
    if (gate.cause === cause) closeGate(state, gate, "withdrawn", null);
  }
}

/** Withdraws the gate of Pawl's own about one subject, if it is open. */
export function withdrawAbout(state: GoalState, cause: GateCause, subject: string): void {
  for (const gate of sameAs(state, cause, subject)) closeGate(state, gate, "withdrawn", null);
}

/** Takes a todo out of its gates. A gate that then holds nothing has lost its reason. */
export function leaveGates(state: GoalState, todo: Todo, leaves: (gate: Gate) => boolean): void {
  for (const gate of state.rows("gate", todo.gates).filter(leaves)) {
    todo.gates = todo.gates.filter((id) => id !== gate.id);
    gate.todos = gate.todos.filter((id) => id !== todo.id);
    if (gate.holds === "todos" && gate.todos.length === 0) closeGate(state, gate, "withdrawn", null);
  }
}
