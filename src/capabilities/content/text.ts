import { folded } from "../../kernel/attention.ts";
import type { Leak } from "../../kernel/leaks/leak.ts";
import { MASK, secretSpans } from "../../kernel/leaks/secrets.ts";
import { byteLength, CONTROL } from "../../kernel/text.ts";

/** Invisible, and unlike joiners, direction marks and an emoji's selector, needed by no writing. */
const HIDDEN = /(?![\u00ad\u200c-\u200f]|\ufe0e|\ufe0f)[\p{Cs}\p{Default_Ignorable_Code_Point}]/u;
const SHORTEST_QUOTE_BYTES = 10;

/** How an editor saved a text is no part of it. */
export function normalised(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
}

/** Why a text cannot be published, whoever wrote it and whatever its review says. No fault repeats what it found. */
export function faultsOf(text: string, leaks: readonly Pick<Leak, "line" | "rule">[], maxLength: number): string[] {
  const faults = leaks.map(({ line, rule }) => `Line ${line} holds something private (${rule}).`);
  for (const [i, row] of text.split("\n").entries()) {
    if (leaks.some(({ line }) => line === i + 1)) continue;
    // A mask stands where a secret was. And what a card would mask is not what the owner would be approving.
    if (row.includes(MASK) || secretSpans(row).length > 0) faults.push(`Line ${i + 1} holds a secret, or its mask.`);
    else if (HIDDEN.test(row) || row.search(CONTROL) >= 0) faults.push(`Line ${i + 1} holds a hidden character.`);
  }
  const { length } = [...text];
  return length > maxLength ? [`It has ${length} characters, and may have ${maxLength}.`, ...faults] : faults;
}

/** Whoever copies a passage may change its wrapping, emphasis and typography, and nothing else. */
function asCopied(text: string): string {
  const unmarked = text.replace(/^[ \t>]+/gm, "").replace(/[*_`'"‘’“”]/g, "");
  return folded(unmarked.replace(/\p{Pd}/gu, "-")).replace(/(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, "");
}

/** Says of a quote whether this source holds it. A scrap that any text would hold counts only as a whole line. */
export function quoteFinder(source: string): (quote: string) => boolean {
  const [whole, rows] = [asCopied(source), new Set(source.split("\n").map(asCopied))];
  return (quote) => {
    const wanted = asCopied(quote);
    if (byteLength(wanted) < SHORTEST_QUOTE_BYTES) return wanted !== "" && rows.has(wanted);
    for (let at = whole.indexOf(wanted); at >= 0; at = whole.indexOf(wanted, at + 1)) {
      // "5 times faster" is not a quote of "1.5 times faster".
      const [before, after] = [whole.slice(Math.max(0, at - 2), at), whole.slice(at + wanted.length)];
      const cutsNumber =
        (/^\d/.test(wanted) && /\d[.,]?$/.test(before)) || (/\d$/.test(wanted) && /^[.,]?\d/.test(after));
      if (!cutsNumber) return true;
    }
    return false;
  };
}

function particulars(text: string): string[] {
  const found = text.replace(/^ *\d+[.)] /gm, "").match(/https?:\/\/[^\s<>()"'\]，。]+|\d+(?:[.,]\d+)*/g) ?? [];
  return found.map((each) => each.replace(/(?<![.,;:!?])[.,;:!?]+$/, "").replace(/,(?=\d{3}\b)/g, ""));
}

/** The figures and links that stand in none of `known`. A sum may be right, so these are only pointed out. */
export function unsourced(text: string, known: readonly string[]): string[] {
  const seen = new Set(known.flatMap(particulars));
  return [...new Set(particulars(text))].filter((each) => !seen.has(each));
}
