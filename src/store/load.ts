import { sql } from "kysely";
import type { Gate } from "../kernel/gate.ts";
import type { Goal } from "../kernel/goal.ts";
import { type Charge, type Spending, spendingOf } from "../kernel/quota.ts";
import type { Shared } from "../kernel/shared.ts";
import {
  type ApprovedCommand,
  type Lookup,
  type Lookups,
  lookupKey,
  type Need,
  type RowKind,
  type Rows,
  type Slice,
} from "../kernel/slice.ts";
import { type Todo, UNFINISHED_QUEUES } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { places, select } from "./plain-sql.ts";
import { parsedGoals, projectName } from "./projects.ts";
import { digest, inBatches, parsed, TABLE_OF } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export interface GoalScope {
  db: Db;
  goalId: string;
  now: number;
}

export async function goalById(db: Db, id: string, locks = false): Promise<Goal | undefined> {
  return parsedGoals(db, await select(db, `select data from goals where id = $1${locks ? " for update" : ""}`, id))[0];
}

export async function rowsById<Kind extends RowKind>(
  db: Db,
  kind: Kind,
  ids: readonly string[],
): Promise<Rows[Kind][]> {
  const rows: Rows[Kind][] = [];
  for (const batch of inBatches(ids)) {
    rows.push(
      ...parsed<Rows[Kind]>(
        await select(db, `select data from ${TABLE_OF[kind]} where id in (${places(batch.length)})`, ...batch),
      ),
    );
  }
  return rows;
}

const SUM_CHARGES = `select count(*) as "turns", coalesce(sum(slots), 0) as "slots",
  coalesce(sum(wasted_slots), 0) as "wastedSlots", coalesce(sum(cost_usd), 0) as "costUsd",
  count(cost_usd) as "pricedTurns", coalesce(sum(input_tokens), 0) + coalesce(sum(output_tokens), 0) as "tokens",
  count(coalesce(input_tokens, output_tokens)) as "countedTurns" from charges where goal_id = $1 and at > $2`;

async function spendingSince({ db, goalId }: GoalScope, since: number): Promise<Spending> {
  const [sums] = await select<Spending>(db, SUM_CHARGES, goalId, since);
  if (!sums) throw new Error("A sum gave no row.");
  return { ...sums };
}

async function chargesSince({ db, goalId }: GoalScope, since: number): Promise<Charge[]> {
  const rows = await db
    .selectFrom("charges")
    .selectAll()
    .where("goal_id", "=", goalId)
    .where("at", ">", since)
    .execute();
  return rows.map((row) => ({
    turn: row.turn_id,
    at: row.at,
    turns: 1,
    slots: row.slots,
    wastedSlots: row.wasted_slots,
    ...spendingOf({ inputTokens: row.input_tokens, outputTokens: row.output_tokens, costUsd: row.cost_usd }),
  }));
}

const HEAD_OF_QUEUE =
  "select data from todos where goal_id = $1 and queue = $2 and rest_until <= $3 order by priority, seq limit $4";

export async function firstTodos(scope: GoalScope, ask: Lookups["queue"]["ask"], orResting = false): Promise<Todo[]> {
  const awakeBy = orResting ? Number.MAX_SAFE_INTEGER : scope.now;
  return parsed(await select(scope.db, HEAD_OF_QUEUE, scope.goalId, ask.queue, awakeBy, ask.limit));
}

async function resting({ db, goalId, now }: GoalScope): Promise<Todo[]> {
  const todos = db.selectFrom("todos").select("data").where("goal_id", "=", goalId).where("rest_until", ">", now);
  // A partial index is used only by a query that repeats its condition.
  const rested = todos.where((is) => is("rest_until", ">", is.lit(0)));
  return parsed(await rested.where("queue", "in", ["ready", "plan"]).orderBy("rest_until").limit(1).execute());
}

async function unfinished({ db, goalId }: GoalScope): Promise<Todo[]> {
  const todos = db.selectFrom("todos").select("data").where("goal_id", "=", goalId);
  return parsed(await todos.where("queue", "in", [...UNFINISHED_QUEUES]).execute());
}

