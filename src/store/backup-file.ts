import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { open } from "node:fs/promises";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { iso } from "../kernel/duration.ts";
import { badInput, codeOf, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import { linesIn } from "../providers/lines.ts";
import { MIGRATIONS } from "./migrations.ts";
import { countOf } from "./rows.ts";
import type { Db } from "./schema.ts";
import { allPages, PAGE_ROWS, type Row } from "./tables.ts";

/**
 * A backup is gzipped JSON Lines: a header, `[table, row]` for each row, and the SHA-256 of those lines. Its rows are
 * those of the store's format, so the store's migrations are all that an old one needs. Every later Pawl reads this.
 */
const LAYOUT = 1;

export interface Header {
  pawl_backup: number;
  /** The store's format. */
  format: number;
  created_at: string;
  goals: number;
}

export async function headerOf(db: Db, now: number): Promise<Header> {
  const goals = await countOf(db.selectFrom("goals"));
  return { pawl_backup: LAYOUT, format: MIGRATIONS.length, created_at: iso(now), goals };
}

/** The text of a backup of all that one transaction sees. */
export async function* backupText(db: Db, header: Header): AsyncGenerator<string> {
  const hash = createHash("sha256");
  const hashed = (value: unknown): string => {
    const text = `${JSON.stringify(value)}\n`;
    hash.update(text);
    return text;
  };
  yield hashed(header);
  for await (const { table, rows } of allPages(db)) yield rows.map((row) => hashed([table, row])).join("");
  yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
}

export function damagedBackup(path: string, detail: string): PawlError {
  const message = `The backup ${path} is damaged: ${detail}.`;
  return refusal("backup_damaged", message, "Nothing was changed. Copy it again, or restore another.");
}

/** A browser or an archiver may have unpacked it, so it is told by its first bytes and not by its name. */
async function bytesOf(path: string): Promise<Readable> {
  const file = await open(path);
  const { buffer } = await file.read(Buffer.alloc(20), 0, 20).finally(() => file.close());
  if (buffer.readUInt16BE() === 0x1f8b) return pipeline(createReadStream(path), createGunzip(), () => undefined);
  if (buffer.includes('{"pawl_backup"')) return createReadStream(path);
  throw notABackup(path, buffer.includes("SQLite format"));
}

function notABackup(path: string, isSqlite = false): PawlError {
  const hint = isSqlite
    ? "If it is a copy of a store, put it in an empty folder as pawl.db, and run: PAWL_HOME=FOLDER pawl backup FILE"
    : "Give a file that pawl backup wrote.";
  return badInput("not_a_backup", `${path} is not a backup of Pawl's.`, hint);
}

async function* linesOf(path: string): AsyncGenerator<string> {
  for await (const lines of linesIn(await bytesOf(path), () => notABackup(path)))
    yield* lines.map((line) => line.trim()).filter(Boolean);
}

function parseHeader(path: string, text: string): Header {
  if (!text.startsWith('{"pawl_backup"')) throw notABackup(path);
  const header = JSON.parse(text) as Header;
  if (header.pawl_backup > LAYOUT || header.format > MIGRATIONS.length) {
    const message = `The backup ${path} is from a newer Pawl.`;
    throw refusal("backup_too_new", message, "Nothing was changed. Upgrade Pawl to restore it.");
  }
  if (!Number.isInteger(header.format) || header.format < 1) throw damagedBackup(path, "it names no format");
  return header;
}

/** The header, then the rows in pages. Only a backup that is read to its end without an error is whole. */
export async function* readBackup(path: string): AsyncGenerator<Header | { table: string; rows: Row[] }> {
  const hash = createHash("sha256");
  let page: { table: string; rows: Row[] } | undefined;
  let [isFirst, isWhole] = [true, false];
  try {
    for await (const text of linesOf(path)) {
      if (isWhole) throw damagedBackup(path, "something follows its end");
      if (isFirst) yield parseHeader(path, text);
      else if (text.startsWith("[")) {
        const [table, row] = JSON.parse(text) as [string, Row];
        if (page && (page.table !== table || page.rows.length >= PAGE_ROWS)) {
          yield page;
          page = undefined;
        }
        page ??= { table, rows: [] };
        page.rows.push(row);
      } else if (JSON.parse(text)?.sha256 === hash.copy().digest("hex")) isWhole = true;
      else throw damagedBackup(path, "its checksum does not match");
      hash.update(`${text}\n`);
      isFirst = false;
    }
  } catch (error) {
    if (error instanceof PawlError) throw error;
    if ((error as { syscall?: string }).syscall)
      throw badInput("bad_value", `${path} cannot be read: ${messageOf(error)}`, "Give a file that you can read.");
    throw damagedBackup(path, codeOf(error) === "Z_BUF_ERROR" ? "it is cut short" : "a part of it cannot be read");
  }
  if (!isWhole) throw isFirst ? notABackup(path) : damagedBackup(path, "it is cut short");
  if (page) yield page;
}

/** Reads a backup to its end, and keeps only its header. */
export async function checkBackup(path: string): Promise<Header> {
  let header: Header | undefined;
  for await (const part of readBackup(path)) if ("format" in part) header = part;
  return header as Header;
}
