import { createHash, type Hash, hash } from "node:crypto";
import { createReadStream } from "node:fs";
import * as z from "zod/mini";
import { badInput, messageOf, type PawlError, refusal } from "../kernel/errors.ts";
import type { ExportRecord, RecordType } from "../kernel/import/export-record.ts";
import { parseJson } from "../kernel/json.ts";
import { asText, spelledOut } from "../kernel/text.ts";
import { linesIn } from "../providers/lines.ts";
import { SHAPES } from "./export-shapes.ts";

/**
 * An export is JSON Lines: a header, `{type, data, sum}` for each record, and an end with a digest of the sums. A sum
 * covers only its own line, so an edit is found where it was made. The data is the kernel's own, so a migration that
 * changes a row needs a new layout here, and a step that brings the older records up to it.
 */
const LAYOUT = 1;

/** Enough for a batch of rows. With much more, they outlive the young generation and cost more to collect. */
const CHUNK = 98_304;

/** An export is read more than once, so one that came through a pipe is given as its `bytes`. */
export interface ExportFile {
  path: string;
  bytes?: Buffer | undefined;
  digest?: string;
}

export type NumberedRecord = ExportRecord & { line: number };

function sumOf(type: string, data: string): string {
  return hash("sha256", `${type} ${data}`).slice(0, 8);
}

/** The text of an export, a page of records at a time. */
export async function* exportText(pages: AsyncIterable<ExportRecord[]>): AsyncGenerator<string> {
  const sums = createHash("sha256");
  const lineOf = ({ type, data }: ExportRecord): string => {
    const json = JSON.stringify(data);
    const sum = sumOf(type, json);
    sums.update(sum);
    return `{"type":"${type}","data":${spelledOut(json)},"sum":"${sum}"}\n`;
  };
  yield `${JSON.stringify({ pawl_export: LAYOUT })}\n`;
  for await (const page of pages) yield page.map(lineOf).join("");
  yield `${JSON.stringify({ type: "end", sha256: sums.digest("hex") })}\n`;
}

/** One that has lost its first lines counts, so that it is refused as what it is. */
export function isExport(head: string): boolean {
  const type = /^\s*\{"type":"(\w+)","data":\{/.exec(head)?.[1];
  return type ? Object.hasOwn(SHAPES, type) : /^\s*\{\s*"pawl_export"/.test(head);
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
  const value = parseJson(text);
  if (value === undefined) throw damagedExport(path, line, "the line is cut short, or is not JSON");
  return Object(value);
}

/** A line as Pawl wrote it has its data between these. One that a tool has laid out anew must be written again. */
function hasItsSum(text: string, { type, data, sum }: Record<string, unknown>): boolean {
  const [start, end] = [`{"type":"${asText(type)}","data":`, `,"sum":"${asText(sum)}"}`];
  const isAsWritten = text.startsWith(start) && text.endsWith(end);
  if (isAsWritten && sum === sumOf(asText(type), text.slice(start.length, -end.length))) return true;
  return sum === sumOf(asText(type), JSON.stringify(data));
}

function requireRecord(path: string, line: number, text: string, value: Record<string, unknown>): void {
  if (!hasItsSum(text, value)) throw damagedExport(path, line, "the line has been changed");
  if (!Object.hasOwn(SHAPES, asText(value.type)) || !z.safeParse(SHAPES[value.type as RecordType], value.data).success)
    throw damagedExport(path, line, "it is not a record that Pawl writes");
}

function* inChunks(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += CHUNK) yield bytes.subarray(at, at + CHUNK);
}

async function* bytesOf({ path, bytes }: ExportFile, whole: Hash): AsyncGenerator<Buffer> {
  try {
    for await (const chunk of bytes ? inChunks(bytes) : createReadStream(path, { highWaterMark: CHUNK })) {
      whole.update(chunk);
      yield chunk;
    }
  } catch (error) {
    throw badInput("bad_value", `${path} cannot be read: ${messageOf(error)}`, "Give a file that you can read.");
  }
}

/**
 * The records, some at a time. Only an export that is read to its end without an error is whole. The first such reading
 * checks every line and leaves its digest on `file`. A later one need only find the same digest.
 */
export async function* readExport(file: ExportFile): AsyncGenerator<NumberedRecord[]> {
  const { path, digest: known } = file;
  const [sums, bytes] = [createHash("sha256"), createHash("sha256")];
  let [line, last, isWhole] = [0, 0, false];
  const tooLong = (): Error => damagedExport(path, line + 1, "it is not a record that Pawl writes");
  for await (const texts of linesIn(bytesOf(file, bytes), tooLong)) {
    const page: NumberedRecord[] = [];
    let pageSums = "";
    for (const text of texts.map((each) => each.trim())) {
      line += 1;
      if (text === "") continue;
      if (isWhole) throw damagedExport(path, line, "something follows its end");
      const value = objectIn(path, line, text);
      if (last === 0) requireLayout(path, line, value.pawl_export);
      else if (value.type !== "end") {
        if (known === undefined) requireRecord(path, line, text, value);
        page.push({ type: value.type, data: value.data, line } as NumberedRecord);
        pageSums += asText(value.sum);
      } else if (value.sha256 === sums.copy().update(pageSums).digest("hex")) isWhole = true;
      else throw damagedExport(path, line, "lines before it have been added, moved or removed");
      last = line;
    }
    sums.update(pageSums);
    yield page;
  }
  if (!isWhole) throw damagedExport(path, Math.max(last, 1), "the file is cut short there");
  file.digest = bytes.digest("hex");
  if (known !== undefined && known !== file.digest) throw damagedExport(path, last, "it changed while it was read");
}
