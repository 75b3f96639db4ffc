import { unseen } from "../kernel/text.ts";
import { line } from "./plain.ts";

function escaped(text: string): string {
  return text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** A command whole, on one line. Where any of it would be hidden, it is a JSON string with that spelled out. */
export function spelled(command: string, isForced = false): string {
  const isPlain = !isForced && !/^[" ]| $/.test(command) && command.search(unseen()) < 0;
  return isPlain ? command : JSON.stringify(command).replace(unseen(), escaped);
}

/** Markdown code that `fromCode` reads back exactly. It cannot end its own span, line or table cell. */
export function code(text: string, inTable = false): string {
  const shown = spelled(text, /`|\\\|/.test(text));
  const safe = shown === text ? text : shown.replace(/[`|]/g, escaped);
  return `\`${inTable ? safe.replaceAll("|", "\\|") : safe}\``;
}

/** Throws on a broken JSON string. */
export function fromCode(span: string): string {
  const shown = span.slice(1, -1).replaceAll("\\|", "|");
  return shown.startsWith('"') ? JSON.parse(shown) : shown;
}

/** GitHub finds mentions, issue numbers and addresses after escapes are read, so only code is safe from it. */
const MEANS_SOMETHING = /[\\*_~<>&[\]|@#$]|:\S|www\.|gh-\d/i;

/** Someone's words on one line of Markdown, where they can only be read. */
export function words(text: string, max = 300): string {
  const safe = (word: string): string => (MEANS_SOMETHING.test(word) ? `\`${word.replaceAll("|", "¦")}\`` : word);
  return line(text, max)
    .replace(/\p{Cs}/gu, "\ufffd")
    .replaceAll("`", "'")
    .replace(/\S+/g, safe);
}
