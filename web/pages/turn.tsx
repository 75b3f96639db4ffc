import type { VNode } from "preact";
import type { TurnPage } from "../../src/operations/pages/turns.ts";
import { at } from "../lib/api.ts";
import { dollars, tokens } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { Badge, Empty, Facts, hrefOf, Link, Meta, Section, StateBadge, Time } from "../parts/basics.tsx";
import { Decision } from "../parts/card.tsx";
import { EvidenceList } from "../parts/proof.tsx";
import { Took, Verdict } from "../parts/turns.tsx";
import { roleWords, turnWords } from "../parts/words.ts";
import { Diff } from "./diff.tsx";
import { Absent, Page, Title } from "./page.tsx";
import { TurnFile } from "./turn-file.tsx";

function Asked({ gates }: Pick<TurnPage, "gates">): VNode {
  return (
    <Section title={t`What it asked`} count={gates.length}>
      <ul class="panel rows dense">
        {gates.map((gate) =>
          gate.status === "open" ? (
            <li class="row" data-row>
              <Link href={hrefOf("gate", gate.id)} class="grow">
                {gate.title}
              </Link>
              <Badge tone="warn">{t`Needs you`}</Badge>
            </li>
          ) : (
            <Decision gate={gate} />
          ),
        )}
      </ul>
    </Section>
  );
}

export function Turn({ id }: { id: string }): VNode {
  const loaded = useQuery<TurnPage>(at`turns/${id}`);
  if (!loaded.data) return <Absent on={loaded} />;
  const { turn, evidence, gates } = loaded.data;
  const { usage, commit } = turn;
  const isLive = turn.ended_at === null;
  return (
    <Page goal={turn.goal} here={t`Turn ${turn.number}`}>
      <Title title={turn.title}>
        <Meta>
          <StateBadge of={turnWords(turn)} />
          {turn.agent}
          {t`attempt ${turn.attempt}`}
          <Time at={turn.started_at} />
        </Meta>
      </Title>
      <div class="beside">
        <div class="flow">
          <Verdict turn={turn} />
          {gates.length > 0 && <Asked gates={gates} />}
          {(evidence.length > 0 || !isLive) && (
            <Section title={t`What Pawl ran`} count={evidence.length}>
              {evidence.length > 0 ? (
                <EvidenceList evidence={evidence} />
              ) : (
                <Empty>{t`No check ran, so this turn proves nothing.`}</Empty>
              )}
            </Section>
          )}
          {(commit !== null || !isLive) && (
            <Section title={t`Changes`}>
              <Diff of={at`turns/${id}`} version={String(commit)} />
            </Section>
          )}
          <TurnFile turn={turn} file="output" />
          <TurnFile turn={turn} file="brief" />
        </div>
        <div class="about">
          <Section title={t`About`}>
            <Facts
              rows={[
                [t`Todo`, turn.todo && <Link href={hrefOf("todo", turn.todo)}>{turn.todo}</Link>],
                [t`Role`, roleWords(turn.role)],
                [t`Host`, turn.host ?? t`by hand`],
                [t`Took`, <Took turn={turn} />],
                [t`Lease ends`, isLive && <Time at={turn.expires_at} />],
                [t`Slots`, turn.slots],
                [t`Cost`, dollars(usage.cost_usd)],
                [t`Tokens`, tokens(usage.input_tokens, usage.output_tokens)],
                [t`Commit`, commit && <code>{commit.slice(0, 10)}</code>],
                [t`Result`, turn.result_kind && <code>{turn.result_kind}</code>],
                [t`Id`, <code>{turn.id}</code>],
              ]}
            />
          </Section>
        </div>
      </div>
    </Page>
  );
}
