import { diffWordsWithSpace } from "diff";
import type { Hunk } from "../../src/operations/pages/diff.ts";
import { highlighted, type Token } from "./highlight.ts";

/** Two lines that differ in more words than this are two lines, and not one that was edited. */
const MOST_EDITS = 8;

interface Line {
  mark: string;
  /** Its numbers in the old file and in the new. */
  was: number | undefined;
  is: number | undefined;
  tokens: Token[];
}

/** The same tokens, cut where each of `parts` ends. */
function emphasised(
  tokens: readonly Token[],
  parts: readonly { value: string; added: boolean; removed: boolean }[],
): Token[] {
  const rest = tokens.filter(({ text }) => text !== "");
  return parts.flatMap(({ value, added, removed }) => {
    const taken: Token[] = [];
    for (let left = value.length; left > 0 && rest.length > 0; ) {
      const { text, kind } = rest.shift() as Token;
      if (text.length > left) rest.unshift({ text: text.slice(left), kind });
      taken.push({ text: text.slice(0, left), kind: added || removed ? "differs" : kind });
      left -= text.length;
    }
    return taken;
  });
}

/** Where as many lines come as go, each pair's differing words are marked. */
function markEdits(lines: readonly Line[]): void {
  const textOf = ({ tokens }: Line): string => tokens.map(({ text }) => text).join("");
  const marks = lines.map(({ mark }) => mark).join("");
  for (const { 1: gone = "", 2: come = "", index } of marks.matchAll(/(-+)(\+*)/g)) {
    for (let i = 0; gone.length === come.length && i < gone.length; i++) {
      const [old, now] = [lines[index + i], lines[index + gone.length + i]] as [Line, Line];
      const parts = diffWordsWithSpace(textOf(old), textOf(now), { maxEditLength: MOST_EDITS });
      if (!parts) continue;
      old.tokens = emphasised(
        old.tokens,
        parts.filter(({ added }) => !added),
      );
      now.tokens = emphasised(
        now.tokens,
        parts.filter(({ removed }) => !removed),
      );
    }
  }
}

/** Each side is highlighted as the code that it was or is, and not as a mixture of the two. */
export function linesOf(path: string, hunk: Hunk): Line[] {
  const side = (mark: string): Token[][] =>
    highlighted(
      path,
      hunk.lines.flatMap((line) => (line[0] === mark || line[0] === " " ? line.slice(1) : [])),
    );
  const [before, after] = [side("-"), side("+")];
  let [old, now] = [0, 0];
  const lines = hunk.lines.map((line): Line => {
    const mark = line.charAt(0);
    const [was, is] = [
      mark === " " || mark === "-" ? old++ : undefined,
      mark === " " || mark === "+" ? now++ : undefined,
    ];
    return {
      mark,
      was: was === undefined ? was : hunk.old_start + was,
      is: is === undefined ? is : hunk.new_start + is,
      tokens: after[is ?? -1] ?? before[was ?? -1] ?? [{ text: line.slice(1), kind: "" }],
    };
  });
  markEdits(lines);
  return lines;
}
