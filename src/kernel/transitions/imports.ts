import type { GoalState } from "../goal-state.ts";
import type { Item, Spend } from "../import/backlog.ts";
import { wordsOf } from "../import/identify.ts";
import { SIZE } from "../limits.ts";
import { clip, tidied } from "../text.ts";
import { NO_USAGE } from "../turn.ts";
import { hold, newGate, raise, raiseFirst } from "./gates.ts";
import { options, park, raiseDependencyGate } from "./own-gates.ts";
import { addTodo, closeTodo } from "./todos.ts";

/** What a todo comes after. Some of those may be added by a later transition of the same import. */
interface Order {
  id: string;
  after: string[];
  waitsOn: string[];
}

export interface ImportedGate {
  id: string;
  item: Item;
  todos: string[];
  isNew: boolean;
}

/** It has no check, so no command comes with it, and another tool's "done" is never verified. */
export function addImported(state: GoalState, item: Item, { id, after, waitsOn }: Order): void {
  const { title, expectedOutput } = wordsOf(item);
  const covers = item.covers?.filter((name) => state.goal.contract.criteria.some(({ id }) => id === name));
  const wanted = { title, expectedOutput, covers, priority: item.priority, for: item.for, paths: item.paths };
  const todo = addTodo(state, wanted, state.caller.role, id);
  todo.after = after;
  todo.waitsOn = waitsOn;
  if (item.status !== "open") {
    closeTodo(state, todo, item.status);
    todo.closedAt = Math.min(item.closedAt ?? state.now, state.now);
  } else if (item.parked !== undefined) park(state, todo, tidied(item.parked, SIZE.note), raiseFirst);
  else if (todo.for === "agent" && (item.restUntil ?? 0) > state.now) todo.restUntil = item.restUntil ?? 0;
}

export function waitAlso(state: GoalState, orders: readonly Order[]): void {
  const ids = orders.map(({ id }) => id);
  state.rows("todo", ids);
  for (const { id, after, waitsOn } of orders) {
    const todo = state.todo(id);
    Object.assign(todo, { after: todo.after.concat(after), waitsOn: todo.waitsOn.concat(waitsOn) });
    state.emit("todo.edited", { todo: id, after: todo.after });
  }
}

/** Each cancelled todo with those that wait for it. */
export function gateOrphans(state: GoalState, cancelled: readonly Omit<ImportedGate, "item">[]): void {
  const ids = cancelled.flatMap(({ id, todos }) => [id, ...todos]);
  state.rows("todo", ids);
  for (const { id, todos, isNew } of cancelled)
    raiseDependencyGate(state, state.todo(id), state.rows("todo", todos), isNew ? raiseFirst : raise);
}

/** Their words are not Pawl's, so they are questions, and no answer to one grants anything. */
export function askImported(state: GoalState, gates: readonly ImportedGate[], askedBy: string): void {
  const [held, known] = [gates.flatMap(({ todos }) => todos), gates.flatMap(({ id, isNew }) => (isNew ? [] : id))];
  state.rows("todo", held);
  state.rows("gate", known);
  for (const { id, item, todos, isNew } of gates) {
    const { title, expectedOutput } = wordsOf(item);
    const choices = item.gate?.isApproval
      ? []
      : options({ assume: "Let the agent decide. Or answer in your own words" });
    const asking = { title, detail: clip(expectedOutput ?? "", SIZE.note), options: choices, askedBy };
    const gate = isNew
      ? newGate(state, { ...asking, id, cause: "question", kind: item.gate?.kind ?? null }, id)
      : state.gate(id);
    if (todos.length > 0) hold(state, gate, state.rows("todo", todos));
    if (item.gate?.holds === "goal") hold(state, gate, "goal");
  }
}

/** Each is an ended turn, so that the window counts it like any other. A later void lowers one that is there. */
export function chargeImported(state: GoalState, spends: readonly (Spend & { id: string })[], reason: string): void {
  const ids = spends.map(({ id }) => id);
  const known = new Map(state.rows("turn", ids).map((turn) => [turn.id, turn]));
  for (const { id, slots, ...spend } of spends) {
    const [turn, at] = [known.get(id), Math.min(spend.at, state.now)];
    if (slots === (turn?.slots ?? 0)) continue;
    state.emit("turn.imported", { turn: id, slots });
    if (turn) turn.slots = slots;
    else
      state.add("turn", {
        ...{ id, goalId: state.goal.id, seq: ++state.goal.seq.turn, todo: null, paths: [], role: "work", attempt: 1 },
        ...{ title: tidied(spend.title, SIZE.title), agent: tidied(spend.agent, SIZE.id), host: null },
        ...{ startedAt: at, leaseMs: 0, expiresAt: at, endedAt: at, resultKind: "wait", wroteBack: true, reason },
        ...{ summary: null, commit: null, changed: [], evidence: [], gates: [], excess: 0 },
        ...{ free: false, slots, spent: true, usage: NO_USAGE },
      });
  }
}
