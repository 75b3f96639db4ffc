import type { Evidence } from "../../kernel/evidence.ts";
import type { Gate } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import {
  type Carried,
  carriedGoal,
  type ExportRecord,
  ROW_TYPES,
  type RowType,
} from "../../kernel/import/export-record.ts";
import type { KeptNote, Reach } from "../../kernel/memory/note.ts";
import type { GoalEvent, Note } from "../../kernel/slice.ts";
import { projectName } from "../projects.ts";
import type { Reader } from "../reader.ts";
import { inBatches, parsed, TABLE_OF } from "../rows.ts";
import type { Db } from "../schema.ts";
import { PAGE_ROWS } from "../tables.ts";

export const ROW_TABLES = { ...TABLE_OF, evidence: "evidence" } as const;

/** The engines sort text differently, so they are asked to sort only numbers. */
function byText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** The gate that asked about an imported goal's commands. It and its events belong to this store, and never leave it. */
export async function importGateIn(db: Db, goalId: string): Promise<Gate | undefined> {
  const gates = db.selectFrom("gates").select("data").where("goal_id", "=", goalId).where("cause", "=", "import");
  return parsed<Gate>(await gates.execute())[0];
}

async function idsOf(db: Db, type: RowType, goalId: string): Promise<string[]> {
  const rows = db.selectFrom(ROW_TABLES[type]).select("id").where("goal_id", "=", goalId);
  const ids = (await (type === "evidence" ? rows : rows.where("seq", ">", 0).orderBy("seq")).execute()).map(
    ({ id }) => id,
  );
  return type === "evidence" ? ids.sort(byText) : ids;
}

async function* rowsOf(db: Db, type: RowType, goalId: string): AsyncGenerator<ExportRecord[]> {
  for (const ids of inBatches(await idsOf(db, type, goalId))) {
    const rows = await db.selectFrom(ROW_TABLES[type]).select("data").where("id", "in", ids).execute();
    const found = new Map(parsed<Evidence & { goalId?: string }>(rows).map(({ goalId: _, ...row }) => [row.id, row]));
    yield ids.map((id) => ({ type, data: found.get(id) }) as ExportRecord);
  }
}

async function* inOrder<Row extends { seq: number }>(after: (seq: number) => Promise<Row[]>): AsyncGenerator<Row[]> {
  for (let rows = await after(0); rows.length > 0; rows = await after(rows.at(-1)?.seq ?? 0)) yield rows;
}

export async function* historyOf(db: Db, goalId: string): AsyncGenerator<Carried["event"][]> {
  const own = await importGateIn(db, goalId);
  const page = db.selectFrom("events").select(["seq", "data"]).where("goal_id", "=", goalId).orderBy("seq");
  for await (const rows of inOrder((seq) => page.where("seq", ">", seq).limit(PAGE_ROWS).execute())) {
    const events = parsed<GoalEvent>(rows).filter(({ data }) => !own || data.gate !== own.id);
    yield events.map(({ seq: _, ...event }) => event);
  }
}

async function* goalRecords(db: Db, goal: Goal): AsyncGenerator<ExportRecord[]> {
  yield [{ type: "goal", data: carriedGoal(goal) }];
  for (const type of ROW_TYPES) yield* rowsOf(db, type, goal.id);
  const notes = db.selectFrom("notes").selectAll().where("goal_id", "=", goal.id).orderBy("seq").limit(PAGE_ROWS);
  for await (const rows of inOrder((seq) => notes.where("seq", ">", seq).execute()))
    yield rows.map(({ kind, data }) => ({ type: "goal_note", data: { ...JSON.parse(data), kind } as Note }));
  for await (const events of historyOf(db, goal.id)) yield events.map((data) => ({ type: "event", data }));
}

async function* entryRecords(db: Db, project: string, goal: string | null): AsyncGenerator<ExportRecord[]> {
  const entries = db.selectFrom("entries").selectAll().where("project", "=", projectName(db, project));
  const rows = await entries.where("goal_id", "=", goal ?? "").execute();
  for (const page of inBatches(rows.sort((a, b) => byText(a.id, b.id))))
    yield page.map(({ capability, at, data }) => ({
      type: "entry",
      data: { goal, capability, at, entry: JSON.parse(data) },
    }));
}

async function* noteRecords(db: Db, { project, goal }: Reach): AsyncGenerator<ExportRecord[]> {
  const page = db
    .selectFrom("kept_notes")
    .select(["seq", "data"])
    .where("project", "=", projectName(db, project))
    .orderBy("seq");
  const isWanted = (note: KeptNote): boolean =>
    goal === null || (note.goal === null ? [note.taughtIn, note.source.goal].includes(goal) : note.goal === goal);
  for await (const rows of inOrder((seq) => page.where("seq", ">", seq).limit(PAGE_ROWS).execute())) {
    const notes = parsed<KeptNote>(rows).filter(isWanted);
    yield notes.map(({ id: _1, seq: _2, project: _3, ...data }) => ({ type: "note", data }));
  }
}

/** The records of some goals, and the notes and entries in reach, in an order that depends on the data alone. */
export async function* recordsOf(reader: Reader, reach: Reach, ids: readonly string[]): AsyncGenerator<ExportRecord[]> {
  const { db } = reader;
  for (const id of ids) {
    const goal = await reader.goal(id);
    if (goal) yield* goalRecords(db, goal);
  }
  for (const id of reach.goal === null ? [...ids, null] : ids) yield* entryRecords(db, reach.project, id);
  yield* noteRecords(db, reach);
}

export async function goalIdsOf({ db }: Reader, project: string): Promise<string[]> {
  const goals = await db
    .selectFrom("goals")
    .select(["id", "created_at"])
    .where("project", "=", projectName(db, project))
    .execute();
  return goals.sort((a, b) => a.created_at - b.created_at || byText(a.id, b.id)).map(({ id }) => id);
}
