import type { Engine } from "./engine.ts";
import { damaged, foreign, moved, tooNew } from "./faults.ts";
import { MIGRATIONS, type Migration } from "./migrations.ts";
import { select } from "./plain-sql.ts";
import type { Db, Tables } from "./schema.ts";

/** The format of a store that has been moved. Every write looks at the format, so none goes astray, not even an older Pawl's. */
const MOVED = 1_000_000;

export async function markMoved(db: Db, location: string): Promise<void> {
  await db.insertInto("pawl_migrations").values({ version: MOVED, name: location }).execute();
}

/** Refuses a format beyond `known`. A newer Pawl may migrate the store while this process has it open. */
export async function knownFormat(engine: Engine, db: Db, known: number = MIGRATIONS.length): Promise<number> {
  const [last] = await select<Tables["pawl_migrations"]>(
    db,
    "select version, name from pawl_migrations order by version desc limit 1",
  );
  if (!last) throw damaged(engine.location, "it does not say which format it has");
  if (last.version === MOVED) throw moved(engine.location, last.name);
  if (last.version > known) throw tooNew(engine.location, last.version, known);
  return last.version;
}

async function formatOf(engine: Engine, db: Db, known: number): Promise<number> {
  const tables = await engine.tableNames(db);
  if (tables.includes("pawl_migrations")) return knownFormat(engine, db, known);
  if (tables.length > 0) throw foreign(engine.location);
  return 0;
}

/** Applies those that come after the format `from`. */
export async function applyMigrations(db: Db, from: number, migrations: readonly Migration[]): Promise<void> {
  let version = from;
  for (const { name, up } of migrations.slice(from)) {
    await up(db);
    await db.insertInto("pawl_migrations").values({ version: ++version, name }).execute();
  }
}

/** Brings a store up to date in one transaction. It writes nothing to a store that it does not understand. */
export async function migrate(engine: Engine, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  const known = migrations.length;
  if ((await engine.transaction("read", (db) => formatOf(engine, db, known))) === known) return;
  await engine.transaction("exclusive", async (db) => {
    // Read again under the lock: another process may have been first.
    await applyMigrations(db, await formatOf(engine, db, known), migrations);
  });
}
