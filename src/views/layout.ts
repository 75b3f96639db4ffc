import stringWidth from "fast-string-width";
import { ENGLISH } from "../kernel/language.ts";
import { plain } from "./plain.ts";

/** Most cells are ASCII, which spares a command the library's Unicode tables. */
function widthOf(cell: string): number {
  return /^[ -~]*$/.test(cell) ? cell.length : stringWidth(cell);
}

export type Lines = readonly (string | false | null | undefined | Lines)[];

/** Joins what is there. An empty string is a blank line; false and null are nothing. */
export function lines(...items: Lines): string {
  const flatten = (list: Lines): string[] =>
    list.flatMap((item) => (typeof item === "string" ? [item] : item ? flatten(item) : []));
  return flatten(items).join("\n");
}

/** Rows in columns that line up, under wide characters too. */
export function columns(rows: readonly (readonly string[])[], indent = ""): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    for (const [i, cell] of row.slice(0, -1).entries()) widths[i] = Math.max(widths[i] ?? 0, widthOf(cell));
  }
  const pad = (cell: string, i: number): string => cell + " ".repeat(Math.max(0, (widths[i] ?? 0) - widthOf(cell)));
  return rows.map((row) => (indent + row.map(pad).join("  ")).trimEnd());
}

/** Labelled values. Those that are empty are left out. */
export function facts(entries: Record<string, string | false | null | undefined>, indent = ""): string[] {
  return columns(
    Object.entries(entries).flatMap(([label, value]) => (value ? [[label, value]] : [])),
    indent,
  );
}

/** How much of the end of a command's output is quoted. */
export const OUTPUT_LINES = 30;

/** Someone else's lines, marked as theirs. */
export function quotation(text: string, indent = "  ", lastLines = Number.POSITIVE_INFINITY): string[] {
  const all = plain(text).trimEnd().split("\n");
  return text.trim() === "" ? [] : all.slice(-lastLines).map((each) => `${indent}│ ${each}`.trimEnd());
}

export function moreRows(shown: number, total: number, t = ENGLISH): string | false {
  return shown < total && t`… ${total - shown} more of ${total}. Use --limit N or --all.`;
}
