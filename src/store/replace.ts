import { existsSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { sql } from "kysely";
import { messageOf, PawlError } from "../kernel/errors.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { damagedBackup, readBackup } from "./backup-file.ts";
import type { Engine } from "./engine.ts";
import { explain, foreign, isLostRace, isUnfitRow } from "./faults.ts";
import { applyMigrations } from "./migrate.ts";
import { MIGRATIONS } from "./migrations.ts";
import type { Db } from "./schema.ts";
import { buildAside } from "./sqlite.ts";
import { type AnyDb, TABLE_NAMES } from "./tables.ts";

/** Runs while nobody else can write. It may refuse. */
type Step = (db: Db) => Promise<void>;

/** Makes the tables of the backup's format, fills them, and migrates them. */
async function load(db: Db, backup: string): Promise<void> {
  let format = 0;
  try {
    for await (const part of readBackup(backup)) {
      if ("format" in part) {
        format = part.format;
        await applyMigrations(db, 0, MIGRATIONS.slice(0, format));
      } else await (db as unknown as AnyDb).insertInto(part.table).values(part.rows).execute();
    }
    await applyMigrations(db, format, MIGRATIONS);
  } catch (error) {
    if (error instanceof PawlError || !isUnfitRow(error)) throw error;
    throw damagedBackup(backup, `its rows do not fit its format (${messageOf(error)})`);
  }
}

/** Dropping tables can deadlock with a reader, and the server may end either side. */
async function exclusively(engine: Engine, work: (db: Db) => Promise<void>, triesLeft = 2): Promise<void> {
  await engine.transaction("exclusive", work).catch((error: unknown) => {
    if (triesLeft > 0 && isLostRace(error)) return exclusively(engine, work, triesLeft - 1);
    throw explain(error, engine.location);
  });
}

/** One transaction, during which no other process writes. Every write begins with these two tables, in this order. */
export function alone(engine: Engine, work: (db: Db) => Promise<void>): Promise<void> {
  return exclusively(engine, async (db) => {
    if (engine.locksRows) await sql`lock table commits, pawl_migrations in access exclusive mode`.execute(db);
    await work(db);
  });
}

/** A failure or a crash leaves the store as it was, and other processes see the old or the new. `after` may still refuse. */
export function replaceStore(engine: Engine, backup: string, before?: Step, after?: Step): Promise<void> {
  return alone(engine, async (db) => {
    await before?.(db);
    for (const name of TABLE_NAMES) await db.schema.dropTable(name).ifExists().execute();
    await load(db, backup);
    await after?.(db);
  });
}

/** For a SQLite store that cannot be read: builds the new one aside, then moves the old one's files to `aside`. */
export async function replaceFile(path: string, backup: string, aside: string, before: () => void): Promise<void> {
  const fill = (engine: Engine): Promise<void> => exclusively(engine, (db) => load(db, backup));
  await buildAside(path, fill, (draft) => {
    before();
    // The log goes last: while it stands alone, no other process starts a new store there.
    for (const file of [path, `${path}-shm`, `${path}-wal`].filter(existsSync))
      renameSync(file, join(privateFolder(aside), basename(file)));
    renameSync(draft, path);
  }).catch((error: unknown) => {
    throw explain(error, path);
  });
}

/** For a PostgreSQL store that cannot be read: moves its tables to the new schema `aside`. */
export function replaceSchema(engine: Engine, backup: string, aside: string, before: () => void): Promise<void> {
  return exclusively(engine, async (db) => {
    const tables = await engine.tableNames(db);
    if (!tables.includes("pawl_migrations") && !tables.includes("keyed_answers")) throw foreign(engine.location);
    before();
    await db.schema.createSchema(aside).execute();
    for (const name of tables) await db.schema.alterTable(name).setSchema(aside).execute();
    await load(db, backup);
  });
}
