import type { Entry } from "../kernel/capability/capability.ts";
import { SIZE } from "../kernel/limits.ts";
import { projectFolder, projectName } from "./projects.ts";
import type { Reader } from "./reader.ts";
import { inBatches } from "./rows.ts";
import type { Db } from "./schema.ts";

/** Whose entries: a capability's in a project, in one of its goals or in none. */
export interface Shelf {
  capability: string;
  project: string;
  goal: string | null;
}

export interface Shelved<Kept extends Entry> {
  project: string;
  goal: string | null;
  entry: Kept;
}

export async function saveEntries(db: Db, shelf: Shelf, entries: readonly Entry[], at: number): Promise<void> {
  const { capability, project, goal } = shelf;
  const place = { capability, project: projectName(db, project), goal_id: goal ?? "", at };
  for (const batch of inBatches(entries.map((entry) => ({ ...place, id: entry.id, data: JSON.stringify(entry) })))) {
    const insert = db.insertInto("entries").values(batch);
    await insert
      .onConflict((it) => it.columns(["id", "goal_id"]).doUpdateSet((is) => ({ at, data: is.ref("excluded.data") })))
      .execute();
  }
}

/** The latest changed first. One id is on the shelf of every goal that has met it. */
export async function entriesOf<Kept extends Entry>(
  { db }: Reader,
  capability: string,
  of: { goal: string } | { project: string } | { id: string },
  limit: number = SIZE.entries,
): Promise<Shelved<Kept>[]> {
  const all = db.selectFrom("entries").select(["project", "goal_id", "data"]).where("capability", "=", capability);
  const chosen =
    "project" in of
      ? all.where("project", "=", projectName(db, of.project))
      : "goal" in of
        ? all.where("goal_id", "=", of.goal)
        : all.where("id", "=", of.id);
  const rows = await chosen.orderBy("at", "desc").limit(limit).execute();
  return rows.map(({ project, goal_id, data }) => ({
    project: projectFolder(db, project),
    goal: goal_id || null,
    entry: JSON.parse(data),
  }));
}

export function latestOfEach<Kept extends Entry>(shelved: readonly Shelved<Kept>[]): Shelved<Kept>[] {
  const seen = new Set<string>();
  return shelved.filter(({ entry }) => seen.size < seen.add(entry.id).size);
}

/** The first of `amount` numbers that nobody else is given under this name. */
export async function takeNumbers({ db }: Reader, name: string, amount: number): Promise<number> {
  const { last } = await db
    .insertInto("counters")
    .values({ name, last: amount })
    .onConflict((it) => it.column("name").doUpdateSet((is) => ({ last: is("counters.last", "+", amount) })))
    .returning("last")
    .executeTakeFirstOrThrow();
  return last - amount + 1;
}
