import type { Db } from "../schema.ts";
import { INTEGER, index, rewrite, TEXT, table } from "./define.ts";

export async function addCapabilities(db: Db): Promise<void> {
  const columns = { id: TEXT, goal_id: TEXT, project: TEXT, capability: TEXT, at: INTEGER, data: TEXT };
  await table(db, "entries", ["id", "goal_id"], columns);
  await index(db, "entries", ["goal_id", "at"]);
  await index(db, "entries", ["project", "at"]);
  await table(db, "counters", ["name"], { name: TEXT, last: INTEGER });
  await rewrite(db, "goals", () => ({ capability: null }));
  await rewrite(db, "todos", () => ({ errand: null }));
}
