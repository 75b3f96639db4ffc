import { CompiledQuery, Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import type { Engine } from "./engine.ts";
import type { Db, Tables } from "./schema.ts";
import { inTransaction } from "./transaction.ts";

const CONNECT_TIMEOUT_MS = 10_000;

/** "pawl" in ASCII. */
const MIGRATION_LOCK = 0x7061776c;

const BEGIN = {
  read: ["begin isolation level repeatable read read only"],
  // Each statement must see what the last holder of the goal's lock committed.
  write: ["begin isolation level read committed"],
  migrate: ["begin isolation level read committed", `select pg_advisory_xact_lock(${MIGRATION_LOCK})`],
};

async function values<T>(db: Db, sql: string): Promise<T[]> {
  const { rows } = await db.executeQuery<{ value: T }>(CompiledQuery.raw(sql));
  return rows.map(({ value }) => value);
}

export function openPostgres(url: string, location: string): Engine {
  const types = new pg.TypeOverrides();
  // Milliseconds and counts fit a double, and SQLite gives them as numbers too.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    max: 4,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    allowExitOnIdle: true,
  });
  // A dropped connection fails the query that uses it next; as an unheard event it would end the process.
  pool.on("error", () => undefined);
  pool.on("connect", (client) => client.on("error", () => undefined));
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool }) });
  return {
    name: "postgresql",
    location,
    locksRows: true,
    transaction: (mode, work) => inTransaction(db, BEGIN[mode], work),
    async now(db: Db): Promise<number> {
      const [now] = await values<number>(db, "select floor(extract(epoch from clock_timestamp()) * 1000) as value");
      return Number(now);
    },
    tableNames: (db) => values(db, "select tablename as value from pg_tables where schemaname = current_schema()"),
    damage: async () => undefined,
    close: () => db.destroy(),
  };
}
