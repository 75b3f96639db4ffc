import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CardRow } from "../../src/operations/pages/inbox.ts";
import { partsOf } from "../../src/views/card-detail.ts";
import { Answers } from "../actions/answer.tsx";
import { at } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { mayAct } from "../lib/session.ts";
import { Output } from "../parts/basics.tsx";
import { CardBody } from "../parts/card.tsx";
import { Diff } from "./diff.tsx";

interface GateCardProps {
  card: CardRow;
  place: number;
  isNew: boolean;
  /** It is shown only for what was typed in it. */
  isKept: boolean;
}

/** A gate about a change to the tests has that change beside its buttons. */
function GateCard({ card, isKept, ...rest }: GateCardProps): VNode {
  const hasDiff = card.cause === "test_change";
  const patch = <Output text={partsOf(card.cause, card.must_know).work} label={t`Changes`} />;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keys answer the card that has the focus
    <article class={`card ${hasDiff ? "wide" : ""}`} tabIndex={0} aria-label={card.headline} data-row>
      <div class="card-body">
        <CardBody card={card} />
        {isKept && (
          <p class="notice warn">{t`Others now come first, or it was decided elsewhere. What you typed is kept.`}</p>
        )}
      </div>
      {hasDiff && (
        <div class="card-diff">
          <Diff of={at`gates/${card.id}`} version={card.version} fallback={patch} />
        </div>
      )}
      <Answers card={card} {...rest} />
    </article>
  );
}

/**
 * The store may change the cards at any moment. One that is being typed in stays, and keeps the focus. When another
 * that has the focus goes, the focus moves on to the one that takes its place.
 */
export function Cards({ cards, takesFocus = false }: { cards: CardRow[]; takesFocus?: boolean }): VNode {
  const list = useRef<HTMLDivElement>(null);
  const [first, last] = [useRef(new Set(cards.map(({ id }) => id))), useRef(cards)];
  const all = (): HTMLElement[] => [...(list.current?.querySelectorAll<HTMLElement>(":scope > article") ?? [])];

  const shown = [...cards];
  for (const [place, element] of all().entries()) {
    const card = element.querySelector("input")?.value ? last.current[place] : undefined;
    if (card && !cards.some(({ id }) => id === card.id)) shown.splice(place, 0, card);
  }
  last.current = shown;

  const focus = document.activeElement as HTMLElement | null;
  const place = all().findIndex((card) => card.contains(focus));
  useLayoutEffect(() => {
    if (place < 0 || document.activeElement !== document.body) return;
    (focus?.isConnected ? focus : all().at(Math.min(place, shown.length - 1)))?.focus({ preventScroll: true });
  });
  useLayoutEffect(() => {
    if (takesFocus && mayAct() && document.activeElement?.matches("body, main"))
      all()[0]?.focus({ preventScroll: true });
  }, []);
  return (
    <div class="cards" ref={list}>
      {shown.map((card, i) => (
        <GateCard
          key={card.id}
          card={card}
          place={i}
          isNew={!first.current.has(card.id)}
          isKept={!cards.includes(card)}
        />
      ))}
    </div>
  );
}
