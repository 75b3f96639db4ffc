import type { Db } from "../schema.ts";
import { INTEGER, index, TEXT, table } from "./define.ts";

export async function fifth(db: Db): Promise<void> {
  await db.schema.alterTable("projects").addColumn("remote", TEXT).execute();
  await index(db, "projects", ["remote"]);
  await table(db, "workers", ["id"], { id: TEXT, seen_at: INTEGER, data: TEXT });
  await table(db, "commits", ["id"], { id: TEXT, at: INTEGER });
  await index(db, "commits", ["at"]);
  // Every claim sums a window's charges, which this index alone can answer.
  const summed = ["slots", "wasted_slots", "cost_usd", "input_tokens", "output_tokens"];
  await db.schema.dropIndex("charges_by_goal_id_at").execute();
  await db.schema
    .createIndex("charges_to_sum")
    .on("charges")
    .columns(["goal_id", "at", ...summed])
    .execute();
}
