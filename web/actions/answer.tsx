import type { VNode } from "preact";
import { useRef } from "preact/hooks";
import { MASK } from "../../src/kernel/leaks/secrets.ts";
import type { Answered } from "../../src/operations/inbox/answer.ts";
import type { CardRow, GatePage } from "../../src/operations/pages/inbox.ts";
import type { GateRow } from "../../src/operations/pages/rows.ts";
import { at, call } from "../lib/api.ts";
import { t } from "../lib/language.ts";
import { mayAct } from "../lib/session.ts";
import { visible } from "../lib/visible.ts";
import { hrefOf, Link } from "../parts/basics.tsx";
import { Consequence } from "../parts/card.tsx";
import { act, useAction } from "./act.ts";
import { once, useSettling } from "./presses.ts";
import { tell } from "./toasts.tsx";

async function undo({ id, title, version }: GateRow): Promise<void> {
  const { fault } = await act("inbox undo", version, { gate: id });
  tell(fault ? { fault } : { text: t`Open again, in the inbox: ${title}` });
}

export function UndoButton({ gate }: { gate: GateRow }): VNode | null {
  return gate.may_undo && mayAct() ? (
    <button
      type="button"
      class="button small"
      data-key="u"
      aria-label={t`Undo: ${gate.title}`}
      onClick={once(() => undo(gate))}
    >
      {t`Undo`}
    </button>
  ) : null;
}

async function tellAnswered({ gate, result, todos }: Answered, { options }: CardRow): Promise<void> {
  const label = options.find(({ value, label }) => value === gate.answer && label !== value)?.label;
  const now = (await call<GatePage>(at`gates/${gate.id}`)).data?.gate;
  const text = [
    t`Answered: ${gate.answer ?? ""}`,
    label ?? [],
    result ?? [],
    todos.map(({ title }) => t`Added the todo: ${title}`),
  ];
  const isStillSo = now?.may_undo && now.decided_at === gate.decided_at;
  tell({ text: text.flat().join("\n"), undo: isStillSo ? (): unknown => undo(now) : undefined });
}

interface AnswersProps {
  card: CardRow;
  /** Where it stands among the cards. */
  place?: number;
  /** It came while the page was being looked at. */
  isNew?: boolean;
}

export function Answers({ card, place = 0, isNew = false }: AnswersProps): VNode {
  const { id: gate, version, options, default_if_ignored } = card;
  const { run, isBusy } = useAction();
  const words = useRef<HTMLInputElement>(null);
  const isOff = useSettling(`${version} ${place}`, isNew) || isBusy || !mayAct();
  const answer = async (value: string): Promise<void> => {
    const answered = isOff ? undefined : await run<Answered>("inbox answer", version, { gate, value });
    if (!answered) return;
    // With nothing typed in it the card may go, and the focus moves on from it.
    words.current?.form?.reset();
    if (document.activeElement === words.current) words.current?.closest("article")?.focus({ preventScroll: true });
    await tellAnswered(answered, card);
  };
  const snooze = async (): Promise<void> => {
    if (!isOff && (await run("inbox snooze", version, { gate })))
      tell({ text: t`Snoozed for a day. Its work still waits.` });
  };
  const isListed = options.some(({ value }) => visible(value) === default_if_ignored);
  return (
    <div class="answers" aria-busy={isBusy}>
      <div class="options">
        {options.map(({ value, label }, i) => (
          <button
            type="button"
            class="option"
            data-key={i + 1}
            aria-disabled={isOff}
            // A masked option is not the stored one, which its number still names.
            onClick={(): unknown => answer(value.includes(MASK) ? String(i + 1) : value)}
          >
            {i < 9 && mayAct() && <kbd>{i + 1}</kbd>}
            <span>
              <span class="strong">{visible(value)}</span>{" "}
              {label !== visible(value) && <span class="muted aside">{label}</span>}{" "}
              {visible(value) === default_if_ignored && <span class="accent aside">{t`recommended`}</span>}
            </span>
          </button>
        ))}
      </div>
      {default_if_ignored !== null && !isListed && <p class="note">{t`Recommended: ${default_if_ignored}`}</p>}
      {card.takes_words && mayAct() && (
        <form
          class="words"
          onSubmit={(event): void => {
            event.preventDefault();
            answer(words.current?.value ?? "");
          }}
        >
          <input
            ref={words}
            required
            data-key="w"
            aria-label={t`Answer in your own words`}
            placeholder={t`Or your own words…`}
          />
          <button type="submit" class="button" aria-disabled={isOff}>
            {t`Send`}
          </button>
        </form>
      )}
      <div class="card-foot">
        <Consequence card={card} />
        {card.asked_by === null && location.pathname !== hrefOf("gate", gate) && (
          <Link href={hrefOf("gate", gate)} class="button small quiet">{t`Details`}</Link>
        )}
        {mayAct() && (
          <button type="button" class="button small quiet" data-key="s" aria-disabled={isOff} onClick={snooze}>
            {t`Snooze`}
          </button>
        )}
      </div>
    </div>
  );
}
