import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Recurrence } from "../../kernel/todo.ts";
import { planByHand } from "../../kernel/transitions/plans.ts";
import { addTodo, requireFitToRecur } from "../../kernel/transitions/todos.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { todoChanged } from "../../views/todo-text.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findGoal, requireTodos } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { commit } from "../write.ts";
import { todoChanges, todoFields } from "./fields.ts";

const fields = {
  title: text("TITLE", "One slice of work", SIZE.title),
  ...todoFields,
  cron: optional(text("SCHEDULE", 'Make it recur, as in "0 9 * * MON-FRI". Cancelling it ends the series', SIZE.title)),
  tz: optional(text("ZONE", "The schedule's time zone, as in Asia/Shanghai (default: this machine's)", SIZE.id)),
};

function recurrenceOf({ cron, tz }: Parsed<typeof fields>): Recurrence | null {
  if (cron !== undefined) return { cron, timeZone: tz ?? Intl.DateTimeFormat().resolvedOptions().timeZone ?? "UTC" };
  if (tz === undefined) return null;
  throw badInput("bad_usage", "--tz is the time zone of a schedule, and there is none.", "Add --cron SCHEDULE.");
}

export const todoAdd = defineOperation({
  summary: "Add a todo. It reopens a goal that was done",
  who: "anyone",
  writes: true,
  fields,
  positional: ["title"],
  example: 'pawl todo add "Parse quoted fields" --check "npm test -- quotes"',
  async run(context: Context, input: Parsed<typeof fields>): Promise<{ todo: TodoJson }> {
    const { id } = await findGoal(context);
    const wanted = { title: input.title, ...todoChanges(input), recurs: recurrenceOf(input) };
    requireFitToRecur(wanted, context.caller.role);
    await requireTodos(context, id, wanted.after);
    return commit(context, id, (state) => {
      const todo = addTodo(state, wanted);
      if (context.caller.role === "agent" && context.turn === null) planByHand(state, todo);
      return presentTodo(state, todo);
    });
  },
  text: ({ todo }: { todo: TodoJson }): string => todoChanged("Added", todo),
});
