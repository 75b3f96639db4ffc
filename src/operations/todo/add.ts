import { SIZE } from "../../kernel/limits.ts";
import { planByHand } from "../../kernel/transitions/plans.ts";
import { addTodo } from "../../kernel/transitions/todos.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { todoChanged } from "../../views/todo-text.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { findGoal, requireTodos } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { commit } from "../write.ts";
import { todoChanges, todoFields } from "./fields.ts";

const fields = { title: text("TITLE", "One slice of work", SIZE.title), ...todoFields };

export const todoAdd = defineOperation({
  summary: "Add a todo. It reopens a goal that was done",
  who: "anyone",
  writes: true,
  fields,
  positional: ["title"],
  example: 'pawl todo add "Parse quoted fields" --check "npm test -- quotes"',
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ todo: TodoJson }> {
    const { id } = await findGoal(context);
    const wanted = { title: input.title, ...todoChanges(input) };
    await requireTodos(context, id, wanted.after);
    return commit(context, id, (state) => {
      const todo = addTodo(state, wanted);
      if (context.caller.role === "agent" && context.turn === null) planByHand(state, todo);
      return presentTodo(state, todo);
    });
  },
  text: ({ todo }: { todo: TodoJson }): string => todoChanged("Added", todo),
});
