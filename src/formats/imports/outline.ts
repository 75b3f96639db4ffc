import { stripVTControlCharacters } from "node:util";
import { placed } from "../../kernel/import/backlog.ts";
import { quoted } from "../../kernel/text.ts";
import { headOf, linesOf, type TextFile } from "./decode.ts";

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
/** What word processors and outlines put before an item. It is a bullet only where a box follows. */
const ODD_BULLET =
  /^(?:(?:[-*+] +){2,9}|(?:o|[a-z]{1,4}[.)]|\(?\d[\d.]*\)?|\([a-z]\))\s+|[一二三四五六七八九十]+、\s*|(?![ -~])[\p{So}\p{Sm}\p{Co}§]\ufe0f?\s*)(?=\[[ x]\]\s)/iu;
const BOX =
  /^(?:\\?[[［【]\s*(?!\s)([^\s\]］】\\\p{L}\p{N}]|[xXｘＸ])?\ufe0f?\s*\\?[\]］】](?![(:])|([☐☑☒])\ufe0f?)\s*/u;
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

/** What is pasted from a terminal or a web page has colours and no-break spaces, which would hide a line's marks. */
function rowOf(pasted: string, line: number, comment: string, isCode = false): Row {
  const raw = (pasted.includes("\u001b") ? stripVTControlCharacters(pasted) : pasted).replaceAll("\u00a0", " ");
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
  if (hashes) {
    const text = whole.slice(hashes.length).replace(/\s#+$/, "");
    return { ...row, kind: "heading", level: hashes.length, text: text.trim() };
  }
  const bullet = (ODD_BULLET.exec(whole) ?? BULLET.exec(whole))?.[0] ?? "";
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
  const lastEnd = raw.lastIndexOf("-->");
  let [shown, comment, from, hasShown] = ["", "", 0, false];
  for (const { 0: mark, index } of raw.matchAll(/<!--|-->|`[^`]*`/g)) {
    if (index < from) continue;
    const end = isOpen ? raw.slice(index, index + mark.length + 2).indexOf("-->") : -1;
    if (end >= 0) {
      [comment, from, isOpen] = [comment + raw.slice(from, index + end), index + end + 3, false];
    } else if (!isOpen && mark === "<!--") {
      const before = raw.slice(from, index);
      hasShown ||= before.trim() !== "";
      if (hasShown && lastEnd < index && !closesLater()) break;
      [shown, from, isOpen] = [shown + before, index + 4, true];
    }
  }
  return isOpen ? [shown, comment + raw.slice(from), true] : [shown + raw.slice(from), comment, false];
}

/** The marks of the fence that is open after a line, if one is. It may open on a bullet's line. */
function fenceAfter(raw: string, fence: string): string {
  if (!/[`~]{3}/.test(raw)) return fence;
  const { box, text, whole } = rowOf(raw, 0, "");
  if (fence === "") return (box === undefined && FENCE.exec(text)?.[0]) || "";
  return whole.startsWith(fence) && /^[`~]+$/.test(whole) ? "" : fence;
}

/** The rows after the front matter. A fence or a comment that is never closed is told to `warnings`. */
export function* rowsOf(source: TextFile, warnings: string[]): Generator<Row> {
  const [{ file, bytes }, head] = [source, headOf(source)];
  const start = Buffer.byteLength(head.slice(0, head.length - (frontMatterOf(head)?.body ?? head).length));
  let [fence, isComment, comment, opened, closer, isInParagraph] = ["", false, "", 0, 0, false];
  for (const [raw, line, next] of linesOf(source)) {
    if (next <= start) continue;
    const still = isComment ? fence : fenceAfter(raw, fence);
    if (fence !== "" || still !== "") {
      [fence, opened] = [still, fence === "" ? line : opened];
      yield rowOf(raw, line, "", true);
      continue;
    }
    const closesLater = (): boolean => {
      if (closer >= 0 && closer < next) closer = bytes.indexOf("-->", next);
      return closer >= 0 && !bytes.subarray(next, closer).includes("<!--");
    };
    let shown = raw;
    if (isComment || raw.includes("<!--")) {
      if (!isComment) opened = line;
      const [rest, more, isOpen] = uncommented(raw, isComment, closesLater);
      [shown, comment, isComment] = [rest, `${comment} ${more}`, isOpen];
    }
    const row = rowOf(shown, line, isComment ? "" : comment);
    if (!isComment) comment = "";
    const mayHead = row.kind === "text" && row.indent === 0 && !isInParagraph && !row.text.startsWith("**");
    const underline = mayHead && /^(={3,}|-{3,})[ \t]*\n/.exec(bytes.toString("latin1", next, next + 200));
    isInParagraph = row.kind === "item" || row.kind === "text";
    yield underline ? { ...row, kind: "heading", level: underline[0].startsWith("=") ? 1 : 2 } : row;
  }
  if (fence !== "" || isComment)
    warnings.push(
      placed({ file, line: opened }, "This fence or comment is never closed, so all that follows is left out."),
    );
}

export function hasBox(text: string): boolean {
  return /(^|[\s|])\[[ x]\]([\s|]|$)/i.test(text.replace(/`[^`]*`/g, ""));
}

/** The warning for a row that is not imported. One that looks like work lacks a bullet or a box. */
export function leftOut(file: string, { line, whole }: Row, why?: string): string {
  why ??= hasBox(whole) ? "it has no bullet" : "it has no checkbox";
  return placed({ file, line }, `${quoted(whole)} is left out: ${why}.`);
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
