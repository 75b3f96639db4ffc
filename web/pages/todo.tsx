import type { VNode } from "preact";
import type { TodoPage } from "../../src/operations/pages/todos.ts";
import { TodoActions } from "../actions/todo.tsx";
import { at } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Claim, Empty, Facts, hrefOf, Link, Meta, Section, StateBadge, Time } from "../parts/basics.tsx";
import { TodoList } from "../parts/todos.tsx";
import { TurnList } from "../parts/turns.tsx";
import { todoWords } from "../parts/words.ts";
import { Absent, Page, Title } from "./page.tsx";

export function Todo({ id }: { id: string }): VNode {
  const loaded = useQuery<TodoPage>(at`todos/${id}`);
  if (!loaded.data) return <Absent on={loaded} />;
  const { todo, after, turns } = loaded.data;
  return (
    <Page goal={todo.goal} here={todo.id}>
      <div class="head">
        <Title title={todo.title}>
          <Meta>
            <StateBadge of={todoWords(todo)} />
            {todo.attempts > 0 && t.count(todo.attempts, "attempt")}
            {todo.gates.map((gate) => (
              <Link href={hrefOf("gate", gate)} class="accent">
                {t`Open its gate`}
              </Link>
            ))}
          </Meta>
        </Title>
        <TodoActions todo={todo} />
      </div>
      <div class="beside">
        <div class="flow">
          {todo.expected_output && (
            <Section title={t`What it should produce`}>
              <p class="prose">{todo.expected_output}</p>
            </Section>
          )}
          {todo.last_failure && todo.closed_at === null && (
            <div class="notice bad">
              <strong>{t`Last failure`}</strong>
              <p class="prose">{todo.last_failure}</p>
            </div>
          )}
          {todo.summary && <Claim by={todo.for === "owner" ? t`The owner says` : undefined}>{todo.summary}</Claim>}
          {after.length > 0 && (
            <Section title={t`Comes after`} count={todo.after.length}>
              <TodoList todos={after} />
            </Section>
          )}
          <Section title={t`Turns`}>
            {turns.length > 0 ? <TurnList turns={turns} /> : <Empty>{t`No turn has been taken on it.`}</Empty>}
          </Section>
        </div>
        <div class="about">
          <Section title={t`About`}>
            <Facts
              rows={[
                [t`Priority`, `P${todo.priority}`],
                [t`Who does it`, todo.for === "owner" ? t`the owner` : t`an agent`],
                [t`Check`, todo.check === null ? t`None, so done is only a claim` : <code>{todo.check}</code>],
                [t`Paths`, todo.paths.length > 0 && <code>{todo.paths.join(", ")}</code>],
                [t`Covers`, todo.covers.join(", ")],
                [t`Recurs`, todo.recurs && <code>{`${todo.recurs.cron} ${todo.recurs.time_zone}`}</code>],
                [t`Free again`, todo.retry_at && <Time at={todo.retry_at} />],
                [t`Added`, <Time at={todo.created_at} />],
                [t`Closed`, todo.closed_at && <Time at={todo.closed_at} />],
              ]}
            />
          </Section>
        </div>
      </div>
    </Page>
  );
}
