import { sql } from "kysely";
import type { Reader } from "./reader.ts";
import { parsed } from "./rows.ts";

const PAGE = 1_000;

/** Both engines lower these alike, and JSON writes them as they are. */
const PLAIN = /^[a-z0-9\p{Script=Han}_./-]+$/u;

/**
 * The first rows that `meets` takes, of those whose JSON may have every word. The words only spare reading the
 * others, so which rows are found is the same on both engines.
 */
export async function searchRows<Row extends { id: string }>(
  { db }: Reader,
  table: "todos" | "gates" | "entries",
  words: readonly string[],
  meets: (row: Row, goal: string) => boolean,
  limit: number,
): Promise<{ goal: string; row: Row }[]> {
  let candidates = db.selectFrom(table).select(["id", "goal_id", "data"]).orderBy("id").limit(PAGE);
  for (const word of words.filter((each) => PLAIN.test(each)))
    candidates = candidates.where(sql<boolean>`lower("data") like ${`%${word}%`}`);
  const found: { goal: string; row: Row }[] = [];
  for (let after = ""; found.length < limit; ) {
    const rows = await candidates.where("id", ">", after).execute();
    for (const [i, row] of parsed<Row>(rows).entries()) {
      const goal = rows[i]?.goal_id ?? "";
      if (meets(row, goal)) found.push({ goal, row });
    }
    if (rows.length < PAGE) break;
    after = rows.at(-1)?.id ?? "";
  }
  return found.slice(0, limit);
}
