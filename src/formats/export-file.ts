import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import * as z from "zod/mini";
import { badInput, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import type { ExportRecord, RecordType } from "../kernel/export-record.ts";
import { spelledOut } from "../kernel/text.ts";
import { linesIn } from "../providers/lines.ts";
import { SHAPES } from "./export-shapes.ts";

/**
 * An export is JSON Lines: a header, `{type, data, sum}` for each record, and an end with a digest of the sums. A sum
 * covers only its own line, so an edit is found where it was made. The data is the kernel's own, so a migration that
 * changes a row needs a new layout here, and a step that brings the older records up to it.
 */
const LAYOUT = 1;

const CHUNK = 65_536;

/** An export is read more than once, so one that came through a pipe is given as its `text`. */
export interface ExportFile {
  path: string;
  text?: string | undefined;
}

export type NumberedRecord = ExportRecord & { line: number; sum: string };

function sumOf(type: string, data: string): string {
  return createHash("sha256").update(`${type} ${data}`).digest("hex").slice(0, 8);
}

/** The text of an export, a page of records at a time. */
export async function* exportText(pages: AsyncIterable<ExportRecord[]>): AsyncGenerator<string> {
  const sums = createHash("sha256");
  let records = 0;
  const lineOf = ({ type, data }: ExportRecord): string => {
    const json = JSON.stringify(data);
    const sum = sumOf(type, json);
    sums.update(sum);
    records += 1;
    return `{"type":"${type}","data":${spelledOut(json)},"sum":"${sum}"}\n`;
  };
  yield `${JSON.stringify({ pawl_export: LAYOUT })}\n`;
  for await (const page of pages) yield page.map(lineOf).join("");
  yield `${JSON.stringify({ type: "end", records, sha256: sums.digest("hex") })}\n`;
}

export function isExport(head: string): boolean {
  return /^\s*\{\s*"pawl_export"/.test(head);
}

export function damagedExport(path: string, line: number, detail: string): PawlError {
  const message = `The export ${path} is damaged at line ${line}: ${detail}.`;
  const hint = "Nothing was changed. Export it again with: pawl export --output FILE";
  return refusal("export_damaged", message, hint, { line });
}

function requireLayout(path: string, line: number, layout: unknown): void {
  if (layout === LAYOUT) return;
  if (typeof layout !== "number" || layout < LAYOUT) throw damagedExport(path, line, "an export does not start so");
  const message = `The export ${path} is from a newer Pawl: line ${line} names the format ${layout}.`;
  throw refusal("export_too_new", message, "Nothing was changed. Upgrade Pawl to import it.", { line });
}

function objectIn(path: string, line: number, text: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(text));
  } catch {
    throw damagedExport(path, line, "the line is cut short, or is not JSON");
  }
}

function recordIn(path: string, line: number, { type, data, sum }: Record<string, unknown>): NumberedRecord {
  if (sum !== sumOf(String(type), JSON.stringify(data))) throw damagedExport(path, line, "the line has been changed");
  if (!Object.hasOwn(SHAPES, String(type)) || !z.safeParse(SHAPES[type as RecordType], data).success)
    throw damagedExport(path, line, "it is not a record that Pawl writes");
  return { type, data, sum, line } as NumberedRecord;
}

async function* inChunks(text: string): AsyncGenerator<Buffer> {
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
}

/** The records, some at a time. Only an export that is read to its end without an error is whole. */
export async function* readExport({ path, text }: ExportFile): AsyncGenerator<NumberedRecord[]> {
  const sums = createHash("sha256");
  let [line, last, isWhole] = [0, 0, false];
  const tooLong = (): Error => damagedExport(path, line + 1, "it is not a record that Pawl writes");
  try {
    for await (const texts of linesIn(text === undefined ? createReadStream(path) : inChunks(text), tooLong)) {
      const page: NumberedRecord[] = [];
      for (const text of texts.map((each) => each.trim())) {
        line += 1;
        if (text === "") continue;
        if (isWhole) throw damagedExport(path, line, "something follows its end");
        const value = objectIn(path, line, text);
        if (last === 0) requireLayout(path, line, value.pawl_export);
        else if (value.type !== "end") {
          page.push(recordIn(path, line, value));
          sums.update(String(value.sum));
        } else if (value.sha256 === sums.digest("hex")) isWhole = true;
        else throw damagedExport(path, line, "lines before it have been added, moved or removed");
        last = line;
      }
      yield page;
    }
  } catch (error) {
    if (error instanceof RangeError) throw tooLong();
    if (error instanceof PawlError || !(error as { syscall?: string }).syscall) throw error;
    throw badInput("bad_value", `${path} cannot be read: ${messageOf(error)}`, "Give a file that you can read.");
  }
  if (!isWhole) throw damagedExport(path, Math.max(last, 1), "the file is cut short there");
}
