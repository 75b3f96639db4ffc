import { type Gate, isAsked } from "../../kernel/gate.ts";
import type { Todo } from "../../kernel/todo.ts";
import { decidedGates } from "../../store/gates.ts";
import type { Reader } from "../../store/reader.ts";

const RECENT = 20;

/**
 * The decided gates that a turn is told of: those of its todo, and then the goal's latest, each the newest first. The
 * owner's own are read apart from the defaults, which would otherwise crowd them out.
 */
export async function answersFor(reader: Reader, goalId: string, todo: Pick<Todo, "answers"> | null): Promise<Gate[]> {
  const own = (await reader.rows("gate", todo?.answers ?? [])).reverse();
  const answered = await decidedGates(reader, { goal: goalId, statuses: ["answered"] }, RECENT);
  const defaulted = await decidedGates(reader, { goal: goalId, statuses: ["defaulted"] }, RECENT);
  const recent = [...answered, ...defaulted].filter(isAsked);
  return [...own, ...recent.filter((gate) => !own.some(({ id }) => id === gate.id))];
}
