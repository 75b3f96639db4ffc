import { type InsertQueryBuilder, type InsertResult, type RawBuilder, sql } from "kysely";
import type { News } from "../kernel/budget.ts";
import type { Channel, Interruption, Undelivered } from "../kernel/channel.ts";
import { openGates } from "./gates.ts";
import type { Reader } from "./reader.ts";
import type { Registry } from "./registry.ts";
import { inBatches, parsed } from "./rows.ts";
import type { Tables } from "./schema.ts";

/** Oldest first. */
export async function channels({ db }: Reader): Promise<Channel[]> {
  return parsed<Channel>(await db.selectFrom("channels").select("data").execute()).sort(
    (a, b) => a.addedAt - b.addedAt,
  );
}

/** Oldest first. */
export async function interruptionsSince({ db }: Reader, since: number): Promise<Interruption[]> {
  return parsed(await db.selectFrom("interruptions").select("data").where("at", ">", since).orderBy("at").execute());
}

/** The goals that have become done since a channel was added, and that it has not told of. The first comes first. */
export function untoldEnds({ db }: Reader, { id, addedAt }: Channel): Promise<{ id: string; at: number }[]> {
  const told = sql<boolean>`not exists (select 1 from "announced" where "channel_id" = ${id} and "subject" = "goals"."id" and "at" >= "done_at")`;
  const goals = db.selectFrom("goals").select(["id", "done_at as at"]).where("done_at", ">=", addedAt).where(told);
  return goals.orderBy("done_at").$narrowType<{ at: number }>().execute();
}

function isUncounted({ id }: Channel): RawBuilder<boolean> {
  return sql`not exists (select 1 from "announced" where "channel_id" = ${id} and "subject" = "gates"."id")`;
}

/** The open gates that none of a channel's batches has shown or counted. */
export async function uncounted(reader: Reader, channel: Channel): Promise<string[]> {
  return (await openGates(reader, {}).where(isUncounted(channel)).select("id").execute()).map(({ id }) => id);
}

/** Nothing when the channel has carried all that there is. */
export async function newsFor(reader: Reader, channel: Channel): Promise<News | undefined> {
  const cameAt = sql<number>`case when "snoozed_until" > "opened_at" then "snoozed_until" else "opened_at" end`;
  const freshAt = sql<number | null>`min(case when ${isUncounted(channel)} then ${cameAt} end)`;
  const gates = openGates(reader, { newTo: channel.id }).select(["stakes", freshAt.as("at")]);
  const [groups, ends] = [await gates.groupBy("stakes").execute(), await untoldEnds(reader, channel)];
  const times = [...groups, ...ends.slice(0, 1)].flatMap(({ at }) => at ?? []);
  const isHigh = groups.some(({ stakes, at }) => stakes === "high" && at !== null);
  return groups.length + ends.length > 0 ? { since: times.length > 0 ? Math.min(...times) : null, isHigh } : undefined;
}

/** The event names no address, since that is the channel's secret. */
export async function addChannel(registry: Registry, channel: Channel): Promise<void> {
  const { id, kind } = channel;
  const data = JSON.stringify(channel);
  const insert = registry.db.insertInto("channels").values({ id, data });
  await insert.onConflict((it) => it.column("id").doUpdateSet({ data })).execute();
  await registry.emit("channel.added", { channel: id, kind });
}

export async function removeChannel(registry: Registry, id: string): Promise<void> {
  await registry.db.deleteFrom("channels").where("id", "=", id).execute();
  await registry.db.deleteFrom("announced").where("channel_id", "=", id).execute();
  await registry.emit("channel.removed", { channel: id });
}

/** One that reached nobody interrupted nobody, and is forgotten. */
export async function saveInterruption({ db }: Registry, interruption: Interruption): Promise<void> {
  const { id, at, trying, reached } = interruption;
  await db.deleteFrom("interruptions").where("id", "=", id).execute();
  if (trying.length + reached.length === 0) return;
  await db
    .insertInto("interruptions")
    .values({ id, at, data: JSON.stringify(interruption) })
    .execute();
}

/** What became of one channel's part in an interruption. Its batch named the `subjects`, and counted other gates. */
export async function recordDelivery(
  registry: Registry,
  { id, at }: Interruption,
  channelId: string,
  { subjects, counted }: { subjects: readonly string[]; counted: readonly string[] },
  failed: Undelivered | null,
): Promise<void> {
  const { db, now } = registry;
  for (const saved of parsed<Interruption>(
    await db.selectFrom("interruptions").select("data").where("id", "=", id).execute(),
  )) {
    const reached = failed ? saved.reached : [...saved.reached, channelId];
    await saveInterruption(registry, {
      ...saved,
      trying: saved.trying.filter((other) => other !== channelId),
      reached,
    });
  }
  const channel = (await channels(registry)).find((each) => each.id === channelId);
  if (!channel) return;
  const failure = failed && { ...failed, at: now, count: (channel.failure?.count ?? 0) + 1 };
  const data = JSON.stringify({ ...channel, failure, sentAt: failed ? channel.sentAt : at });
  await db.updateTable("channels").set({ data }).where("id", "=", channelId).execute();
  if (failed) return;
  const insert = (ids: readonly string[], at: number): InsertQueryBuilder<Tables, "announced", InsertResult> =>
    db.insertInto("announced").values(ids.map((subject) => ({ channel_id: channelId, subject, at })));
  for (const ids of inBatches(counted))
    await insert(ids, 0)
      .onConflict((it) => it.doNothing())
      .execute();
  await insert(subjects, at)
    .onConflict((it) => it.columns(["channel_id", "subject"]).doUpdateSet({ at }))
    .execute();
  await registry.emit("batch.sent", { channel: channelId, subjects });
}
