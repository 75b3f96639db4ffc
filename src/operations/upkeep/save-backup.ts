import { createWriteStream, existsSync, linkSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { iso } from "../../kernel/duration.ts";
import { badInput, codeOf, messageOf, type PawlError, refusal } from "../../kernel/errors.ts";
import { entryAt, isFolder } from "../../providers/files.ts";
import { diskFull, isNoSpace } from "../../providers/full-disk.ts";
import { backupText, headerOf } from "../../store/backup-file.ts";
import type { Db } from "../../store/schema.ts";
import { requireSound } from "../../store/tables.ts";
import type { BareContext, Context } from "../context.ts";
import { stopIfAsked } from "./own-store.ts";

/** How the name of a file that is not whole yet begins. Its writer's process id comes next. */
export const DRAFT = ".pawl-backup.";

export interface Saved {
  file: string;
  bytes: number;
  goals: number;
  created_at: string;
}

/** The time in UTC, as part of a name that sorts by it. */
export function stamp(): string {
  return iso(Date.now())
    .replace(/[-:]|Z$/g, "")
    .replace(/\D/g, "_");
}

export function backupsFolderOf(home: string): string {
  return join(home, "backups");
}

function fileExists(file: string): PawlError {
  return refusal("file_exists", `${file} is already there.`, "Give another name, or replace it with --force.");
}

/** A link fails on a file that came meanwhile, as a rename would not. Some disks, such as FAT ones, have no links. */
function putInPlace(draft: string, file: string, replaces: boolean): void {
  try {
    (replaces ? renameSync : linkSync)(draft, file);
  } catch (error) {
    if (replaces) throw error;
    if (codeOf(error) === "EEXIST" || existsSync(file)) throw fileExists(file);
    renameSync(draft, file);
  }
}

/** Refuses a path whose writing would fail, or would harm what is there. */
export function requireWritable({ home }: BareContext, path: string, force = false): void {
  const folder = dirname(path);
  if (!isFolder(folder)) throw badInput("bad_value", `There is no folder ${folder}.`, "Make it first.");
  if (realpathSync(folder) === home && basename(path).toLowerCase().startsWith("pawl.db"))
    throw badInput("bad_value", `${path} is the store's own name.`, "Give another.");
  const present = entryAt(path);
  if (present && !present.isFile()) throw badInput("bad_value", `${path} is not a plain file.`, "Give another name.");
  if (present && !force) throw fileExists(path);
}

/** The file gets its name only once it is whole and on the disk. */
export async function saveFile(
  context: Context,
  text: AsyncIterable<string>,
  file: string,
  { replaces = false, gzip = false }: { replaces?: boolean; gzip?: boolean },
): Promise<void> {
  const draft = join(dirname(file), `${DRAFT}${process.pid}.${Math.random().toString(36).slice(2)}.tmp`);
  const output = createWriteStream(draft, { flags: "wx", mode: 0o600, flush: true });
  try {
    await pipeline(text, gzip ? createGzip() : new PassThrough(), output, { signal: context.signal });
    putInPlace(draft, file, replaces);
  } catch (error) {
    stopIfAsked(context, gzip ? "No backup was written." : "Nothing was changed.");
    if (isNoSpace(error)) throw diskFull(dirname(file));
    if (!(error as { path?: string }).path) throw error;
    const reason = messageOf(error).split(",")[0];
    throw badInput("bad_value", `${file} cannot be written: ${reason}`, "Give a path in a folder that you can write.");
  } finally {
    // A stream that is stopped while it opens still makes its file.
    if (!output.closed) await new Promise<void>((done) => output.once("close", () => done()));
    if (existsSync(draft)) rmSync(draft);
  }
}

/** Writes all that a transaction sees. */
export async function saveBackup(context: Context, db: Db, file: string, replaces = false): Promise<Saved> {
  const { engine } = context.store;
  await requireSound(engine, db);
  const header = await headerOf(db, await engine.now(db));
  await saveFile(context, backupText(db, header), file, { replaces, gzip: true });
  return { file, bytes: statSync(file).size, goals: header.goals, created_at: header.created_at };
}
