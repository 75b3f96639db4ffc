import { QUEUES_OF_STATUS, TODO_STATUSES, type TodoStatus } from "../../kernel/todo.ts";
import { todoCount } from "../../views/goal-json.ts";
import { lines, moreRows } from "../../views/layout.ts";
import { type TodoJson, todoJson } from "../../views/todo-json.ts";
import { todoRows } from "../../views/todo-text.ts";
import type { Context } from "../context.ts";
import { choice, optional } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";

const fields = { status: optional(choice("Show only todos with this status", TODO_STATUSES)), ...paging };

export interface TodoList {
  todos: TodoJson[];
  total: number;
}

export const todoList = defineOperation({
  summary: "List a goal's todos, oldest first. A list that is cut short keeps the unfinished ones",
  who: "anyone",
  writes: false,
  fields,
  async run(context: Context, input: Parsed<typeof fields>): Promise<TodoList> {
    const found = await findGoal(context);
    const statuses: readonly TodoStatus[] = input.status
      ? [input.status]
      : (["claimed", "blocked", "open", "done", "cancelled"] as const);
    return context.store.read(async (reader) => {
      const goal = (await reader.goal(found.id)) ?? found;
      const todos = await reader.todos(
        goal,
        statuses.flatMap((status) => QUEUES_OF_STATUS[status]),
        pageSize(input),
      );
      return {
        todos: todos.sort((a, b) => a.seq - b.seq).map((todo) => todoJson(todo, goal.contract, reader.now)),
        total: statuses.reduce((sum: number, status) => sum + todoCount(goal, status), 0),
      };
    });
  },
  text: ({ todos, total }: TodoList): string =>
    lines(todoRows(todos), moreRows(todos.length, total)) || "No todos here. Add one with: pawl todo add TITLE",
});
