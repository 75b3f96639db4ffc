import {
  Circle,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleSlash,
  Clock,
  MessageSquareQuote,
} from "lucide-preact";
import type { VNode } from "preact";
import type { TodoRow } from "../../src/operations/pages/rows.ts";
import type { GraphNode } from "../../src/operations/pages/todos.ts";
import { t } from "../lib/language.ts";
import { hrefOf, Link, Meta, StateBadge, Time } from "./basics.tsx";
import { todoWords } from "./words.ts";

type Standing = Pick<GraphNode, "queue" | "verified">;

export function TodoMark({ todo }: { todo: Standing }): VNode {
  const icons = {
    ...{ ready: Circle, plan: Circle, leased: CircleDot, after: CircleDashed, watched: Clock, cancelled: CircleSlash },
    ...{ parked: CircleAlert, gated: CircleAlert, owner: CircleAlert },
    done: todo.verified ? CircleCheck : MessageSquareQuote,
  };
  const Icon = icons[todo.queue ?? "after"];
  return <Icon class={`mark ${todoWords(todo)[1]}`} />;
}

export function claimClass({ queue, verified }: Standing): string {
  return queue === "done" && !verified ? "claimed" : "";
}

export function TodoCard({ todo }: { todo: TodoRow }): VNode {
  return (
    <li class={`todo linked ${claimClass(todo)}`} data-row>
      <TodoMark todo={todo} />
      <div class="grow">
        <Link href={hrefOf("todo", todo.id)} class="cover clamp">
          {todo.title}
        </Link>
        <Meta>
          {todo.closed_at === null && <span class={todo.priority < 2 ? "strong" : ""}>P{todo.priority}</span>}
          {todoWords(todo)[0]}
          {todo.attempts > 1 && t.count(todo.attempts, "attempt")}
          {todo.retry_at !== null && <Time at={todo.retry_at} />}
        </Meta>
      </div>
    </li>
  );
}

export function TodoList({ todos }: { todos: TodoRow[] }): VNode {
  return (
    <ul class="panel rows">
      {todos.map((todo) => (
        <li key={todo.id} class="row linked" data-row>
          <TodoMark todo={todo} />
          <Link href={hrefOf("todo", todo.id)} class="grow cover">
            {todo.title}
          </Link>
          <StateBadge of={todoWords(todo)} />
        </li>
      ))}
    </ul>
  );
}
