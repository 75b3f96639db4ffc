import type { Entry } from "./capability/capability.ts";
import type { Evidence } from "./evidence.ts";
import type { Gate } from "./gate.ts";
import type { Goal, Tally } from "./goal.ts";
import { dueAt } from "./monitor.ts";
import type { Shared } from "./shared.ts";
import {
  type ApprovedCommand,
  type Caller,
  type Changes,
  type GoalEvent,
  type Lookup,
  type Lookups,
  lookupKey,
  type Need,
  type Note,
  type RowKind,
  type Rows,
  type Slice,
} from "./slice.ts";
import { queueOf, type Todo } from "./todo.ts";
import type { Turn } from "./turn.ts";

/** The clock, the caller and fresh ids: all that a transition would otherwise take from the world. */
export interface Occasion {
  now: number;
  caller: Caller;
  newId: (kind: RowKind | "evidence") => string;
}

/** Thrown when a transition reaches past its slice. `decide` turns it into a request for more. */
export class Unread {
  readonly need: Need;

  constructor(need: Need) {
    this.need = need;
  }
}

/** Rows are JSON. Each try of a transition copies all that it touches, and `structuredClone` takes five times as long. */
function copyOf<T>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(copyOf) as T;
  const copy = { ...value };
  for (const key in copy) if (typeof copy[key] === "object") copy[key] = copyOf(copy[key]);
  return copy;
}

/** Working copies of one goal's rows. Transitions change them in place; the slice itself is never touched. */
export class GoalState {
  readonly goal: Goal;
  readonly now: number;
  readonly caller: Caller;
  readonly newId: Occasion["newId"];
  readonly evidence: Evidence[] = [];
  readonly entries: Entry[] = [];
  private readonly notes: Note[] = [];
  private readonly approvedCommands: ApprovedCommand[] = [];
  private readonly sharedChanges: Shared = {};
  private readonly events: GoalEvent[] = [];
  private readonly slice: Slice;
  private readonly copies: { [Kind in RowKind]: Map<string, Rows[Kind]> };

  constructor(slice: Slice, occasion: Occasion) {
    this.slice = slice;
    this.goal = copyOf(slice.goal);
    this.now = occasion.now;
    this.caller = occasion.caller;
    this.newId = occasion.newId;
    this.copies = { todo: new Map(), gate: new Map(), turn: new Map(), monitor: new Map(), draft: new Map() };
  }

  /** The rows that exist among `ids`. */
  rows<Kind extends RowKind>(kind: Kind, ids: readonly string[]): Rows[Kind][] {
    const copies = this.copies[kind];
    const stored = this.slice.rows[kind];
    const unread = ids.filter((id) => !copies.has(id) && !stored.has(id));
    if (unread.length > 0) throw new Unread({ rows: kind, ids: unread });
    return ids.flatMap((id) => {
      const row = copies.get(id) ?? copyOf(stored.get(id));
      if (row) copies.set(id, row);
      return row ? [row] : [];
    });
  }

  todo(id: string): Todo {
    return this.one("todo", id);
  }

  /** Null for a turn or a survey that is about the whole goal. */
  todoOf({ todo }: { todo: string | null }): Todo | null {
    return todo === null ? null : this.todo(todo);
  }

  gate(id: string): Gate {
    return this.one("gate", id);
  }

  turn(id: string): Turn {
    return this.one("turn", id);
  }

  add<Kind extends RowKind>(kind: Kind, row: Rows[Kind]): Rows[Kind] {
    this.copies[kind].set(row.id, row);
    return row;
  }

  /** What the store answered, which knows nothing of this transition's changes. */
  stored<Name extends Lookup>(lookup: Name, ask: Lookups[Name]["ask"]): Lookups[Name]["answer"] {
    const key = lookupKey(lookup, ask);
    if (!this.slice.found.has(key)) throw new Unread({ lookup, ask });
    return this.slice.found.get(key) as Lookups[Name]["answer"];
  }

