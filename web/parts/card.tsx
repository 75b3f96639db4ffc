import type { ComponentChildren, VNode } from "preact";
import type { GateRow } from "../../src/operations/pages/rows.ts";
import type { Card } from "../../src/views/gate-json.ts";
import { t } from "../lib/language.ts";
import { Badge, hrefOf, Link, Meta, Scroller, Time } from "./basics.tsx";
import { stakesWords } from "./words.ts";

/** A test change's card ends in its patch, after an empty line. */
export function withoutPatch(detail: string): string {
  return detail.split("\n\n")[0] ?? "";
}

/** An agent's detail may be of any length, and scrolls. Pawl's own may list commands, and hides none. */
export function CardBody({ card, hasDiff = false }: { card: Card; hasDiff?: boolean }): VNode {
  const [stakes, tone] = stakesWords(card.stakes);
  const detail = <p class="prose">{hasDiff ? withoutPatch(card.must_know) : card.must_know}</p>;
  const isLong = card.asked_by !== null && (card.must_know.length > 600 || card.must_know.split("\n").length > 10);
  return (
    <>
      <div class="card-head">
        <h3>
          <Link href={hrefOf("gate", card.id)} data-key="o">
            {card.headline}
          </Link>
        </h3>
        <Badge tone={tone}>{stakes}</Badge>
      </div>
      <Meta>
        <Link href={hrefOf("goal", card.goal)}>{card.goal}</Link>
        {card.asked_by === null ? t`from Pawl` : t`asked by ${card.asked_by}`}
        <Time at={card.opened_at} />
        {card.reversible && t`said to be reversible`}
        {card.snoozed_until !== null && [t`snoozed, back `, <Time at={card.snoozed_until} />]}
      </Meta>
      {card.must_know !== card.headline &&
        (isLong ? (
          <Scroller label={t`What you must know`} class="long">
            {detail}
          </Scroller>
        ) : (
          detail
        ))}
      {card.undone_answer !== null && <p class="note">{t`You undid the answer: ${card.undone_answer}`}</p>}
    </>
  );
}

export function Consequence({ card }: { card: Card }): VNode {
  return (
    <p class="note" title={card.todos.map(({ title }) => title).join("\n")}>
      {t`If you do nothing: ${card.consequence_if_ignored}`}
    </p>
  );
}

export function Decision({ gate, children }: { gate: GateRow; children?: ComponentChildren }): VNode {
  return (
    <li class="row" data-row>
      <span class="grow">
        <Link href={hrefOf("gate", gate.id)}>{gate.title}</Link> <span class="muted">→</span>{" "}
        <span class="strong">{gate.answer ?? t`withdrawn`}</span>
      </span>
      <Meta>
        {gate.goal}
        <span title={gate.why ?? undefined}>
          {
            {
              owner: t`the owner's answer`,
              default: t`its default`,
              policy: t`by policy`,
              standing: t`a standing answer`,
            }[gate.via ?? "default"]
          }
        </span>
        <Time at={gate.decided_at ?? gate.opened_at} />
      </Meta>
      {children}
    </li>
  );
}