async function planned({ db, goalId }: GoalScope): Promise<Todo[]> {
  const todos = db.selectFrom("todos").select("data").where("goal_id", "=", goalId);
  return parsed(await todos.where("step", "is not", null).execute());
}

async function dependents({ db }: GoalScope, id: string): Promise<Todo[]> {
  return parsed(await select(db, "select data from waits join todos on id = todo_id where waits_on = $1", id));
}

async function behind({ db }: GoalScope, { todo, among }: Lookups["behind"]["ask"]): Promise<string[]> {
  const { rows } = await sql<{ id: string }>`with recursive "below"("id") as (
      select cast(${todo} as text) union select "todo_id" from "waits" join "below" on "waits_on" = "below"."id"
    ) select "id" from "below" where "id" in (${sql.join(among)})`.execute(db);
  return rows.map(({ id }) => id);
}

async function asked({ db, goalId }: GoalScope, fingerprint: string): Promise<Gate[]> {
  const gates = db.selectFrom("gates").select("data").where("goal_id", "=", goalId);
  return parsed(await gates.where("fingerprint", "=", digest(fingerprint)).execute());
}

async function openGates({ db, goalId }: GoalScope, causes: Lookups["openGates"]["ask"]): Promise<Gate[]> {
  const gates = db.selectFrom("gates").select("data").where("goal_id", "=", goalId).where("status", "=", "open");
  return parsed(await (causes ? gates.where("cause", "in", causes) : gates).execute());
}

async function standing({ db }: GoalScope, { project, fingerprint }: Lookups["standing"]["ask"]): Promise<Gate[]> {
  const gates = db.selectFrom("gates").select("data");
  return parsed(await gates.where("standing", "=", digest(projectName(db, project), fingerprint)).execute());
}

async function latestTurn({ db, goalId }: GoalScope, agent: string): Promise<Turn[]> {
  const latest = "select data from turns where goal_id = $1 and agent = $2 order by seq desc limit 1";
  return parsed(await select(db, latest, goalId, agent));
}

async function isApproved({ db, goalId }: GoalScope, { purpose, command }: ApprovedCommand): Promise<boolean> {
  const approvals = db.selectFrom("approvals").select("digest").where("goal_id", "=", goalId);
  return (await approvals.where("purpose", "=", purpose).where("digest", "=", digest(command)).execute()).length > 0;
}

export async function shared({ db }: Pick<GoalScope, "db">): Promise<Shared> {
  const rows = await select<Tables["shared"]>(db, "select name, data from shared");
  return Object.fromEntries(rows.map(({ name, data }) => [name, JSON.parse(data)]));
}

type Query<Name extends Lookup> = (scope: GoalScope, ask: Lookups[Name]["ask"]) => Promise<Lookups[Name]["answer"]>;

/** Each lookup's query, and the kind of row that it finds, if any. */
const LOOKUPS: { [Name in Lookup]: [Query<Name>, RowKind?] } = {
  queue: [firstTodos, "todo"],
  resting: [resting, "todo"],
  unfinished: [unfinished, "todo"],
  planned: [planned, "todo"],
  dependents: [dependents, "todo"],
  behind: [behind],
  asked: [asked, "gate"],
  openGates: [openGates, "gate"],
  standing: [standing],
  latestTurn: [latestTurn, "turn"],
  isApproved: [isApproved],
  shared: [shared],
  spendingSince: [spendingSince],
  chargesSince: [chargesSince],
};

/** Reads what a transition asked for into its slice. */
export async function load(scope: GoalScope, slice: Slice, need: Need): Promise<void> {
  const keep = (kind: RowKind, rows: Rows[RowKind][]): void => {
    const known: Map<string, Rows[RowKind] | null> = slice.rows[kind];
    for (const row of rows) if (row.goalId === scope.goalId) known.set(row.id, row);
  };
  if ("rows" in need) {
    for (const id of need.ids) slice.rows[need.rows].set(id, null);
    keep(need.rows, await rowsById(scope.db, need.rows, need.ids));
    return;
  }
  const [query, kind] = LOOKUPS[need.lookup] as [Query<Lookup>, RowKind?];
  const answer = await query(scope, need.ask);
  slice.found.set(lookupKey(need.lookup, need.ask), answer);
  if (kind) keep(kind, answer as Rows[RowKind][]);
}
