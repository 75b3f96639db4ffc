import { type SelectQueryBuilder, sql } from "kysely";
import { LIFTED_AFTER_MS, STAKES } from "../kernel/attention.ts";
import type { Gate, GateStatus } from "../kernel/gate.ts";
import { UNFINISHED_QUEUES } from "../kernel/todo.ts";
import type { Reader } from "./reader.ts";
import { countOf, inBatches, parsed } from "./rows.ts";
import type { Tables } from "./schema.ts";

/** Which of the open gates. */
export interface Among {
  /** Without this, those of every goal. */
  goals?: readonly string[] | undefined;
  withSnoozed?: boolean;
  /** Only those that this channel has not carried. */
  newTo?: string;
}

export function openGates({ db, now }: Reader, among: Among): SelectQueryBuilder<Tables, "gates", object> {
  const { goals, withSnoozed, newTo } = among;
  const announced = sql<boolean>`not exists (select 1 from "announced" where "channel_id" = ${newTo} and "subject" = "gates"."id" and "at" > 0)`;
  return db
    .selectFrom("gates")
    .where("status", "=", "open")
    .$if(goals !== undefined, (gates) => gates.where("goal_id", "in", goals?.length ? goals : [""]))
    .$if(!withSnoozed, (gates) => gates.where("snoozed_until", "<=", now))
    .$if(newTo !== undefined, (gates) => gates.where(announced));
}

export function countOpen(reader: Reader, among: Among): Promise<number> {
  return countOf(openGates(reader, among));
}

/**
 * Open gates among which are the `limit` that matter most: the first of each stakes, and the first of those that
 * waiting has lifted. The kernel puts them in order, and no more are read however many wait.
 */
export async function contenders(reader: Reader, among: Among, limit: number): Promise<Gate[]> {
  const found = new Map<string, { data: string }>();
  for (const stakes of STAKES) {
    const alike = openGates(reader, among).select(["id", "data"]).where("stakes", "=", stakes);
    const first = alike.orderBy("held", "desc").orderBy("opened_at").orderBy("seq").limit(limit);
    const rows = await first.execute();
    const lifted =
      rows.length < limit ? [] : await first.where("opened_at", "<=", reader.now - LIFTED_AFTER_MS).execute();
    for (const row of [...rows, ...lifted]) found.set(row.id, row);
  }
  return parsed([...found.values()]);
}

/** Which of the decided gates. */
interface Decided {
  /** Null is every goal. */
  goal: string | null;
  /** By default, those that have an answer. */
  statuses?: GateStatus[];
  since?: number;
  /** Only those that the owner did not answer in person. */
  isUnasked?: boolean;
}

function decided({ db }: Reader, which: Decided): SelectQueryBuilder<Tables, "gates", object> {
  const { goal, statuses = ["answered", "defaulted"], since = 0, isUnasked } = which;
  const gates = db.selectFrom("gates").where("status", "in", statuses).where("decided_at", ">", since);
  const own = goal === null ? gates : gates.where("goal_id", "=", goal);
  // Quotes inside a JSON string are escaped, so nobody's words can match this.
  return isUnasked ? own.where("data", "not like", '%"via":"owner"%') : own;
}

export function countDecided(reader: Reader, which: Decided): Promise<number> {
  return countOf(decided(reader, which));
}

/** The latest first. */
export async function decidedGates(
  reader: Reader,
  which: Decided,
  limit = Number.MAX_SAFE_INTEGER,
  offset = 0,
): Promise<Gate[]> {
  const gates = decided(reader, which).select("data").orderBy("decided_at", "desc").orderBy("seq", "desc");
  return parsed(await gates.limit(limit).offset(offset).execute());
}

/** Those whose answers stand, in every project. */
export async function standingGates({ db }: Reader): Promise<Gate[]> {
  return parsed(await db.selectFrom("gates").select("data").where("standing", ">", "").execute());
}

/** For these todos and all that come after them, the unfinished ones that wait on each. */
export async function dependentsBelow({ db }: Reader, ids: readonly string[]): Promise<Map<string, Set<string>>> {
  const dependents = new Map<string, Set<string>>();
  for (const batch of inBatches(ids)) {
    const { rows } = await sql<Tables["waits"]>`with recursive "below" as (
        select "waits_on", "todo_id" from "waits" where "waits_on" in (${sql.join(batch)})
        union select "waits"."waits_on", "waits"."todo_id" from "waits" join "below" on "waits"."waits_on" = "below"."todo_id"
      ) select "waits_on", "todo_id" from "below" join "todos" on "todos"."id" = "todo_id"
      where "queue" in (${sql.join(UNFINISHED_QUEUES)})`.execute(db);
    for (const { waits_on, todo_id } of rows)
      dependents.set(waits_on, (dependents.get(waits_on) ?? new Set()).add(todo_id));
  }
  return dependents;
}