  /** Stored rows and those touched since, as they are now, that meet a condition. */
  where<Kind extends RowKind>(kind: Kind, stored: Rows[Kind][], meets: (row: Rows[Kind]) => boolean): Rows[Kind][] {
    const copies = this.copies[kind];
    for (const row of stored) if (!copies.has(row.id)) copies.set(row.id, copyOf(row));
    return [...copies.values()].filter(meets);
  }

  /** Each touched row beside its stored self, which is null for a new one. */
  touched<Kind extends RowKind>(kind: Kind): [now: Rows[Kind], before: Rows[Kind] | null][] {
    return [...this.copies[kind].values()].map((row) => [row, this.slice.rows[kind].get(row.id) ?? null]);
  }

  tally(): Tally {
    const tally = { ...this.slice.goal.tally, todos: { ...this.slice.goal.tally.todos } };
    const countGate = (gate: Gate | null, by: number): void => {
      if (gate?.status !== "open") return;
      tally.openGates += by;
      if (gate.holds !== "nothing") tally.blockingGates += by;
    };
    for (const [todo, before] of this.touched("todo")) {
      tally.todos[queueOf(todo)] += 1;
      if (before) tally.todos[queueOf(before)] -= 1;
    }
    for (const [gate, before] of this.touched("gate")) {
      countGate(gate, 1);
      countGate(before, -1);
    }
    return tally;
  }

  /** The goal with its counts as they stand now. Those on `goal` itself are from before the transition. */
  countedGoal(): Goal {
    return { ...this.goal, tally: this.tally() };
  }

  /** What all goals share, with this transition's changes. */
  shared(): Shared {
    return { ...this.stored("shared", null), ...this.sharedChanges };
  }

  share(changes: Shared): void {
    Object.assign(this.sharedChanges, changes);
  }

  approve(purpose: ApprovedCommand["purpose"], command: string): void {
    this.approvedCommands.push({ purpose, command });
  }

  note(note: Omit<Note, "seq" | "at">): Note {
    const added = { seq: ++this.goal.seq.note, ...note, at: this.now };
    this.notes.push(added);
    return added;
  }

  emit(type: string, data: Record<string, unknown> = {}): void {
    this.events.push({ seq: ++this.goal.seq.event, at: this.now, type, by: this.caller, data });
  }

  changes(): Changes {
    const changed = <Kind extends RowKind>(kind: Kind): [Rows[Kind], Rows[Kind] | null][] =>
      this.touched(kind).filter(([row, before]) => !before || JSON.stringify(row) !== JSON.stringify(before));
    const expiries = this.rows("turn", this.goal.liveTurns).map((turn) => turn.expiresAt);
    const polls = this.rows("monitor", this.goal.liveMonitors).flatMap((monitor) => dueAt(this.goal, monitor) ?? []);
    const first = (times: number[]): number | null => (times.length > 0 ? Math.min(...times) : null);
    const doneAt = this.goal.status === "done" ? (this.goal.doneAt ?? this.now) : null;
    return {
      goal: { ...this.countedGoal(), doneAt, leaseUntil: first(expiries), pollAt: first(polls) },
      todos: changed("todo").map(([todo, before]) => ({ todo, before })),
      gates: changed("gate").map(([gate]) => gate),
      turns: changed("turn").map(([turn]) => turn),
      monitors: changed("monitor").map(([monitor]) => monitor),
      drafts: changed("draft").map(([draft]) => draft),
      evidence: this.evidence,
      entries: this.entries,
      notes: this.notes,
      approvedCommands: this.approvedCommands,
      shared: this.sharedChanges,
      events: this.events,
    };
  }

  private one<Kind extends RowKind>(kind: Kind, id: string): Rows[Kind] {
    const [row] = this.rows(kind, [id]);
    if (!row) throw new Error(`Goal ${this.goal.id} has no ${kind} ${id}.`);
    return row;
  }
}
