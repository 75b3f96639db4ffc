import { BATCH_SIZE } from "../../kernel/attention.ts";
import { isFinished } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Reader } from "../../store/reader.ts";
import type { Card } from "../../views/gate-json.ts";
import { inboxText } from "../../views/inbox-text.ts";
import { type TodoJson, todoJson } from "../../views/todo-json.ts";
import type { Context } from "../context.ts";
import { number, optional, toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { firstCards } from "./cards.ts";

const fields = {
  limit: optional(number("N", `Show this many gates (default ${BATCH_SIZE})`, { min: 1, max: 1_000_000, whole: true })),
  all: toggle("Show every open gate"),
};

export interface Inbox {
  cards: Card[];
  overflow: number;
  /** Todos that the owner can do now. */
  todos: TodoJson[];
}

async function ownersTodos(reader: Reader, goalId: string | null): Promise<TodoJson[]> {
  const names = (await reader.goalNames(null)).filter((name) => !isFinished(name) && (goalId ?? name.id) === name.id);
  const todos: TodoJson[] = [];
  for (const { id } of names) {
    const goal = await reader.goal(id);
    if (!goal) continue;
    for (const todo of await reader.todos(goal, ["owner"], SIZE.page - todos.length))
      todos.push(todoJson(todo, goal.contract, reader.now));
  }
  return todos;
}

export const inbox = defineOperation({
  summary: "Show what waits for you, across all goals",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, { all, limit }: Parsed<typeof fields>): Promise<Inbox> {
    const goalId = context.goal === null ? null : (await findGoal(context)).id;
    return context.store.read(async (reader) => ({
      ...(await firstCards(reader, goalId, all ? Number.POSITIVE_INFINITY : (limit ?? BATCH_SIZE))),
      todos: await ownersTodos(reader, goalId),
    }));
  },
  text: inboxText,
});
