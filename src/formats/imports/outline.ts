import { placed } from "../../kernel/import/backlog.ts";
import { linesOf } from "./decode.ts";
import type { TextFile } from "./source.ts";

/**
 * One line of Markdown. People indent and bullet their lists more freely than CommonMark allows, and a parser's tree of
 * a long list takes more memory than a whole import may, so lines are read one at a time.
 */
export interface Row {
  kind: "heading" | "item" | "text" | "code" | "blank";
  line: number;
  /** In columns. */
  indent: number;
  /** A heading's. */
  level: number;
  /** What is in an item's checkbox, with every kind of tick as `x`. */
  box: string | undefined;
  /** Without its marks. */
  text: string;
  /** With its marks, and without its indent. */
  whole: string;
  /** The comments that end on it. */
  comment: string;
}

const FRONT_MATTER =
  /^\s*---[ \t]*\n(?=\s*(?:#.*\n\s*)?["']?[\p{L}_][\p{L}\d_ -]*["']?:)([\s\S]*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/u;
const BULLET = /^(?:[-*+•◦‣⁃▪●○■·・–—−－＊]|\d{1,9}[.)、．）])(?:\s+|(?=\\?[[［【☐☑☒]))/;
const BOX = /^(?:\\?[[［【]\s*([^\s\]］】\\\p{L}\p{N}]|[xXｘＸ])?\ufe0f?\s*\\?[\]］】](?![(:])|([☐☑☒])\ufe0f?)\s*/u;
const TICKS = "xXｘＸ✓✔√✅☑☒×";
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,})/;

/** What stands between two `---` lines at the top of a file, the line that it starts on, and what follows. */
export function frontMatterOf(text: string): { matter: string; line: number; body: string } | undefined {
  const [whole, matter = ""] = FRONT_MATTER.exec(text) ?? [];
  if (whole === undefined) return undefined;
  return { matter, line: whole.slice(0, whole.indexOf("---")).split("\n").length + 1, body: text.slice(whole.length) };
}

function columnsOf(space: string): number {
  let columns = 0;
  for (const mark of space) columns += mark === "\t" ? 4 - (columns % 4) : mark === "\u3000" ? 2 : 1;
  return columns;
}

function rowOf(raw: string, line: number, comment: string, isCode = false): Row {
  const space = (isCode ? /^\s*/ : /^[\s>\u200b]*/).exec(raw)?.[0] ?? "";
  const whole = raw.slice(space.length).trimEnd();
  const indent = columnsOf(space.replace(/> ?|[\u200b\ufeff]/g, ""));
  const row: Row = {
    kind: isCode ? "code" : "text",
    line,
    indent,
    level: 0,
    box: undefined,
    text: whole,
    whole,
    comment,
  };
  if (isCode) return row;
  if (whole === "" || /^([-*_])[\s*_-]{2,}$/.test(whole)) return { ...row, kind: "blank" };
  const hashes = indent < 4 && /^#{1,6}(?=\s|$|[^\0-\x7f])/.exec(whole)?.[0];
  if (hashes)
    return {
      ...row,
      kind: "heading",
      level: hashes.length,
      text: whole.slice(hashes.length).replace(/\s#+$/, "").trim(),
    };
  const bullet = BULLET.exec(whole)?.[0] ?? "";
  const [box = "", mark, symbol] = BOX.exec(whole.slice(bullet.length)) ?? [];
  if (bullet !== "" || symbol) row.kind = "item";
  if (box !== "") row.box = TICKS.includes(mark ?? symbol ?? " ") ? "x" : (mark ?? " ");
  row.text = whole.slice(bullet.length + box.length);
  return row;
}

/** Splits a line into what shows and what is commented out. `closesLater` says whether a later line ends a comment. */
function uncommented(
  raw: string,
  isOpen: boolean,
  closesLater: () => boolean,
): [shown: string, comment: string, isOpen: boolean] {
  let [shown, comment, from] = ["", "", 0];
  for (const { 0: mark, index } of raw.matchAll(/<!--|-->|`[^`]*`/g)) {
    const end = isOpen ? raw.indexOf("-->", Math.max(from, index)) : -1;
    if (index < from) continue;
    if (isOpen && end >= 0 && end < index + mark.length) {
      [comment, from, isOpen] = [comment + raw.slice(from, end), end + 3, false];
    } else if (!isOpen && mark === "<!--") {
      const before = shown + raw.slice(from, index);
      if (before.trim() !== "" && !raw.includes("-->", index) && !closesLater()) break;
      [shown, from, isOpen] = [before, index + 4, true];
    }
  }
  return isOpen ? [shown, comment + raw.slice(from), true] : [shown + raw.slice(from), comment, false];
}

/** The rows after the front matter. A fence or a comment that is never closed is told to `warnings`. */
export function* rowsOf({ file, text }: TextFile, warnings: string[]): Generator<Row> {
  const start = text.length - (frontMatterOf(text)?.body ?? text).length;
  let [fence, isComment, comment, opened, closer] = ["", false, "", 0, 0];
  for (const [raw, line, next] of linesOf(text)) {
    if (next <= start) continue;
    const mark = /[`~]{3}/.test(raw) && !isComment ? FENCE.exec(rowOf(raw, line, "").text) : null;
    if (fence !== "" || mark) {
      if (fence === "") [fence, opened] = [mark?.[0] ?? "", line];
      else if (mark?.[0].startsWith(fence) && mark[0] === mark.input) fence = "";
      yield rowOf(raw, line, "", true);
      continue;
    }
    const closesLater = (): boolean => {
      if (closer >= 0 && closer < next) closer = text.indexOf("-->", next);
      return closer >= 0 && text.lastIndexOf("<!--", closer) < next;
    };
    let shown = raw;
    if (isComment || raw.includes("<!--")) {
      if (!isComment) opened = line;
      const [rest, more, isOpen] = uncommented(raw, isComment, closesLater);
      [shown, comment, isComment] = [rest, `${comment} ${more}`, isOpen];
    }
    const row = rowOf(shown, line, isComment ? "" : comment);
    if (!isComment) comment = "";
    const underline =
      row.kind === "text" && row.indent === 0 && /^(={3,}|-{3,})\s*\n/.exec(text.slice(next, next + 200));
    yield underline ? { ...row, kind: "heading", level: underline[0].startsWith("=") ? 1 : 2 } : row;
  }
  if (fence !== "" || isComment)
    warnings.push(
      placed({ file, line: opened }, "This fence or comment is never closed, so all that follows is left out."),
    );
}

/** Gathers the lines that belong to an item, as they were laid out under it. */
export class Passage {
  text = "";
  private margin = Number.POSITIVE_INFINITY;
  private lastLine = 0;

  add({ kind, indent, whole, line }: Row): void {
    if (whole !== "") this.margin = Math.min(this.margin, indent);
    if (kind === "blank" || whole === "") return;
    const gap = this.text === "" ? "" : line > this.lastLine + 1 && kind === "code" ? "\n\n" : "\n";
    this.text += gap + " ".repeat(indent - this.margin) + whole;
    this.lastLine = line;
  }
}
