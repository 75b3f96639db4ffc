import { BATCH_SIZE } from "../../kernel/attention.ts";
import { type Goal, isFinished } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Todo } from "../../kernel/todo.ts";
import { countOpen } from "../../store/gates.ts";
import type { Reader } from "../../store/reader.ts";
import { type Inbox, inboxText } from "../../views/inbox-text.ts";
import { todoJson } from "../../views/todo-json.ts";
import type { Context } from "../context.ts";
import { number, optional, toggle } from "../fields.ts";
import { findNamedGoalId } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { firstCards } from "./cards.ts";

const fields = {
  limit: optional(number("N", `Show this many gates (default ${BATCH_SIZE})`, { min: 1, max: 1_000_000, whole: true })),
  all: toggle("Show every open gate, snoozed ones too"),
};

export async function ownersTodos(reader: Reader, goalId: string | null): Promise<[Todo, Goal][]> {
  const names = (await reader.goalNames(null)).filter((name) => !isFinished(name) && (goalId ?? name.id) === name.id);
  const todos: [Todo, Goal][] = [];
  for (const { id } of names) {
    const goal = await reader.goal(id);
    if (!goal) continue;
    for (const todo of await reader.todos(goal, ["owner"], SIZE.page - todos.length)) todos.push([todo, goal]);
  }
  return todos;
}

export async function readInbox(
  reader: Reader,
  t: Translator,
  goal: string | null,
  { all, limit }: Parsed<typeof fields>,
): Promise<Inbox> {
  const goals = goal === null ? undefined : [goal];
  const size = all ? Number.POSITIVE_INFINITY : (limit ?? BATCH_SIZE);
  const { cards, overflow } = await firstCards(reader, t, { goals, withSnoozed: all === true }, size);
  const snoozed = (await countOpen(reader, { goals, withSnoozed: true })) - cards.length - overflow;
  const todos = (await ownersTodos(reader, goal)).map(([todo, { contract }]) => todoJson(todo, contract, reader.now));
  return { cards, overflow, snoozed, todos };
}

export const inbox = defineOperation({
  summary: "Go through what waits for you, across all goals",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, input: Parsed<typeof fields>): Promise<Inbox> {
    const goal = await findNamedGoalId(context);
    return context.store.read((reader) => readInbox(reader, context.t, goal, input));
  },
  text: inboxText,
});
