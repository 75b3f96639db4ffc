import type { VNode } from "preact";
import type { GatePage } from "../../src/operations/pages/inbox.ts";
import { UndoButton } from "../actions/answer.tsx";
import { at } from "../lib/api.ts";
import { useTitle } from "../lib/hooks.ts";
import { t } from "../lib/language.ts";
import { useQuery } from "../lib/query.ts";
import { hrefOf, Link, Meta, Section, Time } from "../parts/basics.tsx";
import { Detail } from "../parts/detail.tsx";
import { EvidenceList } from "../parts/proof.tsx";
import { Verdict } from "../parts/turns.tsx";
import { Cards } from "./cards.tsx";
import { Diff } from "./diff.tsx";
import { Absent, Page, Title } from "./page.tsx";

function Open({ card }: { card: NonNullable<GatePage["card"]> }): VNode {
  useTitle(card.headline.slice(0, 80));
  return (
    <>
      <h1 class="unseen">{t`Gate`}</h1>
      <Section title={t`Needs you`}>
        <Cards cards={[card]} takesFocus />
      </Section>
    </>
  );
}

function Decided({ gate, detail }: GatePage): VNode {
  return (
    <>
      <Title title={gate.title} />
      {detail && <Detail cause={gate.cause} text={detail} isAmendment={gate.is_amendment} />}
      <div class="notice plain">
        <strong class="prose">{gate.answer === null ? t`It was withdrawn.` : t`Answered: ${gate.answer}`}</strong>
        <Meta>
          {gate.why ?? t`the owner's answer`}
          {gate.decided_at && <Time at={gate.decided_at} />}
        </Meta>
        <div>
          <UndoButton gate={gate} />
        </div>
      </div>
    </>
  );
}

export function Gate({ id }: { id: string }): VNode {
  const loaded = useQuery<GatePage>(at`gates/${id}`);
  if (!loaded.data) return <Absent on={loaded} />;
  const { gate, card, turn, evidence, has_diff } = loaded.data;
  return (
    <Page goal={gate.goal} here={gate.id}>
      {card ? <Open card={card} /> : <Decided {...loaded.data} />}
      {card && card.todos.length > 0 && (
        <Section title={t`Work that waits`} count={card.held}>
          <ul class="panel rows dense">
            {card.todos.map((todo) => (
              <li class="row" data-row>
                <Link href={hrefOf("todo", todo.id)}>{todo.title}</Link>
              </li>
            ))}
          </ul>
        </Section>
      )}
      {turn && (
        <Section
          title={t`The latest turn of this work`}
          aside={<Link href={hrefOf("turn", turn.id)} class="muted">{t`Open the turn`}</Link>}
        >
          <Verdict turn={turn} />
        </Section>
      )}
      {evidence.length > 0 && (
        <Section title={t`What Pawl ran`} count={evidence.length}>
          <EvidenceList evidence={evidence} />
        </Section>
      )}
      {has_diff && card?.cause !== "test_change" && (
        <Section title={t`Changes`}>
          <Diff of={at`gates/${id}`} version={`${gate.version} ${turn?.id} ${turn?.commit}`} />
        </Section>
      )}
    </Page>
  );
}
