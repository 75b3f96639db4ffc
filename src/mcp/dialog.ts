import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import { messageOf } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { inboxAnswer } from "../operations/inbox/answer.ts";
import type { Card } from "../views/gate-json.ts";
import { cardBody } from "../views/inbox-text.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import type { Call } from "./tool.ts";

/** A host's own question dialog, and the one way to Pawl that counts as the owner's. */
export interface Dialog {
  elicit(form: ElicitRequestFormParams): Promise<ElicitResult>;
  asOwner: Call;
  t: Translator;
}

const [LATER, WORDS] = ["later", "words"];

function formOf(
  message: string,
  answer: { title: string; oneOf?: { const: string; title: string }[] },
): ElicitRequestFormParams {
  return {
    message,
    requestedSchema: { type: "object", properties: { answer: { type: "string", ...answer } }, required: ["answer"] },
  };
}

/** Undefined when the person leaves this card, and null when they close the dialog. */
async function answerTo(card: Card, { elicit, t }: Dialog): Promise<string | undefined | null> {
  const message = lines(cardBody({ ...card, options: [] }, t));
  const choices = [
    // Hosts select the first choice, and a stray Enter must decide nothing.
    { const: LATER, title: t`Decide later` },
    ...card.options.map(({ value, label }, i) => ({
      const: String(i + 1),
      title: line(label === value ? value : `${value}: ${label}`, 500),
    })),
    ...(card.takes_words ? [{ const: WORDS, title: t`Answer in my own words` }] : []),
  ];
  const chosen = await elicit(formOf(message, { title: t`Your answer`, oneOf: choices }));
  if (chosen.action !== "accept") return chosen.action === "cancel" ? null : undefined;
  if (chosen.content?.answer !== WORDS) return card.options[Number(chosen.content?.answer) - 1]?.value;
  const { action, content } = await elicit(formOf(message, { title: t`Your answer` }));
  return (action === "accept" && typeof content?.answer === "string" && content.answer.trim()) || undefined;
}

function leftOpen({ id, headline, options }: Card): string {
  return `${id} is still open: ${line(headline)} (${line(options.map(({ value }) => value).join(", "))})`;
}

/** What the model is told. It learns each answer from here, after Pawl has it, and never carries one. */
export async function showCards(cards: readonly Card[], dialog: Dialog | undefined): Promise<string> {
  const [said, left]: [string[], Card[]] = [[], []];
  let open = dialog;
  for (const card of cards) {
    const value = open && (await answerTo(card, open).catch(() => null));
    if (value === null) open = undefined;
    if (!open || !value) {
      left.push(card);
      continue;
    }
    try {
      const { gate } = await open.asOwner("inbox answer", inboxAnswer, { gate: card.id, value });
      said.push(`The owner answered ${card.id} (${line(card.headline, 120)}): ${line(gate.answer ?? "", 1_000)}`);
    } catch (error) {
      said.push(`The owner's answer to ${card.id} did not go through: ${line(messageOf(error), 500)}`);
    }
  }
  const command = `pawl inbox${new Set(left.map(({ goal }) => goal)).size === 1 ? ` --goal ${left[0]?.goal}` : ""}`;
  return lines(
    said,
    left.map(leftOpen),
    left.length > 0 &&
      `Do not ask again or answer for them. Tell them that they can answer in a terminal of their own: ${command}`,
  );
}
