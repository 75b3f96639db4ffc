import type { Todo } from "../../kernel/todo.ts";
import type { Holder } from "../../kernel/transitions/hand-leases.ts";
import type { Context } from "../context.ts";
import { agentOf, findRow } from "../find.ts";

/** Who the caller says it is, for a todo that it claims to hold. */
export async function holderOf(context: Context, todo: Todo, turn: string | undefined): Promise<Holder> {
  const agent = agentOf(context);
  if (turn !== undefined) await findRow(context, "turn", turn, todo.goalId);
  return { agent, turn: turn ?? null };
}
