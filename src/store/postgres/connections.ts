import type { PostgresPool, PostgresPoolClient } from "kysely";
import pg from "pg";
import { SECOND } from "../../kernel/duration.ts";
import { LOCK_WAIT_MS } from "../engine.ts";

export type ClientClass = new () => pg.Client;

const CONNECT_TIMEOUT_MS = 10 * SECOND;

/** A cable that is cut says nothing. No statement takes this long, not even one that waits for a lock. */
const SILENCE_MS = 2 * LOCK_WAIT_MS;

/** The server is stopping, starting or full, or has ended a session that sat idle in a transaction. */
const AWAY = /^(08|57P0[123]|25P03|53300)/;

const lost = new WeakSet<object>();

/** Whether a connection broke or could not be made, as against a statement that the server refused. */
export function isConnectionLost(error: unknown): boolean {
  return error instanceof Error && (lost.has(error) || isConnectionLost(error.cause));
}

function noted(error: unknown): unknown {
  if (error instanceof Error && (!(error instanceof pg.DatabaseError) || AWAY.test(error.code ?? ""))) lost.add(error);
  return error;
}

export function clientClass(url: string): ClientClass {
  const types = new pg.TypeOverrides();
  // Milliseconds and counts fit a double, and SQLite gives them as numbers too.
  for (const type of [pg.types.builtins.INT8, pg.types.builtins.NUMERIC]) types.setTypeParser(type, Number);
  const patience = { connectionTimeoutMillis: CONNECT_TIMEOUT_MS, query_timeout: SILENCE_MS };
  const keepAlive = { keepAlive: true, keepAliveInitialDelayMillis: 10 * SECOND };
  return class extends pg.Client {
    constructor() {
      // Given to the pool, the time limit would also fail calls that only wait their turn for a connection.
      super({ connectionString: url, types, fallback_application_name: "pawl", ...patience, ...keepAlive });
      // A dropped connection fails the query that uses it next; as an unheard event it would end the process.
      this.on("error", () => undefined);
    }
  };
}

/** Once it has broken, it fails at once and is not used again. */
function guarded(client: pg.PoolClient): PostgresPoolClient {
  let broken: unknown;
  const query = async (sql: string, values: unknown[]): Promise<unknown> => {
    if (broken) throw broken;
    return client.query(sql, values).catch((error: unknown) => {
      if (isConnectionLost(noted(error))) broken = error;
      throw error;
    });
  };
  return { query, release: () => client.release(broken !== undefined) } as PostgresPoolClient;
}

export function poolOf(Client: ClientClass): PostgresPool {
  const pool = new pg.Pool({ Client, max: 4, allowExitOnIdle: true }).on("error", () => undefined);
  return {
    connect: () => pool.connect().then(guarded, (error: unknown) => Promise.reject(noted(error))),
    end: () => pool.end(),
  };
}
