import { sql } from "kysely";
import type { Db } from "../schema.ts";
import { INTEGER, index, REAL, TEXT, table } from "./define.ts";

export async function first(db: Db): Promise<void> {
  const row = { id: TEXT, goal_id: TEXT, seq: INTEGER };
  await table(db, "pawl_migrations", ["version"], { version: INTEGER, name: TEXT });
  await table(db, "projects", ["root"], { root: TEXT, connected_at: INTEGER });
  await table(db, "settings", ["name"], { name: TEXT, value: TEXT });
  await table(db, "keyed_answers", ["key"], { key: TEXT, request: TEXT, answer: TEXT });

  const goal = { id: TEXT, project: TEXT, status: TEXT, "lease_until?": INTEGER, created_at: INTEGER, data: TEXT };
  await table(db, "goals", ["id"], goal);
  await index(db, "goals", ["project", "created_at", "id"]);
  await index(db, "goals", ["lease_until"]);

  await table(db, "todos", ["id"], { ...row, queue: TEXT, priority: INTEGER, rest_until: INTEGER, data: TEXT });
  await index(db, "todos", ["goal_id", "queue", "priority", "seq"]);
  // Were every todo in this index, SQLite would take it to find the head of a queue, and sort them all.
  const resting = db.schema.createIndex("todos_that_rested").on("todos").columns(["goal_id", "rest_until"]);
  await resting.where(sql.ref("rest_until"), ">", 0).execute();
  await table(db, "waits", ["waits_on", "todo_id"], { waits_on: TEXT, todo_id: TEXT });

  const waiting = { stakes: TEXT, held: INTEGER, opened_at: INTEGER, "decided_at?": INTEGER };
  await table(db, "gates", ["id"], { ...row, status: TEXT, fingerprint: TEXT, ...waiting, data: TEXT });
  await index(db, "gates", ["status", "goal_id"]);
  await index(db, "gates", ["goal_id", "fingerprint"]);
  await index(db, "gates", ["goal_id", "decided_at", "seq"]);

  await table(db, "turns", ["id"], { ...row, agent: TEXT, "todo_id?": TEXT, data: TEXT });
  await index(db, "turns", ["goal_id", "seq"]);
  await index(db, "turns", ["goal_id", "agent", "seq"]);
  await index(db, "turns", ["todo_id", "seq"]);

  // As doubles, no sum of what hosts report can overflow.
  const usage = { "input_tokens?": REAL, "output_tokens?": REAL, "cost_usd?": REAL };
  const charge = { turn_id: TEXT, goal_id: TEXT, at: INTEGER, slots: INTEGER, wasted_slots: INTEGER, ...usage };
  await table(db, "charges", ["turn_id"], charge);
  await index(db, "charges", ["goal_id", "at"]);

  await table(db, "evidence", ["id"], { id: TEXT, goal_id: TEXT, "pass_key?": TEXT, data: TEXT });
  await index(db, "evidence", ["goal_id", "pass_key"]);
  await table(db, "approvals", ["goal_id", "purpose", "digest"], { goal_id: TEXT, purpose: TEXT, digest: TEXT });
  await table(db, "notes", ["goal_id", "seq"], { goal_id: TEXT, seq: INTEGER, data: TEXT });
  await table(db, "events", ["goal_id", "seq"], { goal_id: TEXT, seq: INTEGER, data: TEXT });
}
