import type { Kysely } from "kysely";
import { execute, places } from "./plain-sql.ts";
import type { Db, Tables } from "./schema.ts";

export type Untyped = Kysely<Record<string, Record<string, unknown>>>;

type Row = Record<string, unknown>;

const ROWS = 100;

/** The names are Pawl's own. */
function named(name: string): string {
  return `"${name}"`;
}

/**
 * A new row is inserted, never upserted, so that an id which is taken fails instead of replacing another's row.
 * With `unlessThere`, such a row is passed over.
 */
export async function insert<Table extends keyof Tables>(
  db: Db,
  table: Table,
  rows: Tables[Table][],
  { unlessThere = false } = {},
): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  const ending = unlessThere ? " on conflict do nothing" : "";
  for (let at = 0; at < rows.length; at += ROWS) {
    const batch = rows.slice(at, at + ROWS) as Row[];
    const values: unknown[] = [];
    for (const row of batch) for (const column of columns) values.push(row[column] ?? null);
    const tuples = batch.map((_, i) => `(${places(columns.length, i * columns.length)})`);
    await execute(db, `insert into ${named(table)} (${columns.map(named)}) values ${tuples}${ending}`, values);
  }
}

/** Sets the other columns of the row that has this `key`. */
export async function update<Table extends keyof Tables>(
  db: Db,
  table: Table,
  key: string,
  row: Partial<Tables[Table]>,
): Promise<void> {
  const { [key]: id, ...others } = row as Row;
  const settings = Object.keys(others).map((column, i) => `${named(column)} = $${i + 1}`);
  const values = [...Object.values(others).map((value) => value ?? null), id];
  await execute(db, `update ${named(table)} set ${settings} where ${named(key)} = $${values.length}`, values);
}
