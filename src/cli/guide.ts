import { PawlError } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import { type Answered, answeredText, inboxAnswer } from "../operations/inbox/answer.ts";
import { inbox } from "../operations/inbox/list.ts";
import { groundsText, inboxShow } from "../operations/inbox/show.ts";
import { inboxSnooze } from "../operations/inbox/snooze.ts";
import type { CallOptions, Session } from "../operations/session.ts";
import type { Card } from "../views/gate-json.ts";
import { cardBody, type Inbox, restOfInbox } from "../views/inbox-text.ts";
import { type Lines, lines, quotation } from "../views/layout.ts";
import { attend } from "./attend.ts";
import { Keyboard, readLine } from "./keyboard.ts";
import { printError, printText } from "./print.ts";

const [DETAIL_LINES, GROUNDS_LINES] = [16, 300];
const NUMBERED = 9;

/** Approving one of these lets Pawl do what its detail says, so none of that is left out. */
const SHOWN_WHOLE: readonly Card["cause"][] = ["command", "monitor", "permission", "proposal", "effect", "doubt"];

function say(...text: Lines): void {
  printText("stdout", lines(text));
}

/** A long detail would push the question off the screen. */
function shortened(card: Card, t: Translator): Card {
  const rows = card.must_know.split("\n");
  if (rows.length <= DETAIL_LINES || SHOWN_WHOLE.includes(card.cause)) return card;
  const more = t`… ${rows.length - DETAIL_LINES} more lines: press d`;
  return { ...card, must_know: lines(rows.slice(0, DETAIL_LINES), more) };
}

/** Takes the owner through one batch, a card at a time. Every action is an ordinary operation. */
export class Guide {
  private readonly session: Session;
  private readonly keyboard = new Keyboard();

  constructor(session: Session) {
    this.session = session;
  }

  async walk(batch: readonly Card[], goal: unknown): Promise<void> {
    const { session, keyboard } = this;
    const current = (): Promise<Inbox> => session.call("inbox", inbox, { goal, limit: SIZE.page });
    const next = new Set<string>();
    keyboard.open();
    try {
      for (const [i, { id }] of batch.entries()) {
        // An earlier answer, or someone else, may have settled it meanwhile.
        const card = (await current()).cards.find((each) => each.id === id);
        if (!card) continue;
        say(
          i > 0 && "",
          session.t`Card ${i + 1} of ${batch.length} · ${id}`,
          cardBody(shortened(card, session.t), session.t),
        );
        const end = await this.decide(card);
        if (end === "quit") break;
        if (end !== "passed") next.add(end.goal.next);
      }
    } finally {
      keyboard.close();
    }
    const { cards, ...rest } = await current();
    const left = restOfInbox({ ...rest, overflow: rest.overflow + cards.length }, session.t, "pawl inbox");
    next.delete("pawl inbox");
    say(
      "",
      left.length > 0 ? left : session.t`Nothing needs you.`,
      Array.from(next, (command) => session.t`Next: ${command}`),
    );
  }

  private async decide(card: Card): Promise<Answered | "passed" | "quit"> {
    const { t } = this.session;
    // With more options than digits, the first key of "12" would answer.
    const numbers = card.options.length > NUMBERED ? [] : card.options.map((_, i) => String(i + 1));
    const takesText = card.takes_words || numbers.length === 0;
    const help = [
      numbers.length > 0 && t`${numbers.length > 1 ? `1-${numbers.length}` : "1"} answer`,
      takesText && t`t type an answer`,
      t`d evidence · s skip · z snooze · q quit`,
    ];
    for (;;) {
      // A key that was meant for the last card must not give an answer that cannot be undone.
      if (card.asked_by === null) await this.keyboard.drain();
      say(`▶ ${help.filter(Boolean).join(" · ")}`);
      const key = await this.keyboard.oneOf([...numbers, ...(takesText ? ["t"] : []), "d", "s", "z", "q"]);
      if (key === undefined || key === "q") return "quit";
      try {
        const end = await this.act(card, key);
        if (end) return end;
      } catch (error) {
        if (!(error instanceof PawlError) || (error.exitCode === 1 && error.code !== "gate_closed")) throw error;
        printError(error, false, false, t);
        if (error.code === "gate_closed") return "passed";
      }
    }
  }

  /** Nothing comes back when the card is still to be decided. */
  private async act(card: Card, key: string): Promise<Answered | "passed" | undefined> {
    const { session, keyboard } = this;
    const { t } = session;
    const gate = card.id;
    if (key === "s") return "passed";
    if (key === "d") {
      const shown = await session.call("inbox show", inboxShow, { gate });
      const isCut = shortened(card, t) !== card && card.cause !== "test_change";
      const rows = lines(isCut && quotation(card.must_know), groundsText(shown, t)).split("\n");
      const more = rows.length > GROUNDS_LINES && t`The rest: pawl inbox show ${gate}`;
      say("", rows.slice(0, GROUNDS_LINES), more, "", cardBody({ ...card, must_know: card.headline }, t));
      return undefined;
    }
    if (key === "z") {
      const time = await keyboard.aside(() => readLine(t`Snooze for (Enter for 1d): `));
      if (time === undefined) return undefined;
      const snoozed = await session.call("inbox snooze", inboxSnooze, { gate, for: time || undefined });
      say(inboxSnooze.text(snoozed, t));
      return "passed";
    }
    const value =
      key === "t"
        ? await keyboard.aside(() => readLine(t`Your answer, or an option's number: `))
        : card.options[Number(key) - 1]?.value;
    if (!value) return undefined;
    const answer = (options?: CallOptions): Promise<Answered> =>
      session.call("inbox answer", inboxAnswer, { gate, value }, options);
    // The last answer about a draft has a model make the next one.
    const answered = await (card.cause === "clarify" ? keyboard.aside(() => attend(false, answer)) : answer());
    say(`✓ ${answeredText(answered, t)}`);
    return answered;
  }
}
