import { type SelectQueryBuilder, sql } from "kysely";
import { MINUTE } from "../kernel/duration.ts";
import type { Spent } from "../kernel/spent.ts";
import type { Reader } from "./reader.ts";
import { inBatches } from "./rows.ts";
import type { Tables } from "./schema.ts";

/** Every time zone's midnight falls on a quarter of an hour, so the store needs to know no zone. */
export const QUARTER_MS = 15 * MINUTE;
const FAILED = sql<number>`case when "wasted_slots" > 0 then 1 else 0 end`;

type Sums = Omit<Spent, "host" | "quarter" | "failed">;

function sums({ db }: Reader, goalIds: readonly string[]): SelectQueryBuilder<Tables, "charges", Sums> {
  return db
    .selectFrom("charges")
    .select(({ fn }) => [
      "goal_id as goal",
      fn.countAll<number>().as("turns"),
      fn.sum<number>("slots").as("slots"),
      fn.sum<number | null>("input_tokens").as("inputTokens"),
      fn.sum<number | null>("output_tokens").as("outputTokens"),
      fn.sum<number | null>("cost_usd").as("costUsd"),
      fn.count<number>("cost_usd").as("pricedTurns"),
      fn.count<number>(fn.coalesce("input_tokens", "output_tokens")).as("countedTurns"),
    ])
    .where("goal_id", "in", goalIds)
    .groupBy("goal_id");
}

/** What the goals' turns were charged after `since`. A short stretch may be cut finer than in quarters. */
export async function spentBy(
  reader: Reader,
  goalIds: readonly string[],
  since = 0,
  grainMs = QUARTER_MS,
): Promise<Spent[]> {
  const quarter = sql<number>`"at" - "at" % ${sql.lit(grainMs)}`;
  let spent: Spent[] = [];
  for (const batch of inBatches(goalIds)) {
    const rows = await sums(reader, batch)
      .select(["host", quarter.as("quarter"), FAILED.as("failed")])
      .where("at", ">", since)
      .groupBy(["host", "quarter", "failed"])
      .execute();
    spent = spent.concat(rows.map((row) => ({ ...row, failed: row.failed === 1 })));
  }
  return spent;
}

/** The same for all time, with no host or quarter. Two passes in the index's order take less than one that sorts. */
export async function totalsOf(reader: Reader, goalId: string): Promise<Spent[]> {
  const spent: Spent[] = [];
  for (const failed of [false, true]) {
    const rows = await sums(reader, [goalId])
      .where(FAILED, "=", sql.lit(Number(failed)))
      .execute();
    spent.push(...rows.map((row) => ({ ...row, failed, host: null, quarter: 0 })));
  }
  return spent;
}

/** When a goal's first and last turn were charged. Each is one look at the index. */
export async function chargedBetween({ db }: Reader, goalId: string): Promise<[first: number, last: number]> {
  const times = db.selectFrom("charges").select("at").where("goal_id", "=", goalId).limit(1);
  const end = async (way: "asc" | "desc"): Promise<number> =>
    (await times.orderBy("at", way).executeTakeFirst())?.at ?? 0;
  return [await end("asc"), await end("desc")];
}
