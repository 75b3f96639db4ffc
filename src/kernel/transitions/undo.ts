import { refusal } from "../errors.ts";
import { type Gate, type GateCause, isAsked } from "../gate.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { signOffSubject } from "../proof.ts";
import { liveTurns } from "../queues.ts";
import { clip, quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { openGates, remember, reopen, withdraw } from "./gates.ts";
import { addTodo, cancelTodos, dependOn } from "./todos.ts";

/** Where an answer to one of Pawl's own gates is put right instead. */
const MENDED_BY: Partial<Record<GateCause, string>> = {
  permission: "pawl goal edit --allow",
  proposal: "pawl goal cancel",
  monitor: "pawl monitor list",
  expiry: "pawl monitor list",
  test_change: "pawl steer",
  host: "pawl run",
};

function todosOf(state: GoalState, { todos, rework }: Gate): Todo[] {
  return state.rows("todo", rework === null ? todos : [...todos, rework]);
}

/** Work that is under way counts, since it has been given the answer and may yet be accepted. */
function isInUse(state: GoalState, gate: Gate): boolean {
  const isSince = ({ workedAt }: { workedAt: number | null }): boolean =>
    workedAt !== null && workedAt >= (gate.decidedAt ?? 0);
  if (gate.holds !== "todos") return isSince(state.goal) || state.goal.liveTurns.length > 0;
  return todosOf(state, gate).some((todo) => isSince(todo) || todo.status === "claimed");
}

/** Opens a decided question again, and notes whether work rests on its answer. */
export function takeBack(state: GoalState, gate: Gate): void {
  const answer = gate.answer ?? "";
  const used = new Set([...(gate.undone?.used ?? []), ...(isInUse(state, gate) ? [answer] : [])]);
  gate.undone = { answer, at: gate.decidedAt ?? 0, used: [...used] };
  reopen(state, gate);
}

export function undoGate(state: GoalState, id: string): Gate {
  const { goal } = state;
  const gate = state.gate(id);
  requireNotCancelled(goal);
  if (gate.status === "open") {
    throw refusal("gate_open", `The gate ${id} is still open.`, `Answer it with: pawl inbox answer ${id} ANSWER`);
  }
  if (gate.status === "withdrawn") {
    throw refusal("gate_closed", `The gate ${id} was withdrawn.`, "See why with: pawl inbox log");
  }
  if (isAsked(gate)) takeBack(state, gate);
  else if (gate.cause === "sign_off" && goal.signedOff === gate.subject && gate.subject === signOffSubject(goal)) {
    goal.signedOff = null;
    reopen(state, gate);
  } else {
    const hint = `Change what it led to instead, starting from: ${MENDED_BY[gate.cause] ?? "pawl todo list"} --goal ${goal.id}`;
    throw refusal("not_undoable", `Pawl has acted on the answer to ${id}, so it cannot be undone.`, hint);
  }
  return gate;
}

/** A cancelled todo stays cancelled. Its copy is added as an agent's, so a check that was never approved still asks. */
function restoreRejected(state: GoalState, gate: Gate, rejectedAt: number): Todo[] {
  const copies = new Map<string, Todo>();
  const rejected = state
    .rows("todo", gate.named)
    .filter((todo) => todo.status === "cancelled" && todo.closedAt === rejectedAt);
  for (const todo of rejected.sort((a, b) => a.seq - b.seq)) {
    copies.set(todo.id, addTodo(state, { ...todo, after: todo.after.map((id) => copies.get(id)?.id ?? id) }, "agent"));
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
  gate.named = gate.named.map((id) => copies.get(id)?.id ?? id);
  gate.todos = [...gate.todos, ...Array.from(copies.values(), ({ id }) => id)];
  return [...copies.values()];
}

function addRework(state: GoalState, gate: Gate, old: readonly string[]): Todo {
  const [before, answer] = [old.map((each) => quoted(each)).join(", "), quoted(gate.answer)];
  const underWay = gate.holds === "todos" ? gate.todos : liveTurns(state).flatMap(({ todo }) => todo ?? []);
  const todo = addTodo(state, {
    title: clip(`Change the work that used ${before} to ${answer}: ${gate.title}`, SIZE.title),
    expectedOutput: `The owner changed this answer. All that was done on ${before} now follows ${answer}.`,
    after: state.rows("todo", underWay).flatMap((other) => (other.status === "claimed" ? [other.id] : [])),
  });
  // The old answer may have left no trace, and then there is nothing to change.
  todo.hasWork = true;
  gate.rework = todo.id;
  return todo;
}

/** After the owner answers a question that they took back: the todos that put right what the old answer led to. */
export function changeCourse(state: GoalState, gate: Gate): Todo[] {
  const { undone, answer } = gate;
  if (!undone || undone.answer === answer) return [];
  const unbegun = todosOf(state, gate).filter(
    (todo) => todo.id === gate.rework && !isClosed(todo) && todo.turn === null,
  );
  cancelTodos(state, unbegun);
  const added = undone.answer === "reject" ? restoreRejected(state, gate, undone.at) : [];
  const old = undone.used.filter((each) => each !== answer);
  if (old.length > 0) added.push(addRework(state, gate, old));
  for (const todo of added) remember(todo, gate);
  return added;
}
