import { CompiledQuery } from "kysely";
import type { Gate } from "../../../src/kernel/gate.ts";
import type { Goal } from "../../../src/kernel/goal.ts";
import type { Monitor } from "../../../src/kernel/monitor.ts";
import type { Changes, GoalEvent } from "../../../src/kernel/slice.ts";
import type { Todo } from "../../../src/kernel/todo.ts";
import type { Turn } from "../../../src/kernel/turn.ts";
import type { Db } from "../../../src/store/schema.ts";

/** Plain SQL, so that no query of the store's vouches for itself. */
export type Select = <Row>(sql: string, ...values: (string | number)[]) => Promise<Row[]>;

export function selectOn(db: Db, isPostgres: boolean): Select {
  return async <Row>(sql: string, ...values: (string | number)[]): Promise<Row[]> => {
    let count = 0;
    const text = isPostgres ? sql.replaceAll("?", () => `$${++count}`) : sql;
    return (await db.executeQuery<Row>(CompiledQuery.raw(text, values))).rows;
  };
}

/** The rows of one kind. Checks walk only `open` and `changed`, so a step's cost does not grow with history. */
export class Table<Row extends { id: string }> {
  readonly name: string;
  readonly all = new Map<string, Row>();
  open: Row[] = [];
  /** In the latest step. */
  changed: [now: Row, before: Row | undefined][] = [];
  private readonly isOpen: (row: Row) => boolean;

  constructor(name: string, isOpen: (row: Row) => boolean) {
    this.name = name;
    this.isOpen = isOpen;
  }

  async read(select: Select, named: readonly { id: string }[] = []): Promise<void> {
    this.changed = [];
    for (const { id } of named) {
      for (const { data } of await select<{ data: string }>(`select data from ${this.name} where id = ?`, id)) {
        const row: Row = JSON.parse(data);
        this.changed.push([row, this.all.get(id)]);
        this.all.set(id, row);
        this.open = this.open.filter((other) => other.id !== id).concat(this.isOpen(row) ? [row] : []);
      }
    }
  }
}

/** One goal as the database holds it, read back after each write. */
export class Book {
  readonly id: string;
  goal!: Goal;
  /** Those of the latest step. */
  events: GoalEvent[] = [];
  lastEvent = 0;
  readonly todos = new Table<Todo>("todos", ({ status }) => status !== "done" && status !== "cancelled");
  readonly gates = new Table<Gate>("gates", ({ status }) => status === "open");
  readonly turns = new Table<Turn>("turns", ({ endedAt }) => endedAt === null);
  readonly monitors = new Table<Monitor>("monitors", ({ status }) => status === "watching" || status === "asking");
  private text = "";

  constructor(id: string) {
    this.id = id;
  }

  get isFinished(): boolean {
    return this.goal.status === "done" || this.goal.status === "cancelled";
  }

  /** `changes` only says where to look, and the audit finds what it leaves out. False when nothing is new. */
  async read(select: Select, changes: Changes | null): Promise<boolean> {
    const [goal, ...events] = await select<{ data: string }>(
      "select 0 as seq, data from goals where id = ? union all select seq, data from events where goal_id = ? and seq > ? order by seq",
      ...[this.id, this.id, this.lastEvent],
    );
    const isSame = goal?.data === this.text;
    this.text = goal?.data ?? "";
    if (!isSame) this.goal = JSON.parse(this.text);
    this.events = events.map(({ data }) => JSON.parse(data));
    this.lastEvent += events.length;
    await this.todos.read(
      select,
      changes?.todos.map(({ todo }) => todo),
    );
    await this.gates.read(select, changes?.gates);
    await this.turns.read(select, changes?.turns);
    await this.monitors.read(select, changes?.monitors);
    const tables = [this.todos, this.gates, this.turns, this.monitors];
    return !isSame || events.length > 0 || tables.some(({ changed }) => changed.length > 0);
  }
}
