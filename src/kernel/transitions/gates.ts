import { stakesOf } from "../attention.ts";
import { bearsOnAsking, fingerprintOf, type Gate, type GateCause, type Via } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { troubleOf } from "../shared.ts";
import { spelledOut } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";

/** The todos that a gate names, or else the one whose turn asks. */
export type Holds = Todo[] | { asker: Todo } | "goal" | "nothing";

type Asking = Pick<Gate, "cause" | "title" | "detail"> &
  Partial<
    Pick<Gate, "id" | "kind" | "options" | "default" | "stakes" | "reversible" | "grants" | "askedBy" | "change">
  >;

const ANSWERS_PER_TODO = 20;

export const UNDECIDED = {
  status: "open",
  answer: null,
  via: null,
  standing: false,
  snoozedUntil: 0,
  decidedAt: null,
} as const;

export function newGate(state: GoalState, asking: Asking, subject: string): Gate {
  const gate = state.add("gate", {
    ...{ id: state.newId("gate"), goalId: state.goal.id, seq: ++state.goal.seq.gate },
    ...{ kind: null, options: [], default: null, stakes: "medium", reversible: false },
    ...{ grants: [], change: null, askedBy: "pawl" },
    ...asking,
    ...{ subject, holds: "nothing", todos: [], named: [] },
    ...{ ...UNDECIDED, why: null, undone: null, rework: null, rejected: [], openedAt: state.now },
  });
  gate.stakes = stakesOf(gate);
  state.emit("gate.opened", { gate: gate.id, cause: gate.cause, title: gate.title });
  return gate;
}

export function remember(todo: Todo, gate: Gate): void {
  todo.answers = [...todo.answers.filter((id) => id !== gate.id), gate.id].slice(-ANSWERS_PER_TODO);
}

/** Widens what a gate holds. A decided gate holds nothing, but its answer still reaches the todos that it names. */
export function hold(state: GoalState, gate: Gate, holds: Holds): Gate {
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
  const held = new Set(gate.todos);
  for (const todo of todos.filter(({ id }) => !held.has(id))) {
    gate.todos.push(todo.id);
    if (gate.status !== "open") remember(todo, gate);
    else if (!isClosed(todo)) todo.gates.push(gate.id);
  }
  return gate;
}

/** The gates that bear on asking about one subject again, the newest first. */
export function sameAs(state: GoalState, cause: GateCause, subject: string): Gate[] {
  const fingerprint = fingerprintOf({ cause, subject });
  const isSame = (gate: Gate): boolean => fingerprintOf(gate) === fingerprint && bearsOnAsking(gate);
  return state.where("gate", state.stored("asked", fingerprint), isSame).sort((a, b) => b.seq - a.seq);
}

export function openGates(state: GoalState, causes: readonly GateCause[] | null): Gate[] {
  const isOpen = ({ status, cause }: Gate): boolean => status === "open" && (causes?.includes(cause) ?? true);
  const hasNone = state.goal.tally.openGates === 0 && state.touched("gate").length === 0;
  return hasNone ? [] : state.where("gate", state.stored("openGates", causes), isOpen);
}

/** Opens one of Pawl's own gates, which has no default, about a subject that has never had one. */
export function raiseFirst(state: GoalState, subject: string, given: Omit<Asking, "default">, holds: Holds): Gate {
  // The owner must see all of a command that they approve, and views drop what a terminal would hide.
  const asking = { ...given, title: spelledOut(given.title), detail: spelledOut(given.detail) };
  return hold(state, newGate(state, asking, subject), holds);
}

/** The same for any subject. Raising a gate again while it is open adds nothing. */
export function raise(state: GoalState, subject: string, given: Omit<Asking, "default">, holds: Holds): Gate {
  const open = sameAs(state, given.cause, subject).find(({ status }) => status === "open");
  return open ? hold(state, open, holds) : raiseFirst(state, subject, given, holds);
}

function tellCapability({ goal: { capability } }: GoalState, { id, cause }: Gate): void {
  if (cause === "capability" && !capability?.heard.includes(id)) capability?.heard.push(id);
}

/** Ends a gate and lets go of what it held. */
function close(state: GoalState, gate: Gate, end: Pick<Gate, "status" | "answer" | "via" | "why">): void {
  const { status, ...decision } = end;
  Object.assign(gate, end, { decidedAt: state.now, snoozedUntil: 0 });
  state.goal.heldBy = state.goal.heldBy.filter((id) => id !== gate.id);
  for (const todo of state.rows("todo", gate.todos)) {
    todo.gates = todo.gates.filter((id) => id !== gate.id);
    if (end.answer !== null) remember(todo, gate);
  }
  if (gate.cause === "host" && troubleOf(state.shared(), gate.subject).gate === gate.id) {
    state.share({ [`host ${gate.subject}`]: null });
  }
  state.emit(`gate.${status}`, { gate: gate.id, ...decision });
}

export function recordAnswer(state: GoalState, gate: Gate, answer: string, via: Via): void {
  tellCapability(state, gate);
  close(state, gate, {
    status: via === "default" || via === "policy" ? "defaulted" : "answered",
    answer,
    via,
    why: null,
  });
}

/** Opens a decided gate again. It holds what it held, as far as that is unfinished. */
export function reopen(state: GoalState, gate: Gate): void {
  state.emit("gate.reopened", { gate: gate.id, answer: gate.answer });
  Object.assign(gate, UNDECIDED);
  tellCapability(state, gate);
  if (gate.holds === "goal") hold(state, gate, "goal");
  for (const todo of state.rows("todo", gate.todos)) {
    todo.answers = todo.answers.filter((id) => id !== gate.id);
    if (!isClosed(todo)) todo.gates.push(gate.id);
  }
}

/** Ends gates whose reason has gone. */
export function withdraw(state: GoalState, gates: readonly Gate[], why: string): void {
  for (const gate of gates) close(state, gate, { status: "withdrawn", answer: null, via: null, why });
}

/** Takes a todo out of its gates. A gate that then holds nothing has lost its reason. */
export function leaveGates(state: GoalState, todo: Todo, leaves: (gate: Gate) => boolean, why: string): void {
  for (const gate of state.rows("gate", todo.gates).filter(leaves)) {
    todo.gates = todo.gates.filter((id) => id !== gate.id);
    gate.todos = gate.todos.filter((id) => id !== todo.id);
    if (gate.holds === "todos" && gate.todos.length === 0) withdraw(state, [gate], why);
  }
}

/** A command that the owner has approved in another way needs no gate. */
export function withdrawCommandGates(state: GoalState, commands: readonly string[]): void {
  const gates = openGates(state, ["command"]).filter(({ subject }) => commands.includes(subject));
  withdraw(state, gates, "The owner approved the command elsewhere.");
}
