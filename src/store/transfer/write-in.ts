import type { Goal } from "../../kernel/goal.ts";
import type { Carried, ExportRecord, RowType } from "../../kernel/import/export-record.ts";
import type { Changes, RowKind, Rows } from "../../kernel/slice.ts";
import { insert } from "../insert.ts";
import { projectName } from "../projects.ts";
import { inBatches } from "../rows.ts";
import { save } from "../save.ts";
import type { Db } from "../schema.ts";
import { ROW_TABLES } from "./read-out.ts";

/** The goal that has each of these ids, of those that the store has. */
export async function ownersOf(db: Db, type: RowType, ids: readonly string[]): Promise<Map<string, string>> {
  const owners = new Map<string, string>();
  for (const batch of inBatches(ids)) {
    const rows = await db.selectFrom(ROW_TABLES[type]).select(["id", "goal_id"]).where("id", "in", batch).execute();
    for (const { id, goal_id } of rows) owners.set(id, goal_id);
  }
  return owners;
}

/** Keeps a project's goals from being written by others until the transaction ends. */
export async function lockGoals(db: Db, folder: string): Promise<void> {
  const project = projectName(db, folder);
  await db.updateTable("goals").set({ project }).where("project", "=", project).execute();
}

/** Makes room for a later state of the same goal. What the owner approved here stays. */
export async function clearGoal(db: Db, id: string): Promise<void> {
  await db
    .deleteFrom("waits")
    .where("todo_id", "in", db.selectFrom("todos").select("id").where("goal_id", "=", id))
    .execute();
  for (const table of [...Object.values(ROW_TABLES), "charges", "notes", "events", "entries"] as const)
    await db.deleteFrom(table).where("goal_id", "=", id).execute();
  await db.deleteFrom("goals").where("id", "=", id).execute();
}

/** Stores rows of a goal that the store does not have. `lastEvent` is the number of the event before them. */
export async function addRecords(db: Db, goal: Goal, page: readonly ExportRecord[], lastEvent: number): Promise<void> {
  const all = <Type extends keyof Carried>(wanted: Type): Carried[Type][] =>
    page.filter(({ type }) => type === wanted).map(({ data }) => data as Carried[Type]);
  const rows = <Kind extends RowKind>(kind: Kind): Rows[Kind][] =>
    all(kind).map((row) => Object.assign(row, { goalId: goal.id }) as unknown as Rows[Kind]);
  // Held against a goal that has had no rows, every row is new.
  const empty = { ...goal, seq: { ...goal.seq, gate: -1, turn: -1, monitor: -1 } };
  const changes: Changes = {
    ...{ goal: empty, gates: rows("gate"), turns: rows("turn"), monitors: rows("monitor"), drafts: rows("draft") },
    todos: rows("todo").map((todo) => ({ todo, before: null })),
    events: all("event").map((event, i) => ({ seq: lastEvent + i + 1, ...event })),
    ...{ evidence: [], entries: [], notes: [], approvedCommands: [], shared: {} },
  };
  await save(db, changes, empty);

  const goal_id = goal.id;
  // A pass that was seen elsewhere is history. It is never remembered in place of running the check here.
  const evidence = all("evidence").map((run) => ({ id: run.id, goal_id, pass_key: null, data: JSON.stringify(run) }));
  await insert(db, "evidence", evidence);
  const notes = all("goal_note").map(({ kind, ...it }) => ({ goal_id, seq: it.seq, kind, data: JSON.stringify(it) }));
  await insert(db, "notes", notes);
}

/** Adds an entry unless its shelf has it, and sees that the number in its id is not given out again. */
export async function addEntry(db: Db, folder: string, carried: Carried["entry"]): Promise<void> {
  const project = projectName(db, folder);
  const { goal, capability, at, entry } = carried;
  const row = { id: entry.id, goal_id: goal ?? "", project, capability, at, data: JSON.stringify(entry) };
  await db
    .insertInto("entries")
    .values(row)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  // A longer number is a stand-in, which no counter gave.
  const [, name, number] = /^(.*)-(\d{1,6})$/.exec(entry.id) ?? [];
  if (name === undefined) return;
  const last = Number(number);
  await db
    .insertInto("counters")
    .values({ name, last })
    .onConflict((it) => it.column("name").doUpdateSet({ last }).where("counters.last", "<", last))
    .execute();
}
