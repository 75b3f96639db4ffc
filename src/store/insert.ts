import { CompiledQuery, type Kysely } from "kysely";
import type { Db, Tables } from "./schema.ts";

export type Untyped = Kysely<Record<string, Record<string, unknown>>>;

const ROWS = 100;

/** For each engine, the SQL of a full batch by its table and columns. Building it takes half as long as running it. */
const fullBatches = new WeakMap<object, Map<string, string>>();

function fullBatch(db: Untyped, table: string, columns: string[]): string {
  const [{ adapter }, key] = [db.getExecutor(), `${table} ${columns}`];
  const known = fullBatches.get(adapter) ?? new Map<string, string>();
  const blank = Object.fromEntries(columns.map((column) => [column, ""]));
  const text = known.get(key) ?? db.insertInto(table).values(Array(ROWS).fill(blank)).compile().sql;
  fullBatches.set(adapter, known.set(key, text));
  return text;
}

/** A new row is inserted, never upserted, so that an id which is taken fails instead of replacing another's row. */
export async function insert<Table extends keyof Tables>(db: Db, table: Table, rows: Tables[Table][]): Promise<void> {
  const [untyped, all] = [db as unknown as Untyped, rows as Record<string, unknown>[]];
  const columns = Object.keys(all[0] ?? {});
  let at = 0;
  while (at + ROWS <= all.length) {
    const values: unknown[] = [];
    for (const row of all.slice(at, at + ROWS)) for (const column of columns) values.push(row[column] ?? null);
    await db.executeQuery(CompiledQuery.raw(fullBatch(untyped, table, columns), values));
    at += ROWS;
  }
  if (at < all.length) await untyped.insertInto<string>(table).values(all.slice(at)).execute();
}
