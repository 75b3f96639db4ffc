import stringWidth from "fast-string-width";
import { wrapAnsi } from "fast-wrap-ansi";
import type { Translator } from "../kernel/language.ts";
import type { Card } from "./gate-json.ts";
import { askerInWords, stakesInWords } from "./inbox-text.ts";
import { quotation } from "./layout.ts";
import { line } from "./plain.ts";

/** What fits a dialog in a terminal of 80 columns, with a page's number before it. */
const ROW_WIDTH = 68;
const CHOICE_WIDTH = 48;

export function choiceText({ value, label }: Card["options"][number]): string {
  return line(label === value ? value : `${value}: ${label}`, 1_000);
}

/** Someone else's text keeps its mark on every row, so that it cannot pose as Pawl's. */
function rowsOf(text: string): string[] {
  const mark = text.startsWith("│") ? "│ " : "  ";
  const rows = wrapAnsi(text, ROW_WIDTH - mark.length, { hard: true, trim: false }).split("\n");
  return rows.map((row, i) => (i === 0 ? row : mark + row));
}

/** A card for a host's dialog, which cuts off what does not fit. The owner must see all that they approve. */
export function cardPages(card: Card, t: Translator, rowsPerPage: number): string[] {
  const choices = card.options.map(choiceText);
  const asker = askerInWords(card.asked_by && line(card.asked_by), t);
  const rows = [
    line(card.headline, 500),
    `${card.goal} · ${asker} · ${stakesInWords(card, t)}`,
    card.must_know === card.headline ? [] : quotation(card.must_know.replaceAll("\t", "  "), ""),
    choices.filter((choice) => stringWidth(choice) > CHOICE_WIDTH).map((choice) => `· ${choice}`),
    card.default_if_ignored === null ? [] : t`Recommended: ${line(card.default_if_ignored)}`,
  ]
    .flat()
    .flatMap(rowsOf);
  const total = Math.ceil(rows.length / rowsPerPage);
  return Array.from({ length: total }, (_, i) => {
    const page = rows.slice(i * rowsPerPage, (i + 1) * rowsPerPage).join("\n");
    return total === 1 ? page : `[${i + 1}/${total}] ${page}`;
  });
}
