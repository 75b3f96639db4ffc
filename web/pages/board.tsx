import type { VNode } from "preact";
import { isUnconfirmed } from "../../src/kernel/goal.ts";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import type { Paged } from "../../src/operations/pages/page.ts";
import type { TodoRow } from "../../src/operations/pages/rows.ts";
import type { Column } from "../../src/operations/pages/todos.ts";
import { at } from "../lib/api.ts";
import { withLocalTimes } from "../lib/format.ts";
import { usePage } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Empty, Pager, Section } from "../parts/basics.tsx";
import { TodoCard } from "../parts/todos.tsx";
import { columnWords } from "../parts/words.ts";
import { Waiting } from "./loading.tsx";

function BoardColumn({ goal, column, held }: { goal: string; column: Column; held: string | undefined }): VNode {
  const [page, turn] = usePage(column);
  const loaded = useQuery<Paged<TodoRow>>(at`goals/${goal}/board/${column}?page=${page}`);
  const { data } = loaded;
  return (
    <Section title={columnWords(column)} count={data?.total}>
      {column === "ready" && held && Boolean(data?.total) && (
        <p class="note">
          {t`None can start now.`} {withLocalTimes(held)}
        </p>
      )}
      {data ? (
        <ul class="stack">
          {data.rows.map((todo) => (
            <TodoCard key={todo.id} todo={todo} />
          ))}
        </ul>
      ) : (
        <Waiting on={loaded} />
      )}
      {data && <Pager of={data} turn={turn} />}
      {column === "done" && (
        <p class="note">{t`A card cannot be moved here. An agent's todo comes only through verification.`}</p>
      )}
    </Section>
  );
}

export function Board({ goal: { id, todos, status, state, reason } }: GoalPage): VNode {
  const columns: Column[] = ["owner", "waiting", "ready", "running", "done"];
  if (isUnconfirmed({ status }) && todos.open === 0)
    return <Empty>{t`Nothing runs until its contract is confirmed. Its steps then become todos.`}</Empty>;
  if (Object.values(todos).every((count) => count === 0))
    return (
      <Empty command={`pawl run --goal ${id}`}>{t`It has no todos yet. Add one, or let a run make the first:`}</Empty>
    );
  return (
    <div class="board">
      {columns.concat(todos.cancelled > 0 ? "cancelled" : []).map((column) => (
        <BoardColumn key={column} goal={id} column={column} held={state === "eligible" ? undefined : reason} />
      ))}
    </div>
  );
}
