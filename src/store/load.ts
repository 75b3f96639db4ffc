import { type SelectQueryBuilder, sql } from "kysely";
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
import { prepared } from "./prepared.ts";
import { parsedGoals, projectName } from "./projects.ts";
import { digest, inBatches, parsed, TABLE_OF } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export interface GoalScope {
  db: Db;
  goalId: string;
  now: number;
}

const goalRow = (db: Db, id: string): SelectQueryBuilder<Tables, "goals", { data: string }> =>
  db.selectFrom("goals").select("data").where("id", "=", id);
const [readGoal, lockGoal] = [prepared(goalRow), prepared((db, id: string) => goalRow(db, id).forUpdate())];

export async function goalById(db: Db, id: string, locks = false): Promise<Goal | undefined> {
  return parsedGoals(db, await (locks ? lockGoal : readGoal)(db, id))[0];
}

const readOne = new Map(
  Object.values(TABLE_OF).map((table) => [
    table,
    prepared((db, id: string) => db.selectFrom(table).select("data").where("id", "=", id)),
  ]),
);

export async function rowsById<Kind extends RowKind>(
  db: Db,
  kind: Kind,
  ids: readonly string[],
): Promise<Rows[Kind][]> {
  const table: (typeof TABLE_OF)[RowKind] = TABLE_OF[kind];
  if (ids.length === 1) return parsed((await readOne.get(table)?.(db, ids[0] ?? "")) ?? []);
  const rows: Rows[Kind][] = [];
  for (const batch of inBatches(ids)) {
    rows.push(...parsed<Rows[Kind]>(await db.selectFrom(table).select("data").where("id", "in", batch).execute()));
  }
  return rows;
}

const sumCharges = prepared((db, goalId: string, since: number) =>
  db
    .selectFrom("charges")
    .select(({ fn }) => [
      fn.countAll<number>().as("turns"),
      fn.sum<number | null>("slots").as("slots"),
      fn.sum<number | null>("wasted_slots").as("wasted"),
      fn.sum<number | null>("cost_usd").as("cost"),
      fn.count<number>("cost_usd").as("priced"),
      fn.sum<number | null>("input_tokens").as("input"),
      fn.sum<number | null>("output_tokens").as("output"),
      fn.count<number>(fn.coalesce("input_tokens", "output_tokens")).as("counted"),
    ])
    .where("goal_id", "=", goalId)
    .where("at", ">", since),
);

async function spendingSince({ db, goalId }: GoalScope, since: number): Promise<Spending> {
  const [sums] = await sumCharges(db, goalId, since);
  if (!sums) throw new Error("A sum gave no row.");
  return {
    turns: sums.turns,
    slots: sums.slots ?? 0,
    wastedSlots: sums.wasted ?? 0,
    costUsd: sums.cost ?? 0,
    pricedTurns: sums.priced,
    tokens: (sums.input ?? 0) + (sums.output ?? 0),
    countedTurns: sums.counted,
  };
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

const headOfQueue = prepared((db, goalId: string, queue: string, awakeBy: number, limit: number) =>
  db
    .selectFrom("todos")
    .select("data")
    .where("goal_id", "=", goalId)
    .where("queue", "=", queue)
    .where("rest_until", "<=", awakeBy)
    .orderBy("priority")
    .orderBy("seq")
    .limit(limit),
);

export async function firstTodos(scope: GoalScope, ask: Lookups["queue"]["ask"], orResting = false): Promise<Todo[]> {
  const awakeBy = orResting ? Number.MAX_SAFE_INTEGER : scope.now;
  return parsed(await headOfQueue(scope.db, scope.goalId, ask.queue, awakeBy, ask.limit));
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
  const todos = db.selectFrom("waits").innerJoin("todos", "todos.id", "waits.todo_id").select("todos.data");
  return parsed(await todos.where("waits.waits_on", "=", id).execute());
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
  const turns = db.selectFrom("turns").select("data").where("goal_id", "=", goalId).where("agent", "=", agent);
  return parsed(await turns.orderBy("seq", "desc").limit(1).execute());
}

async function isApproved({ db, goalId }: GoalScope, { purpose, command }: ApprovedCommand): Promise<boolean> {
  const approvals = db.selectFrom("approvals").select("digest").where("goal_id", "=", goalId);
  return (await approvals.where("purpose", "=", purpose).where("digest", "=", digest(command)).execute()).length > 0;
}

const allShared = prepared((db) => db.selectFrom("shared").selectAll());

export async function shared({ db }: Pick<GoalScope, "db">): Promise<Shared> {
  const rows = await allShared(db);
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
