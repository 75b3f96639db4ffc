import { CompiledQuery } from "kysely";
import type { Db } from "./schema.ts";

/** Kysely's own transactions cannot say `BEGIN IMMEDIATE`, so both engines spell out how theirs begin. */
export function inTransaction<T>(
  db: Db,
  begin: readonly string[],
  work: (db: Db) => Promise<T>,
  commit: (result: T) => string = (): string => "commit",
): Promise<T> {
  return db.connection().execute(async (connection) => {
    const run = (statement: string): Promise<unknown> => connection.executeQuery(CompiledQuery.raw(statement));
    try {
      for (const statement of begin) await run(statement);
      const result = await work(connection);
      await run(commit(result));
      return result;
    } catch (error) {
      // The engine may have rolled back already, and the first error is the one that explains.
      await run("rollback").catch(() => undefined);
      throw error;
    }
  });
}
