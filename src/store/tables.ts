import { type Kysely, sql } from "kysely";
import type { Engine } from "./engine.ts";
import { damaged } from "./faults.ts";
import { countOf, digest } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export type Row = Record<string, string | number | null>;
export type AnyDb = Kysely<Record<string, Row>>;

/** These say how the store is kept and who is at work on it, and are in no backup. */
const OWN_TABLES = ["commits", "pawl_migrations", "workers"] as const;

/** Each table of data with its key. The type makes a new table join backups and the scan for damage. */
const KEYS: { [Name in Exclude<keyof Tables, (typeof OWN_TABLES)[number]>]: (keyof Tables[Name])[] } = {
  projects: ["root"],
  settings: ["name"],
  shared: ["name"],
  keyed_answers: ["key"],
  goals: ["id"],
  todos: ["id"],
  waits: ["waits_on", "todo_id"],
  gates: ["id"],
  turns: ["id"],
  charges: ["turn_id"],
  evidence: ["id"],
  approvals: ["goal_id", "purpose", "digest"],
  monitors: ["id"],
  drafts: ["id"],
  entries: ["id", "goal_id"],
  counters: ["name"],
  notes: ["goal_id", "seq"],
  kept_notes: ["id"],
  note_terms: ["shelf", "term", "seq"],
  shelves: ["id"],
  events: ["goal_id", "seq"],
  channels: ["id"],
  announced: ["channel_id", "subject"],
  interruptions: ["id"],
};

export const TABLE_NAMES = [...OWN_TABLES, ...Object.keys(KEYS)];

/** Rows that are held in memory at once. */
export const PAGE_ROWS = 100;

/** Every row of the store, a page at a time. */
export async function* allPages(db: Db): AsyncGenerator<{ table: string; rows: Row[] }> {
  for (const [table, key] of Object.entries<string[]>(KEYS)) {
    const columns = sql.join(key.map((column) => sql.ref(column)));
    const page = (db as unknown as AnyDb).selectFrom(table).selectAll().orderBy(columns).limit(PAGE_ROWS);
    let rows: Row[] = await page.execute();
    while (rows.length > 0) {
      yield { table, rows };
      const last = sql.join(key.map((column) => rows.at(-1)?.[column]));
      rows = await page.where(sql<boolean>`(${columns}) > (${last})`).execute();
    }
  }
}

export async function countsOf(db: Db): Promise<Record<"goals" | "notes" | "entries", number>> {
  return {
    goals: await countOf(db.selectFrom("goals")),
    notes: await countOf(db.selectFrom("kept_notes")),
    entries: await countOf(db.selectFrom("entries")),
  };
}

/** The same for the same rows, in whatever order an engine sorts them. */
export async function fingerprint(db: Db): Promise<{ rows: number; sum: bigint }> {
  let [count, sum] = [0, 0n];
  for await (const { table, rows } of allPages(db)) {
    count += rows.length;
    for (const row of rows) sum += BigInt(`0x${digest(table, Object.entries(row).sort())}`);
  }
  return { rows: count, sum };
}

/** Throws for what the engine's own scan finds. */
export async function requireSound(engine: Engine, db: Db): Promise<void> {
  const damage = await engine.damage(db);
  if (damage !== undefined) throw damaged(engine.location, damage);
}

/** Reads the whole store, and throws at the first thing that is wrong with it. */
export async function scan(engine: Engine, db: Db): Promise<void> {
  await requireSound(engine, db);
  for await (const { rows } of allPages(db)) for (const { data } of rows) if (data !== undefined) JSON.parse(`${data}`);
}
