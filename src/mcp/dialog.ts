import type { ElicitRequestFormParams, ElicitResult } from "@modelcontextprotocol/server";
import { messageOf } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { inboxAnswer } from "../operations/inbox/answer.ts";
import { cardPages, choiceText } from "../views/card-pages.ts";
import type { Card } from "../views/gate-json.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import type { Call } from "./tool.ts";

/** A host's own question dialog, and the one way to Pawl that counts as the owner's. */
export interface Dialog {
  elicit(form: ElicitRequestFormParams): Promise<ElicitResult>;
  asOwner: Call;
  /** The name that the host gave for itself. */
  client: string;
  t: Translator;
}

const [LATER, WORDS, NEXT] = ["later", "words", "next"];

/** Claude Code shows four rows of a message. Codex shows what fits above the choices. */
const ROWS = { claude: 4, other: 14 };

/** A card that is longer, such as one with a diff, is better read in a terminal. */
const MOST_ROWS = 42;

interface Question {
  title: string;
  description?: string;
  oneOf?: { const: string; title: string }[];
  default?: string;
}

/** Undefined when the person leaves this card, and null when they close the dialog. */
type Reply = string | undefined | null;

/** Every form needs a value, since a host may accept one that needs none without showing it. */
async function put({ elicit }: Dialog, message: string, question: Question): Promise<Reply> {
  const properties = { answer: { type: "string" as const, ...question } };
  const { action, content } = await elicit({
    message,
    requestedSchema: { type: "object", properties, required: ["answer"] },
  });
  if (action !== "accept") return action === "cancel" ? null : undefined;
  return (typeof content?.answer === "string" && content.answer.trim()) || undefined;
}

async function answerTo(card: Card, dialog: Dialog): Promise<Reply> {
  const { t, client } = dialog;
  const rows = /claude/i.test(client) ? ROWS.claude : ROWS.other;
  const pages = cardPages(card, t, rows);
  if (pages.length > Math.ceil(MOST_ROWS / rows)) return undefined;
  const [last = ""] = pages.splice(-1);
  for (const page of pages) {
    const oneOf = [{ const: NEXT, title: t`Read on` }];
    const reply = await put(dialog, page, { title: t`There is more`, oneOf, default: NEXT });
    if (!reply) return reply;
  }
  const question = { title: t`Your answer`, description: t`If you do nothing: ${card.consequence_if_ignored}` };
  const oneOf = [
    // Hosts select the first choice, and a stray Enter must decide nothing.
    { const: LATER, title: t`Decide later` },
    ...card.options.map((option, i) => ({ const: String(i + 1), title: choiceText(option) })),
    ...(card.takes_words ? [{ const: WORDS, title: t`Answer in my own words` }] : []),
  ];
  const chosen = await put(dialog, last, { ...question, oneOf });
  if (chosen === WORDS) return put(dialog, line(card.headline, 500), question);
  return chosen && card.options[Number(chosen) - 1]?.value;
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
