import { closeSync, existsSync, linkSync, openSync, rmSync, statSync } from "node:fs";
import { codeOf } from "../kernel/errors.ts";
import { type Engine, LOCK_WAIT_MS, type Mode } from "./engine.ts";
import { damaged, isSqliteBusy } from "./faults.ts";
import { migrate } from "./migrate.ts";
import { select } from "./plain-sql.ts";
import type { Db } from "./schema.ts";
import { handlesOn } from "./sqlite-db.ts";
import { openSqliteFile, type SqliteFile } from "./sqlite-driver.ts";
import { inTransaction } from "./transaction.ts";

/** SQLite takes a shorter file for a new database, and writes over it. */
export const SMALLEST_PAGE = 512;

/** A store this small is scanned for damage at each opening, in about a millisecond. `doctor` scans any store. */
const SCANNED_BYTES = 1_048_576;

/**
 * Only an exclusive transaction writes rows by the thousand. Unless their indexes and each statement's journal stay in
 * memory, which is taken only as it is used, each row writes a page to the disk again.
 */
const BEGIN = {
  read: ["begin"],
  write: ["begin immediate"],
  exclusive: ["pragma cache_size = -16000", "pragma temp_store = memory", "begin immediate"],
};

/** The driver blocks its thread while it waits for a lock, so two connections of one process must take turns. */
let lastTransaction: Promise<unknown> = Promise.resolve();

async function column(db: Db, sql: string): Promise<string[]> {
  return (await select<Record<string, string>>(db, sql)).flatMap((row) => Object.values(row));
}

function engineOn(file: SqliteFile, location: string, inode?: number): Engine {
  const handle = handlesOn(file);
  const stamp = async (db: Db): Promise<string> => String(await column(db, "pragma data_version"));
  let isHurried = false;
  /** SQLite keeps no queue, and a newcomer tries more often than one who has waited. So the wait goes on while others commit. */
  const inTurn = async <T>(mode: Mode, work: (db: Db) => Promise<T>): Promise<T> => {
    const db = handle();
    const before = mode === "read" || isHurried ? undefined : await stamp(db);
    try {
      return await inTransaction(db, BEGIN[mode], work);
    } catch (error) {
      if (before === undefined || !isSqliteBusy(error) || (await stamp(db)) === before) throw error;
      return inTurn(mode, work);
    }
  };
  return {
    name: "sqlite",
    location,
    locksRows: false,
    transaction<T>(mode: Mode, work: (db: Db) => Promise<T>): Promise<T> {
      const result = lastTransaction.then(() => inTurn(mode, work));
      lastTransaction = result.catch(() => undefined);
      return result;
    },
    now: async () => Date.now(),
    stamp,
    tableNames: (db) => column(db, "select name from sqlite_master where type = 'table'"),
    damage: async (db) => (await column(db, "pragma quick_check(1)")).find((line) => line !== "ok"),
    waitAtMost(ms: number): void {
      isHurried = true;
      file.exec(`pragma busy_timeout = ${ms}`);
    },
    isReplaced: () => inode !== undefined && statSync(location, { throwIfNoEntry: false })?.ino !== inode,
    async close(): Promise<void> {
      await lastTransaction;
      file.close();
    },
  };
}

/** Makes a store under another name beside `path`, and hands that file to `place`. No process ever sees half of one. */
export async function buildAside(
  path: string,
  fill: (engine: Engine) => Promise<void>,
  place: (draft: string) => void,
): Promise<void> {
  const draft = `${path}.${process.pid}.${Math.random().toString(36).slice(2)}.new`;
  closeSync(openSync(draft, "wx", 0o600));
  try {
    const file = openSqliteFile(draft);
    try {
      await fill(engineOn(file, path));
      file.exec("pragma journal_mode = wal");
    } finally {
      file.close();
    }
    place(draft);
  } finally {
    for (const ending of ["", "-journal", "-wal", "-shm"]) rmSync(draft + ending, { force: true });
  }
}

/** It is linked into place, so no process races to switch it to WAL, and an empty file is damage. */
async function create(path: string): Promise<void> {
  await buildAside(path, migrate, (draft) => linkSync(draft, path)).catch((error: unknown) => {
    if (codeOf(error) !== "EEXIST") throw error;
  });
}

export async function openSqlite(path: string): Promise<Engine> {
  // The log is looked for first: one that another process has just begun comes after its store.
  const hasLog = existsSync(`${path}-wal`);
  if (!existsSync(path)) {
    // SQLite would replay the old log into a new store.
    if (hasLog) throw damaged(path, `the file is gone, and its log ${path}-wal is still there`);
    await create(path);
  }
  const { size, ino } = statSync(path);
  if (size < SMALLEST_PAGE) throw damaged(path, "the file is empty or cut short");
  const file = openSqliteFile(path);
  try {
    file.exec(`pragma busy_timeout = ${LOCK_WAIT_MS}; pragma synchronous = full`);
    const engine = engineOn(file, path, ino);
    const damage = size <= SCANNED_BYTES ? await engine.transaction("read", engine.damage) : undefined;
    if (damage) throw damaged(path, damage);
    if ((await engine.transaction("read", engine.tableNames)).length === 0) throw damaged(path, "it has no tables");
    return engine;
  } catch (error) {
    file.close();
    throw error;
  }
}
