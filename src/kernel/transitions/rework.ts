import { folded } from "../attention.ts";
import type { Gate } from "../gate.ts";
import { isOpenEnded, todosLeft } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { isAllProven } from "../proof.ts";
import { liveTurns } from "../queues.ts";
import { clip, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { openGates, remember, withdraw } from "./gates.ts";
import { addTodo, cancelTodos, dependOn } from "./todos.ts";

const YES = /^(approve|y|yes|ok|okay|是|好|可以|同意|批准)[.!。]?$/;

/** Rejecting an approval cancels the todos that it names. */
export function heedRejection(state: GoalState, gate: Gate): void {
  if (gate.options.length > 0 || gate.answer !== "reject") return;
  const todos = state.rows("todo", gate.named).filter((todo) => !isClosed(todo));
  gate.rejected.push(...todos.map(({ id }) => id));
  cancelTodos(state, todos);
}

/** A cancelled todo stays cancelled. Its copy is added as an agent's, so a check that was never approved still asks. */
function restoreRejected(state: GoalState, gate: Gate): Todo[] {
  const copies = new Map<string, Todo>();
  for (const todo of state.rows("todo", gate.rejected).sort((a, b) => a.seq - b.seq)) {
    const covers = todo.covers.filter((id) => state.goal.contract.criteria.some((criterion) => criterion.id === id));
    const after = todo.after.map((id) => copies.get(id)?.id ?? id);
    copies.set(todo.id, addTodo(state, { ...todo, covers, after }, "agent"));
  }
  for (const orphaned of openGates(state, ["dependency"])) {
    const copy = copies.get(orphaned.subject);
    if (!copy) continue;
    for (const todo of state.rows("todo", orphaned.todos)) {
      todo.waitsOn = todo.waitsOn.filter((id) => id !== orphaned.subject);
      dependOn(state, todo, [copy.id]);
    }
    withdraw(state, [orphaned], "The cancelled todo was added again.");
  }
  const ids = Array.from(copies.values(), ({ id }) => id);
  Object.assign(gate, { rejected: [], named: [...gate.named, ...ids], todos: [...gate.todos, ...ids] });
  return [...copies.values()];
}

/** The work was finished before the answer came, so no turn is left to be told of it. */
function isPastHearing(state: GoalState, { holds, todos }: Gate): boolean {
  const { goal } = state;
  if (holds === "goal")
    return !isOpenEnded(goal) && goal.seq.todo > 0 && isAllProven(goal) && todosLeft(state.tally()) === 0;
  const held = state.rows("todo", todos);
  return held.every(isClosed) && held.some(({ status }) => status === "done");
}

/** What the asker went by while it had no answer: its default, or that it would be approved. */
function isAsAssumed({ default: assumed, options, answer }: Gate): boolean {
  return assumed === null ? options.length === 0 && YES.test(folded(answer ?? "")) : assumed === answer;
}

function reworkTitle(state: GoalState, gate: Gate): string | undefined {
  const used = gate.undone?.used ?? [];
  const old = used.filter((each) => each !== gate.answer).map((each) => quoted(each));
  if (old.length > 0) return `Change the work that used ${old.join(", ")} to ${quoted(gate.answer)}: ${gate.title}`;
  if (used.length > 0 || isAsAssumed(gate) || !isPastHearing(state, gate)) return undefined;
  return `Make the finished work follow the answer ${quoted(gate.answer)}: ${gate.title}`;
}

/** After a question is answered: the todos that put right what was done on another answer, or on none. */
export function changeCourse(state: GoalState, gate: Gate): Todo[] {
  if (state.goal.status === "cancelled") return [];
  const added = gate.rejected.length > 0 && gate.answer !== "reject" ? restoreRejected(state, gate) : [];
  const title = reworkTitle(state, gate);
  if (title !== undefined) {
    const underWay = gate.holds === "todos" ? gate.todos : liveTurns(state).flatMap(({ todo }) => todo ?? []);
    const after = state.rows("todo", underWay).flatMap(({ id, status }) => (status === "claimed" ? [id] : []));
    const todo = addTodo(state, { title: clip(title, SIZE.title), after }, "agent");
    // The old answer may have left no trace, and then there is nothing to change.
    todo.hasWork = true;
    gate.rework = todo.id;
    added.push(todo);
  }
  for (const todo of added) remember(todo, gate);
  return added;
}
