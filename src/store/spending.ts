import { sql } from "kysely";
import { MINUTE } from "../kernel/duration.ts";
import type { Spent } from "../kernel/spent.ts";
import type { Reader } from "./reader.ts";
import { inBatches } from "./rows.ts";

/** Every time zone's midnight falls on a quarter of an hour, so the store needs to know no zone. */
const QUARTER_MS = 15 * MINUTE;
const FAILED = sql<number>`case when "wasted_slots" > 0 then 1 else 0 end`;

/** What the goals' turns were charged after `since`. Where only totals are wanted, no row is made for each quarter. */
export async function spentBy(
  { db }: Reader,
  goalIds: readonly string[],
  since = 0,
  form: "by quarter" | "totals" = "by quarter",
): Promise<Spent[]> {
  const quarter = sql<number>`"at" - "at" % ${sql.lit(form === "totals" ? Number.MAX_SAFE_INTEGER : QUARTER_MS)}`;
  let spent: Spent[] = [];
  for (const batch of inBatches(goalIds)) {
    const rows = await db
      .selectFrom("charges")
      .select(({ fn }) => [
        "goal_id as goal",
        "host",
        quarter.as("quarter"),
        FAILED.as("failed"),
        fn.countAll<number>().as("turns"),
        fn.sum<number>("slots").as("slots"),
        fn.sum<number | null>("input_tokens").as("inputTokens"),
        fn.sum<number | null>("output_tokens").as("outputTokens"),
        fn.sum<number | null>("cost_usd").as("costUsd"),
        fn.count<number>("cost_usd").as("pricedTurns"),
        fn.count<number>(fn.coalesce("input_tokens", "output_tokens")).as("countedTurns"),
      ])
      .where("goal_id", "in", batch)
      .where("at", ">", since)
      .groupBy(["goal_id", "host", "quarter", "failed"])
      .execute();
    spent = spent.concat(rows.map((row) => ({ ...row, failed: row.failed === 1 })));
  }
  return spent;
}
