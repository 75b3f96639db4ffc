import type { Translator } from "../kernel/language.ts";
import { ago, localTime } from "./figures.ts";
import type { Card, GateJson } from "./gate-json.ts";
import { columns, type Lines, lines, quotation } from "./layout.ts";
import { line } from "./plain.ts";
import type { TodoJson } from "./todo-json.ts";

export interface Inbox {
  cards: Card[];
  /** Gates that wait for a later batch. */
  overflow: number;
  /** Gates that are left out of both until their snooze ends. */
  snoozed: number;
  /** Todos that the owner can do now. */
  todos: TodoJson[];
}

export function askerInWords(asker: string | null, t: Translator): string {
  return asker === null ? t`from Pawl` : t`asked by ${asker}`;
}

export function stakesInWords({ stakes }: Pick<Card, "stakes">, t: Translator): string {
  return { low: t`low stakes`, medium: t`medium stakes`, high: t`high stakes` }[stakes];
}

/** All of a card but how to answer it. Whatever an agent wrote is on one line or quoted, so it cannot pose as more. */
export function cardBody(card: Card, t: Translator): Lines {
  const option = ({ value, label }: Card["options"][number], i: number): string[] => [
    `${i + 1}. ${line(value, 500)}`,
    [label !== value && line(label), value === card.default_if_ignored && t`(recommended)`].filter(Boolean).join(" "),
  ];
  const labels = [
    askerInWords(card.asked_by && line(card.asked_by), t),
    ago(card.opened_at, t),
    stakesInWords(card, t),
    card.reversible && (card.asked_by === null ? t`reversible` : t`said to be reversible`),
    card.snoozed_until !== null && t`snoozed until ${localTime(card.snoozed_until)}`,
  ];
  const isListed = card.options.some(({ value }) => value === card.default_if_ignored);
  return [
    `? ${line(card.headline, 500)}`,
    `  ${t`Goal ${card.goal}: ${line(card.objective, 100)}`} (${line(card.project.split("/").at(-1) ?? "", 40)})`,
    `  ${labels.filter(Boolean).join(" · ")}`,
    card.must_know !== card.headline && quotation(card.must_know),
    columns(card.options.map(option), "  "),
    card.default_if_ignored !== null && !isListed && `  ${t`Recommended: ${line(card.default_if_ignored)}`}`,
    card.undone_answer !== null && `  ${t`You undid the answer: ${line(card.undone_answer)}`}`,
    `  ${t`If you do nothing: ${card.consequence_if_ignored}`}`,
    card.todos.map(({ title }) => `    · ${line(title, 100)}`),
  ];
}

export function cardText(card: Card, t: Translator): string {
  return lines(cardBody(card, t), `  ${t`Answer: pawl inbox answer ${card.id} ANSWER`}`);
}

/** What waits beside the batch. */
export function restOfInbox(
  { overflow, snoozed, todos }: Omit<Inbox, "cards">,
  t: Translator,
  command = "pawl inbox --all",
): string[] {
  const counts = [
    overflow > 0 && t.count(overflow, "more gate waits", "more gates wait"),
    snoozed > 0 && t.count(snoozed, "gate is snoozed", "gates are snoozed"),
  ].filter(Boolean);
  const yours = todos.map((todo) => [line(todo.title, 80), `pawl todo complete ${todo.id}`]);
  return [
    counts.length > 0 ? `${counts.join(" · ")}: ${overflow > 0 ? command : "pawl inbox --all"}` : [],
    todos.length > 0 ? lines(t`Todos for you`, columns(yours, "  ")) : [],
  ].flat();
}

export function inboxText(inbox: Inbox, t: Translator): string {
  return (
    [...inbox.cards.map((card) => cardText(card, t)), ...restOfInbox(inbox, t)].join("\n\n") || t`Nothing needs you.`
  );
}

/** A decided gate on two lines: what was decided, and by whom or why. */
export function decisionLines(gates: readonly GateJson[], t: Translator): string[] {
  const whose = ({ why, standing }: GateJson): string => why ?? (standing ? t`Your standing answer.` : t`Your answer.`);
  return gates.flatMap((gate) => [
    `${gate.id}  ${line(gate.title, 100)} → ${gate.answer === null ? t`withdrawn` : line(gate.answer, 60)}`,
    `  ${gate.goal} · ${ago(gate.decided_at ?? gate.opened_at, t)} · ${whose(gate)}`,
  ]);
}
