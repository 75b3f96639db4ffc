import type { CompiledQuery, QueryResult } from "kysely";
import type { Db } from "./schema.ts";

/**
 * For the statements that nearly every call makes. Loading Kysely and building them would be a fifth of a short
 * command. `sql` must suit both engines, and take its values as `$1`, `$2` and so on, each once and in that order.
 */
export function execute<Row>(db: Db, sql: string, parameters: readonly unknown[] = []): Promise<QueryResult<Row>> {
  const query: CompiledQuery["query"] = { kind: "RawNode", sqlFragments: [sql], parameters: [] };
  return db.executeQuery<Row>({ sql, parameters, query, queryId: { queryId: "plain" } });
}

export async function select<Row = { data: string }>(db: Db, sql: string, ...values: unknown[]): Promise<Row[]> {
  return (await execute<Row>(db, sql, values)).rows;
}

/** The places of `count` values, after `taken` others. */
export function places(count: number, taken = 0): string {
  return Array.from({ length: count }, (_, i) => `$${taken + i + 1}`).join(", ");
}
