import type { GoalState } from "./goal-state.ts";
import { overlaps } from "./paths.ts";
import { byPriorityThenAge, isClosed, type Queue, queueOf, type Todo } from "./todo.ts";
import type { Turn } from "./turn.ts";

export function firstOfQueue(state: GoalState, queue: Queue, limit: number): Todo[] {
  if (state.tally().todos[queue] === 0) return [];
  const isMember = (todo: Todo): boolean => queueOf(todo) === queue && todo.restUntil <= state.now;
  const left = state.touched("todo").filter(([now, before]) => before && isMember(before) && !isMember(now));
  const stored = state.stored("queue", { queue, limit: limit + left.length });
  return state.where("todo", stored, isMember).sort(byPriorityThenAge).slice(0, limit);
}

export function unfinishedTodos(state: GoalState): Todo[] {
  return state.where("todo", state.stored("unfinished", null), (todo) => !isClosed(todo));
}

export function liveTurns(state: GoalState): Turn[] {
  return state.rows("turn", state.goal.liveTurns);
}

/** The live turn whose paths a todo would share. */
export function leaseInTheWay(state: GoalState, todo: Todo): Turn | undefined {
  return liveTurns(state).find((turn) => overlaps(turn.paths, todo.paths));
}

/** The first todo of a queue that no lease is in the way of. It reads on only while leases hide all that it has seen. */
export function nextOfQueue(state: GoalState, queue: Queue): Todo | undefined {
  for (let limit = state.goal.liveTurns.length === 0 ? 1 : 4; ; limit *= 8) {
    const todos = firstOfQueue(state, queue, limit);
    const free = todos.find((todo) => !leaseInTheWay(state, todo));
    if (free || todos.length < limit) return free;
  }
}

export function firstToWake(state: GoalState): Todo | undefined {
  const isResting = (todo: Todo): boolean => todo.restUntil > state.now && ["ready", "plan"].includes(queueOf(todo));
  return state.where("todo", state.stored("resting", null), isResting).sort((a, b) => a.restUntil - b.restUntil)[0];
}
