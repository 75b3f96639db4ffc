import { SIZE } from "../../kernel/limits.ts";
import { lines } from "../../views/layout.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { todoText } from "../../views/todo-text.ts";
import { type TurnJson, turnJson } from "../../views/turn-json.ts";
import { turnRows } from "../../views/turn-text.ts";
import type { Context } from "../context.ts";
import { findRow } from "../find.ts";
import { defineOperation } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { look } from "../write.ts";
import { todoIdField } from "./id-fields.ts";

export interface ShownTodo {
  todo: TodoJson;
  /** Its latest turns, newest first. */
  turns: TurnJson[];
}

export const todoShow = defineOperation({
  summary: "Show a todo and its turns",
  who: "anyone",
  writes: false,
  fields: { todo: todoIdField },
  positional: ["todo"],
  async run(context: Context, input: { todo: string }): Promise<ShownTodo> {
    const { id, goalId } = await findRow(context, "todo", input.todo);
    const turns = await context.store.read((reader) => reader.turns({ todo: id }, SIZE.page));
    return {
      ...(await look(context, goalId, (state) => presentTodo(state, state.todo(id)))),
      turns: turns.map(turnJson),
    };
  },
  text: ({ todo, turns }: ShownTodo): string =>
    lines(todoText(todo), turns.length > 0 && ["", "Turns", turnRows(turns, "  ")]),
});
