import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { badInput } from "../kernel/errors.ts";
import type { Engine } from "./engine.ts";
import { explain } from "./faults.ts";
import { migrate } from "./migrate.ts";
import { openSqlite, SMALLEST_PAGE } from "./sqlite.ts";
import { openSqliteFile } from "./sqlite-driver.ts";
import { Store } from "./store.ts";

/** An @ past the host means that a / ? or # in the password ended it early, and the rest would be shown or sent. */
const DATABASE_URL =
  /^postgres(?:ql)?:\/\/(?:[^/?#]*@)?((?:\[[^\]@]*\]|[^@/?#:]*)(?::\d+)?(?:\/[^@?#]*)?)(?:\?[^@]*)?$/;

/** The URL without its user, password or parameters, which is all that a message may show. */
function publicPart(url: string): string {
  const [, place] = DATABASE_URL.exec(url) ?? [];
  if (place !== undefined) return `postgresql://${place}`;
  const hint =
    "Set it to postgresql://USER:PASSWORD@HOST/DATABASE with any @ / ? # in a part percent-encoded, or unset it to use SQLite.";
  throw badInput("bad_database_url", "PAWL_DATABASE_URL is not a PostgreSQL URL.", hint);
}

/** PostgreSQL when there is a URL, and otherwise SQLite in the data folder. */
export function locationOf(home: string, databaseUrl: string | undefined): string {
  return databaseUrl ? publicPart(databaseUrl) : join(home, "pawl.db");
}

/** Opening a store would make one. A URL is taken at its word. */
export function hasStore(home: string, databaseUrl: string | undefined): boolean {
  return Boolean(databaseUrl) || existsSync(locationOf(home, undefined));
}

/** The engine alone. Nothing is migrated, though SQLite's file is made if it is missing. */
export async function openEngine(home: string, databaseUrl: string | undefined): Promise<Engine> {
  const location = locationOf(home, databaseUrl);
  return databaseUrl ? (await import("./postgres.ts")).openPostgres(databaseUrl, location) : openSqlite(location);
}

/** `cwd` chooses among this machine's clones of a shared project. */
export async function openStore(home: string, databaseUrl: string | undefined, cwd = home): Promise<Store> {
  const location = locationOf(home, databaseUrl);
  let engine: Engine | undefined;
  try {
    engine = await openEngine(home, databaseUrl);
    await migrate(engine);
    return new Store(engine, { home, cwd });
  } catch (error) {
    await engine?.close();
    throw explain(error, location);
  }
}

const PEEK_WAIT_MS = 500;
const PEEK = "select value from settings where name =";

function peekSqlite(path: string, name: string): unknown[] {
  // SQLite would create a missing file, and delete the log of an empty one.
  if (statSync(path).size < SMALLEST_PAGE) return [];
  const file = openSqliteFile(path);
  try {
    file.exec(`pragma busy_timeout = ${PEEK_WAIT_MS}`);
    return file.prepare(`${PEEK} ?`).all(name);
  } finally {
    file.close();
  }
}

async function peekPostgres(connectionString: string, name: string): Promise<unknown[]> {
  const { Client } = (await import("pg")).default;
  const client = new Client({ connectionString, connectionTimeoutMillis: PEEK_WAIT_MS, query_timeout: PEEK_WAIT_MS });
  try {
    await client.on("error", () => undefined).connect();
    return (await client.query(`${PEEK} $1`, [name])).rows;
  } finally {
    await client.end();
  }
}

/** One setting of a store that is not open. It creates and migrates nothing, and rejects rather than wait. */
export async function peekSetting(home: string, databaseUrl: string | undefined, name: string): Promise<unknown> {
  const location = locationOf(home, databaseUrl);
  const [row] = databaseUrl ? await peekPostgres(databaseUrl, name) : peekSqlite(location, name);
  return row && JSON.parse((row as { value: string }).value);
}
