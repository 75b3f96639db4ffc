import type { Compilable, Kysely } from "kysely";
import { type Prepared, prepared } from "./prepared.ts";
import type { Db, Tables } from "./schema.ts";

export type Untyped = Kysely<Record<string, Record<string, unknown>>>;

type Row = Record<string, unknown>;

/** A full batch and a transition's few rows come again and again, so the statements of those sizes are kept. */
const [ROWS, FEW_ROWS] = [100, 4];

const statements = new Map<string, Prepared<unknown[], unknown>>();

/** Runs the one statement of a shape, which `build` makes from values like these. */
async function run(
  db: Db,
  shape: string,
  values: unknown[],
  build: (db: Untyped, values: unknown[]) => Compilable,
): Promise<void> {
  const statement = statements.get(shape) ?? prepared((db, ...holes) => build(db as unknown as Untyped, holes));
  statements.set(shape, statement);
  await statement(db, ...values.map((value) => value ?? null));
}

function rowOf(columns: string[], values: unknown[], at = 0): Row {
  return Object.fromEntries(columns.map((column, i) => [column, values[at * columns.length + i]]));
}

/** A new row is inserted, never upserted, so that an id which is taken fails instead of replacing another's row. */
export async function insert<Table extends keyof Tables>(db: Db, table: Table, rows: Tables[Table][]): Promise<void> {
  const columns = Object.keys(rows[0] ?? {});
  for (let at = 0; at < rows.length; at += ROWS) {
    const batch = rows.slice(at, at + ROWS) as Row[];
    const { length } = batch;
    const values: unknown[] = [];
    for (const row of batch) for (const column of columns) values.push(row[column]);
    if (length > FEW_ROWS && length < ROWS)
      await (db as unknown as Untyped).insertInto<string>(table).values(batch).execute();
    else
      await run(db, `insert ${length} ${table} ${columns}`, values, (db, holes) =>
        db.insertInto<string>(table).values(Array.from({ length }, (_, i) => rowOf(columns, holes, i))),
      );
  }
}

/** Sets the other columns of the row that has this `key`. */
export function update<Table extends keyof Tables>(
  db: Db,
  table: Table,
  key: string,
  row: Partial<Tables[Table]>,
): Promise<void> {
  const columns = Object.keys(row);
  return run(db, `update ${table} ${columns}`, Object.values(row), (db, holes) => {
    const { [key]: id, ...values } = rowOf(columns, holes);
    return db.updateTable<string>(table).set(values).where(key, "=", id);
  });
}
