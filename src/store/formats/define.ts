import type { ColumnDataType, Kysely } from "kysely";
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

export type Json = Record<string, unknown>;

const PAGE = 500;

/** Gives each row of a table new JSON, a page at a time. */
export async function rewrite<Old>(db: Db, name: string, change: (old: Old) => Promise<Json> | Json): Promise<void> {
  const untyped = db as unknown as Kysely<Record<string, { id: string; data: string }>>;
  for (let after: string | undefined = ""; after !== undefined; ) {
    const page = untyped.selectFrom(name).select(["id", "data"]).orderBy("id").limit(PAGE);
    const rows: { id: string; data: string }[] = await page.where("id", ">", after).execute();
    for (const { id, data } of rows) {
      const old = JSON.parse(data);
      const changed = JSON.stringify({ ...old, ...(await change(old)) });
      await untyped.updateTable(name).set({ data: changed }).where("id", "=", id).execute();
    }
    after = rows.at(-1)?.id;
  }
}
