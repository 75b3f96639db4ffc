import { Kysely, PostgresDialect } from "kysely";
import { refusal } from "../kernel/errors.ts";
import type { Engine } from "./engine.ts";
import { failed } from "./faults.ts";
import { select } from "./plain-sql.ts";
import { type ClientClass, clientClass, poolOf } from "./postgres/connections.ts";
import { listen } from "./postgres/listen.ts";
import { outlast } from "./postgres/outlast.ts";
import { BEGIN, NOW } from "./postgres/statements.ts";
import type { Db, Tables } from "./schema.ts";
import { inPooledTransaction } from "./transaction.ts";

async function values<T>(db: Db, sql: string): Promise<T[]> {
  return (await select<{ value: T }>(db, sql)).map(({ value }) => value);
}

/** The first contact is made outside the pool, which keeps a failed login's socket open until the server ends it. */
async function encodingOf(Client: ClientClass): Promise<string | undefined> {
  const client = new Client();
  try {
    await client.connect();
    return (await client.query<{ server_encoding: string }>("show server_encoding")).rows[0]?.server_encoding;
  } finally {
    await client.end();
  }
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
  const db = new Kysely<Tables>({ dialect: new PostgresDialect({ pool: poolOf(Client) }) });
  return {
    name: "postgresql",
    location,
    locksRows: true,
    transaction: (mode, work) => inPooledTransaction(db, [BEGIN[mode]], work),
    outlast: (mode, work, isNews) => outlast(db, location, mode, work, isNews),
    listen: (wake) => listen(Client, wake),
    async now(db: Db): Promise<number> {
      const [now] = await values<number>(db, `select ${NOW} as value`);
      return Number(now);
    },
    stamp: async (db) => String(await values(db, "select txid_current_snapshot()::text as value")),
    tableNames: (db) => values(db, "select tablename as value from pg_tables where schemaname = current_schema()"),
    damage: async () => undefined,
    isReplaced: () => false,
    close: () => db.destroy(),
  };
}
