import { execute } from "./plain-sql.ts";
import type { Db } from "./schema.ts";

/** Kysely's own transactions cannot say `BEGIN IMMEDIATE`, so both engines spell out how theirs begin. */
export async function inTransaction<T>(
  connection: Db,
  begin: readonly string[],
  work: (db: Db) => Promise<T>,
  commit: (result: T) => string = (): string => "commit",
): Promise<T> {
  try {
    for (const statement of begin) await execute(connection, statement);
    const result = await work(connection);
    await execute(connection, commit(result));
    return result;
  } catch (error) {
    // The engine may have rolled back already, and the first error is the one that explains.
    await execute(connection, "rollback").catch(() => undefined);
    throw error;
  }
}

/** The same on one connection of a pool. */
export const inPooledTransaction: typeof inTransaction = (pool, ...rest) =>
  pool.connection().execute((connection) => inTransaction(connection, ...rest));
