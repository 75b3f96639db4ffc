import type { ComponentChildren, VNode } from "preact";
import type { CardRow } from "../../src/operations/pages/inbox.ts";
import type { GateRow } from "../../src/operations/pages/rows.ts";
import { t } from "../lib/language.ts";
import { hrefOf, Link, Meta, StateBadge, Time } from "./basics.tsx";
import { Detail } from "./detail.tsx";
import { stakesWords } from "./words.ts";

export function CardBody({ card }: { card: CardRow }): VNode {
  return (
    <>
      <div class="card-head">
        <h3>
          <Link href={hrefOf("gate", card.id)} data-key="o">
            {card.headline}
          </Link>
        </h3>
        <StateBadge of={stakesWords(card.stakes)} />
      </div>
      <Meta>
        <Link href={hrefOf("goal", card.goal)}>{card.goal}</Link>
        {card.asked_by === null ? t`from Pawl` : t`asked by ${card.asked_by}`}
        <Time at={card.opened_at} />
        {card.reversible && t`said to be reversible`}
        {card.snoozed_until !== null && [t`snoozed, back `, <Time at={card.snoozed_until} />]}
      </Meta>
      {card.must_know !== card.headline && (
        <Detail cause={card.cause} text={card.must_know} isAmendment={card.is_amendment} />
      )}
      {card.undone_answer !== null && <p class="note">{t`You undid the answer: ${card.undone_answer}`}</p>}
    </>
  );
}

export function Consequence({ card }: { card: CardRow }): VNode {
  return (
    <p class="note" title={card.todos.map(({ title }) => title).join("\n")}>
      {t`If you do nothing: ${card.consequence_if_ignored}`}
    </p>
  );
}

export function Decision({ gate, children }: { gate: GateRow; children?: ComponentChildren }): VNode {
  const ways = {
    owner: t`the owner's answer`,
    default: t`its default`,
    policy: t`by policy`,
    standing: t`a standing answer`,
  };
  return (
    <li class="row" data-row>
      <span class="grow">
        <Link href={hrefOf("gate", gate.id)}>{gate.title}</Link> <span class="muted">→</span>{" "}
        <span class="strong">{gate.answer ?? t`withdrawn`}</span>
      </span>
      <Meta>
        {gate.goal}
        {gate.via === null ? gate.why : <span title={gate.why ?? undefined}>{ways[gate.via]}</span>}
        <Time at={gate.decided_at ?? gate.opened_at} />
      </Meta>
      {children}
    </li>
  );
}
