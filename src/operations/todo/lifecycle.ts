import type { GoalState } from "../../kernel/goal-state.ts";
import type { Todo } from "../../kernel/todo.ts";
import { releaseTodo } from "../../kernel/transitions/hand-leases.ts";
import { cancelTodos, requireUnfinished, retryAfresh } from "../../kernel/transitions/todos.ts";
import type { TodoJson } from "../../views/todo-json.ts";
import { todoChanged } from "../../views/todo-text.ts";
import type { Context } from "../context.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentTodo } from "../present.ts";
import { proveIfDue } from "../work/prove.ts";
import { commit } from "../write.ts";
import { todoIdField, turnField } from "./id-fields.ts";

type Output = { todo: TodoJson };

async function change(
  context: Context,
  id: string,
  transition: (state: GoalState, todo: Todo) => void,
): Promise<Output> {
  const { goalId } = await findRow(context, "todo", id);
  return commit(context, goalId, (state) => {
    transition(state, state.todo(id));
    return presentTodo(state, state.todo(id));
  });
}

const releaseFields = { todo: todoIdField, turn: turnField };

export const todoRelease = defineOperation({
  summary: "Give up your lease on a todo. The owner may end anyone's",
  who: "anyone",
  writes: true,
  fields: releaseFields,
  positional: ["todo"],
  run: (context: Context, input: Parsed<typeof releaseFields>): Promise<Output> =>
    change(context, input.todo, (state, todo) =>
      releaseTodo(state, todo, { agent: context.caller.agent, turn: input.turn ?? null }),
    ),
  text: ({ todo }: Output): string => todoChanged("Released", todo),
});

export const todoRetry = defineOperation({
  summary: "Let a parked or resting todo be tried again, with a clean record",
  who: "owner",
  writes: true,
  fields: { todo: todoIdField },
  positional: ["todo"],
  run: (context: Context, input: { todo: string }): Promise<Output> => change(context, input.todo, retryAfresh),
  text: ({ todo }: Output): string => todoChanged("Reopened", todo),
});

export const todoCancel = defineOperation({
  summary: "Cancel a todo. Those that come after it get a gate",
  who: "owner",
  writes: true,
  stoppable: true,
  fields: { todo: todoIdField },
  positional: ["todo"],
  async run(context: Context, input: { todo: string }): Promise<Output> {
    const output = await change(context, input.todo, (state, todo) => cancelTodos(state, [requireUnfinished(todo)]));
    await proveIfDue(context, output.todo.goal);
    return output;
  },
  text: ({ todo }: Output): string => todoChanged("Cancelled", todo),
});
