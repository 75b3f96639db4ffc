import { CircleCheck } from "lucide-preact";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { BATCH_SIZE } from "../../src/kernel/attention.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import type { InboxPage } from "../../src/operations/pages/inbox.ts";
import type { Paged } from "../../src/operations/pages/page.ts";
import type { GateRow } from "../../src/operations/pages/rows.ts";
import { UndoButton } from "../actions/answer.tsx";
import { FinishOwn } from "../actions/todo.tsx";
import { at } from "../lib/api.ts";
import { usePage } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { type Loaded, useQuery } from "../lib/query.ts";
import { hrefOf, Link, Pager, Section } from "../parts/basics.tsx";
import { Decision } from "../parts/card.tsx";
import { TodoMark } from "../parts/todos.tsx";
import { Cards } from "./cards.tsx";
import { Waiting } from "./loading.tsx";

interface Inbox extends Loaded<InboxPage> {
  /** How many things wait for the owner. */
  count: number;
  showMore: (() => void) | undefined;
  showsSnoozed: boolean;
  showSnoozed: (shows: boolean) => void;
}

export function useInbox(goal?: string): Inbox {
  const [limit, setLimit] = useState(BATCH_SIZE);
  const [showsSnoozed, showSnoozed] = useState(false);
  const query = at`inbox?limit=${limit}&snoozed=${showsSnoozed ? "show" : "hide"}`;
  const loaded = useQuery<InboxPage>(goal === undefined ? query : query + at`&goal=${goal}`);
  const { cards = [], overflow = 0, todos = [], snoozed = 0 } = loaded.data ?? {};
  return {
    ...{ ...loaded, showsSnoozed, showSnoozed },
    count: cards.length + overflow + todos.length - (showsSnoozed ? snoozed : 0),
    showMore: limit < SIZE.list ? (): void => setLimit(Math.min(SIZE.list, limit + 3 * BATCH_SIZE)) : undefined,
  };
}

export function InboxSection({ inbox, isHome = false }: { inbox: Inbox; isHome?: boolean }): VNode | null {
  if (!inbox.data) return <Waiting on={inbox} />;
  const { cards, overflow, snoozed, todos } = inbox.data;
  const toggle = snoozed > 0 && (
    <button
      type="button"
      class="button small quiet"
      aria-pressed={inbox.showsSnoozed}
      onClick={(): void => inbox.showSnoozed(!inbox.showsSnoozed)}
    >
      {inbox.showsSnoozed ? t`Hide ${snoozed} snoozed` : t`Show ${snoozed} snoozed`}
    </button>
  );
  return (
    <div class={!isHome && cards.length + snoozed + todos.length === 0 ? "idle-inbox" : ""}>
      <Section title={t`Inbox`} count={inbox.count} aside={toggle}>
        <Cards cards={cards} takesFocus={isHome} />
        {overflow > 0 && (
          <p class="buttons">
            <span class="muted">{t.count(overflow, "more gate waits", "more gates wait")}</span>
            {inbox.showMore && (
              <button type="button" class="button small" onClick={inbox.showMore}>
                {t`Show more`}
              </button>
            )}
          </p>
        )}
        {todos.length > 0 && (
          <ul class="panel rows">
            {todos.map((todo) => (
              <li key={todo.id} class="row" data-row>
                <TodoMark todo={todo} />
                <span class="grow">
                  <Link href={hrefOf("todo", todo.id)}>{todo.title}</Link>{" "}
                  <span class="muted aside">{t`a todo for you, in ${todo.goal}`}</span>
                </span>
                <FinishOwn todo={todo} />
              </li>
            ))}
          </ul>
        )}
        {cards.length + todos.length === 0 && (
          <p class="panel row muted">
            <CircleCheck class="mark" /> {snoozed > 0 ? t`Only snoozed questions wait.` : t`No question waits for you.`}
          </p>
        )}
      </Section>
    </div>
  );
}

export function Decisions({ goal }: { goal?: string }): VNode | null {
  const [page, turn] = usePage("decisions");
  const { data } = useQuery<Paged<GateRow>>(at`decisions?page=${page}` + (goal === undefined ? "" : at`&goal=${goal}`));
  if (!data?.total) return null;
  return (
    <Section
      title={goal === undefined ? t`Decided for you this week` : t`Decisions`}
      count={data.total}
      aside={<Pager of={data} turn={turn} />}
    >
      <ul class="panel rows dense">
        {data.rows.map((gate) => (
          <Decision key={gate.id} gate={gate}>
            <UndoButton gate={gate} />
          </Decision>
        ))}
      </ul>
    </Section>
  );
}
