import type { Goal } from "../../kernel/goal.ts";
import { fromTransition } from "../../kernel/memory/note.ts";
import type { Note } from "../../kernel/slice.ts";
import { keepNote } from "../memory/keep.ts";
import { parsed } from "../rows.ts";
import type { Db } from "../schema.ts";
import { INTEGER, index, rewrite, TEXT, table } from "./define.ts";

const PAGE = 500;

/** Notes are filed by today's code, since terms that a query would not make could never be found. */
async function keepNotesOf(db: Db, goal: Goal): Promise<void> {
  const page = db.selectFrom("notes").selectAll().where("goal_id", "=", goal.id).orderBy("seq").limit(PAGE);
  for (let after: number | undefined = 0; after !== undefined; ) {
    const rows: { seq: number; kind: string; data: string }[] = await page.where("seq", ">", after).execute();
    for (const { seq, kind, data } of rows) {
      if (kind === "correction" && seq <= goal.correctionsAfter) continue;
      const note: Note = { ...JSON.parse(data), kind };
      for (const said of fromTransition(note, goal)) await keepNote(db, { ...said, usedAt: null });
    }
    after = rows.at(-1)?.seq;
  }
}

async function addMemory(db: Db): Promise<void> {
  const projects = db.schema.alterTable("projects");
  await projects.addColumn("last_note", INTEGER, (it) => it.notNull().defaultTo(0)).execute();
  await table(db, "kept_notes", ["id"], { id: TEXT, project: TEXT, seq: INTEGER, used_at: INTEGER, data: TEXT });
  await index(db, "kept_notes", ["project", "seq"]);
  await index(db, "kept_notes", ["project", "used_at"]);
  await table(db, "note_terms", ["shelf", "term", "seq"], { shelf: TEXT, term: TEXT, seq: INTEGER });
  await table(db, "shelves", ["id"], { id: TEXT, notes: INTEGER });
  const goals = await db.selectFrom("goals").select("data").orderBy("created_at").orderBy("id").execute();
  for (const goal of parsed<Goal>(goals)) await keepNotesOf(db, goal);
}

async function addCapabilities(db: Db): Promise<void> {
  const columns = { id: TEXT, goal_id: TEXT, project: TEXT, capability: TEXT, at: INTEGER, data: TEXT };
  await table(db, "entries", ["id", "goal_id"], columns);
  await index(db, "entries", ["goal_id", "at"]);
  await index(db, "entries", ["project", "at"]);
  await table(db, "counters", ["name"], { name: TEXT, last: INTEGER });
  await rewrite(db, "goals", () => ({ capability: null }));
  await rewrite(db, "todos", () => ({ errand: null }));
}

export async function fourth(db: Db): Promise<void> {
  await addMemory(db);
  await addCapabilities(db);
}
