import type { Evidence } from "../kernel/evidence.ts";
import type { Goal, GoalStatus } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Monitor } from "../kernel/monitor.ts";
import type { Shared } from "../kernel/shared.ts";
import type { GoalEvent, Note, RowKind, Rows } from "../kernel/slice.ts";
import type { Queue, Todo } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { firstTodos, goalById, rowsById, shared } from "./load.ts";
import { places, select } from "./plain-sql.ts";
import { projectFolder, projectName } from "./projects.ts";
import { parsed, passKey, TABLE_OF } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

export interface GoalName {
  id: string;
  project: string;
  status: GoalStatus;
}

/** Queries for lists and views, all on one moment of the store. */
export class Reader {
  readonly now: number;
  /** For the store's own modules, whose queries serve one command. */
  readonly db: Db;

  constructor(db: Db, now: number) {
    this.db = db;
    this.now = now;
  }

  async projectsAmong(folders: string[]): Promise<string[]> {
    return (await select<{ root: string }>(this.db, "select root from projects")).flatMap(({ root }) =>
      folders.includes(root) ? root : [],
    );
  }

  /** False only for a project that has never had one. */
  async mayHaveNotes(project: string): Promise<boolean> {
    const noted = "select root from projects where root = $1 and last_note > 0";
    return (await select(this.db, noted, projectName(this.db, project))).length > 0;
  }

  async settings(): Promise<Record<string, unknown>> {
    const rows = await select<Tables["settings"]>(this.db, "select name, value from settings");
    return Object.fromEntries(rows.map(({ name, value }) => [name, JSON.parse(value)]));
  }

  goal(id: string): Promise<Goal | undefined> {
    return goalById(this.db, id);
  }

  /** Oldest first, of one project or of all. */
  async goalNames(project: string | null): Promise<GoalName[]> {
    const { db } = this;
    const [where, ...values] = project === null ? [""] : ["where project = $1", projectName(db, project)];
    const rows = await select<GoalName>(
      db,
      `select id, project, status from goals ${where} order by created_at, id`,
      ...values,
    );
    return rows.map((row) => ({ ...row, project: projectFolder(db, row.project) }));
  }

  shared(): Promise<Shared> {
    return shared(this);
  }

  /** Each active goal with the number of its last event, which is enough to tell that nothing has happened. */
  async activeGoals(): Promise<{ id: string; last_event: number }[]> {
    return this.db
      .selectFrom("goals")
      .select(["id", "last_event"])
      .where("status", "=", "active")
      .orderBy("id")
      .execute();
  }

  /** Goals of any status that have a monitor to poll, the first due first. */
  async pollTimes(): Promise<{ id: string; project: string; at: number }[]> {
    const goals = this.db.selectFrom("goals").select(["id", "project", "poll_at as at"]).where("poll_at", ">", 0);
    const rows = await goals.orderBy("poll_at").$narrowType<{ at: number }>().execute();
    return rows.map((row) => ({ ...row, project: projectFolder(this.db, row.project) }));
  }

  async hasLiveTurn(): Promise<boolean> {
    return (
      (await this.db.selectFrom("goals").select("id").where("lease_until", ">", this.now).limit(1).execute()).length > 0
    );
  }

  async goalsWithExpiredLeases(): Promise<string[]> {
    const rows = await select<{ id: string }>(this.db, "select id from goals where lease_until <= $1", this.now);
    return rows.map(({ id }) => id);
  }

  /** In the order of `ids`, leaving out those that do not exist. */
  async rows<Kind extends RowKind>(kind: Kind, ids: readonly string[]): Promise<Rows[Kind][]> {
    const found = new Map((await rowsById(this.db, kind, ids)).map((row) => [row.id, row]));
    return ids.flatMap((id) => found.get(id) ?? []);
  }

  /** Ids that a mistyped one may have meant. A slip leaves the start or the end intact, or the store is small. */
  async idsLike(kind: RowKind, typed: string): Promise<string[]> {
    const ids = this.db.selectFrom(TABLE_OF[kind]).select("id").limit(500);
    const random = typed.toLowerCase().replace(/^[a-z]+_|[^a-z0-9]/g, "");
    const patterns = [`${kind}_${random.slice(0, 4)}%`, `%${random.slice(-4)}`];
    const alike = await ids.where((is) => is.or(patterns.map((pattern) => is("id", "like", pattern)))).execute();
    return [...alike, ...(await ids.execute())].map(({ id }) => id);
  }

