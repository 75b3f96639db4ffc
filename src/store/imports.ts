import type { Goal } from "../kernel/goal.ts";
import { type Known, knownOf } from "../kernel/import/identify.ts";
import { entriesOf, saveEntries } from "./entries.ts";
import type { Reader } from "./reader.ts";
import { inBatches } from "./rows.ts";

const SHELF = "import";

/** Says that a backlog was imported into a goal. */
export interface ImportRecord {
  /** The format and the backlog's origin, digested. */
  id: string;
  /** The names of the terms that it has offered to the contract. */
  terms: string[];
}

/** The latest first. */
export async function importsInto(reader: Reader, project: string): Promise<(ImportRecord & { goal: string })[]> {
  const shelved = await entriesOf<ImportRecord>(reader, SHELF, { project }, Number.MAX_SAFE_INTEGER);
  return shelved.map(({ goal, entry }) => ({ ...entry, goal: goal ?? "" }));
}

export function recordImport({ db, now }: Reader, { id, project }: Goal, record: ImportRecord): Promise<void> {
  return saveEntries(db, { capability: SHELF, project, goal: id }, [record], now);
}

/** Every todo of a goal, a batch at a time, so that only what an import needs is in memory. */
export async function knownTodos(reader: Reader, goalId: string): Promise<Map<string, Known>> {
  const all = reader.db.selectFrom("todos").select("id").where("goal_id", "=", goalId);
  const known = new Map<string, Known>();
  for (const batch of inBatches((await all.execute()).map(({ id }) => id)))
    for (const todo of await reader.rows("todo", batch)) known.set(todo.id, knownOf(todo));
  return known;
}
