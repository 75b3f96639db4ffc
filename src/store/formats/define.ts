import type { ColumnDataType } from "kysely";
import type { Db } from "../schema.ts";

export const [TEXT, INTEGER, REAL] = ["text", "bigint", "double precision"] as const;

/** A column whose name ends in `?` may be null. */
export async function table(
  db: Db,
  name: string,
  key: string[],
  columns: Record<string, ColumnDataType>,
): Promise<void> {
  let builder = db.schema.createTable(name) as ReturnType<typeof db.schema.createTable<string>>;
  for (const [column, type] of Object.entries(columns)) {
    builder = builder.addColumn(column.replace("?", ""), type, (it) => (column.endsWith("?") ? it : it.notNull()));
  }
  await builder.addPrimaryKeyConstraint(`${name}_key`, key as never[]).execute();
}

export async function index(db: Db, name: string, columns: string[]): Promise<void> {
  await db.schema
    .createIndex(`${name}_by_${columns.join("_")}`)
    .on(name)
    .columns(columns)
    .execute();
}
