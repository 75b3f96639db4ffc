import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { editTodo } from "../../kernel/transitions/todos.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { todoText } from "../../views/todo-text.ts";
import type { Context } from "../context.ts";
import { given, optional, text } from "../fields.ts";
import { findRow, requireTodos } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { commit } from "../write.ts";
import { todoChanges, todoFields } from "./fields.ts";
import { todoIdField } from "./id-fields.ts";

const fields = { todo: todoIdField, title: optional(text("TITLE", "A new title", SIZE.title)), ...todoFields };

export const todoEdit = defineOperation({
  summary: "Change a todo. A repeated flag replaces its whole list, and none empties it",
  who: "owner",
  writes: true,
  fields,
  positional: ["todo"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ todo: TodoJson }> {
    const edit = { ...given({ title: input.title }), ...todoChanges(input) };
    if (Object.keys(edit).length === 0)
      throw badInput("missing_value", "No change is named.", "See: pawl todo edit --help");
    const { id, goalId } = await findRow(context, "todo", input.todo);
    await requireTodos(context, goalId, edit.after);
    return commit(context, goalId, (state) => presentTodo(state, editTodo(state, id, edit)));
  },
  text: ({ todo }: { todo: TodoJson }): string => todoText(todo),
});
