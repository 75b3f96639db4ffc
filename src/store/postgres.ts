import { CompiledQuery, Kysely, PostgresDialect } from "kysely";
import pg from "pg";
import { refusal } from "../kernel/errors.ts";
import { type Engine, LOCK_WAIT_MS } from "./engine.ts";
import { failed } from "./faults.ts";
import type { Db, Tables } from "./schema.ts";
import { inTransaction } from "./transaction.ts";

const CONNECT_TIMEOUT_MS = 10_000;

/** "pawl" in ASCII. */
const EXCLUSIVE_LOCK = 0x7061776c;

/** Each statement of a write must see what the last holder of its lock committed. */
const BEGIN_WRITE = ["begin isolation level read committed", `set local lock_timeout = ${LOCK_WAIT_MS}`];

const BEGIN = {
  read: ["begin isolation level repeatable read read only"],
  write: BEGIN_WRITE,
  exclusive: [...BEGIN_WRITE, `select pg_advisory_xact_lock(${EXCLUSIVE_LOCK})`],
};

async function values<T>(db: Db, sql: string): Promise<T[]> {
  const { rows } = await db.executeQuery<{ value: T }>(CompiledQuery.raw(sql));
  return rows.map(({ value }) => value);
}

/** The first contact is made outside the pool, which keeps a failed login's socket open until the server ends it. */
async function encodingOf(Client: new () => pg.Client): Promise<string | undefined> {
  const client = new Client();
  try {
    await client.connect();
    return (await client.query<{ server_encoding: string }>("show server_encoding")).rows[0]?.server_encoding;
  } finally {
    await client.end();
  }
}

function clientClass(url: string): new () => pg.Client {
  const types = new pg.TypeOverrides();
  // Milliseconds and counts fit a double, and SQLite gives them as numbers too.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  return class extends pg.Client {
    constructor() {
      // Given to the pool, the time limit would also fail calls that only wait their turn for a connection.
      super({ connectionString: url, types, connectionTimeoutMillis: CONNECT_TIMEOUT_MS });
      // A dropped connection fails the query that uses it next; as an unheard event it would end the process.
      this.on("error", () => undefined);
    }
  };
}

export async function openPostgres(url: string, location: string): Promise<Engine> {
  const Client = clientClass(url);
  const encoding = await encodingOf(Client).catch((error: unknown) => {
    throw failed(location, error);
  });
  // Another encoding would refuse a turn's writeback for one character of an agent's output.
  if (encoding !== "UTF8" && encoding !== "SQL_ASCII") {
    const message = `The database at ${location} is in ${encoding}, which cannot hold all text.`;
    throw refusal("store_failed", message, "Make one with: createdb --encoding UTF8 --template template0 NAME");
  }
  const pool = new pg.Pool({ Client, max: 4, allowExitOnIdle: true }).on("error", () => undefined);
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
    stamp: async (db) => String(await values(db, "select txid_current_snapshot()::text as value")),
    tableNames: (db) => values(db, "select tablename as value from pg_tables where schemaname = current_schema()"),
    damage: async () => undefined,
    isReplaced: () => false,
    close: () => db.destroy(),
  };
}