  /** Queue by queue, each by priority and age. */
  async todos(goal: Goal, queues: readonly Queue[], limit: number): Promise<Todo[]> {
    let todos: Todo[] = [];
    for (const queue of queues.filter((queue) => goal.tally.todos[queue] > 0)) {
      const ask = { queue, limit: Math.min(limit - todos.length, goal.tally.todos[queue]) };
      if (ask.limit > 0)
        todos = todos.concat(await firstTodos({ db: this.db, goalId: goal.id, now: this.now }, ask, true));
    }
    return todos;
  }

  /** Newest first. */
  async turns(of: { goal: string } | { todo: string }, limit: number): Promise<Turn[]> {
    const [column, id] = "goal" in of ? ["goal_id", of.goal] : ["todo_id", of.todo];
    return parsed(
      await select(this.db, `select data from turns where ${column} = $1 order by seq desc limit $2`, id, limit),
    );
  }

  /** Newest first. */
  async events(goalId: string, limit: number): Promise<GoalEvent[]> {
    return parsed(await this.latest("events", goalId, limit));
  }

  /** The events about a goal's contract, oldest first. */
  async contractEvents(goalId: string): Promise<{ revision: number | null; event: GoalEvent }[]> {
    const events = this.db.selectFrom("events").select(["revision", "data"]).where("goal_id", "=", goalId);
    const rows = await events.where("revision", "is not", null).orderBy("seq").execute();
    return rows.map(({ revision, data }) => ({ revision, event: JSON.parse(data) }));
  }

  /** Newest first. */
  async monitors(goalId: string, limit: number): Promise<Monitor[]> {
    return parsed(await this.latest("monitors", goalId, limit));
  }

  /** Newest first, back to the note numbered `after`. */
  async notes(goalId: string, kind: "news" | "correction", limit: number, after = 0): Promise<Note[]> {
    const newest = "select data from notes where goal_id = $1 and kind = $2 and seq > $3 order by seq desc limit $4";
    const rows = await select(this.db, newest, goalId, kind, after, limit);
    return parsed<Note>(rows).map((note) => ({ ...note, kind }));
  }

  /** The corrections that a brief carries, newest first. */
  corrections({ id, correctionsAfter }: Goal): Promise<Note[]> {
    return this.notes(id, "correction", SIZE.list, correctionsAfter);
  }

  /** The latest first, without errands, which are no results in themselves. */
  async todosDoneSince(goalId: string, since: number): Promise<Todo[]> {
    const todos = this.db.selectFrom("todos").select("data").where("goal_id", "=", goalId);
    const closed = todos.where((is) => is("closed_at", ">", is.lit(0))).where("closed_at", ">", since);
    return parsed<Todo>(await closed.orderBy("closed_at", "desc").execute()).filter(
      ({ status, errand }) => status === "done" && !errand,
    );
  }

  async evidence(ids: readonly string[]): Promise<Evidence[]> {
    if (ids.length === 0) return [];
    const found = parsed<Evidence>(
      await select(this.db, `select data from evidence where id in (${places(ids.length)})`, ...ids),
    );
    return ids.flatMap((id) => found.find((evidence) => evidence.id === id) ?? []);
  }

  async rememberedPass(goalId: string, run: Parameters<typeof passKey>[0]): Promise<Evidence | undefined> {
    const passes = this.db.selectFrom("evidence").select("data").where("goal_id", "=", goalId);
    return parsed<Evidence>(await passes.where("pass_key", "=", passKey(run)).limit(1).execute())[0];
  }

  private latest(table: "events" | "monitors", goalId: string, limit: number): Promise<{ data: string }[]> {
    const rows = this.db.selectFrom(table).select("data").where("goal_id", "=", goalId);
    return rows.orderBy("seq", "desc").limit(limit).execute();
  }
}
