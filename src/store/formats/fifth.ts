import type { Db } from "../schema.ts";
import { INTEGER, index, TEXT, table } from "./define.ts";

export async function fifth(db: Db): Promise<void> {
  await db.schema.alterTable("projects").addColumn("remote", TEXT).execute();
  await index(db, "projects", ["remote"]);
  await table(db, "workers", ["id"], { id: TEXT, seen_at: INTEGER, data: TEXT });
  await table(db, "commits", ["id"], { id: TEXT, at: INTEGER });
  await index(db, "commits", ["at"]);
}
