import type { Gate } from "./gate.ts";
import { type Goal, todosLeft } from "./goal.ts";

/** How many todos cannot go ahead until a gate is answered: `todos`, which it holds, and all that come after them. */
export function workHeld(
  { holds }: Gate,
  goal: Goal,
  todos: readonly string[],
  dependents: ReadonlyMap<string, ReadonlySet<string>>,
): number {
  if (holds === "goal") return todosLeft(goal.tally);
  const held = new Set(todos);
  for (const id of held) for (const next of dependents.get(id) ?? []) held.add(next);
  return held.size;
}
