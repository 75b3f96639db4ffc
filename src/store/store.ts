import { decide, foresee, type Transition } from "../kernel/decide.ts";
import { SECOND } from "../kernel/duration.ts";
import { badInput } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import type { Occasion } from "../kernel/goal-state.ts";
import { type Caller, type Changes, type Need, type Slice, sliceOf } from "../kernel/slice.ts";
import { quoted } from "../kernel/text.ts";
import type { Engine, Mode } from "./engine.ts";
import { explain, failed, isLostRace } from "./faults.ts";
import { firstAnswer, type Key, keepAnswer } from "./keys.ts";
import { goalById, load } from "./load.ts";
import { knownFormat } from "./migrate.ts";
import { type PlacedProject, placeProjects, readSharedProjects, type Whereabouts } from "./projects.ts";
import { Reader } from "./reader.ts";
import { Registry } from "./registry.ts";
import { newId } from "./rows.ts";
import { addGoal, save } from "./save.ts";
import type { Db } from "./schema.ts";

/** Locks order all writes but those that use one key on two goals, and there the second try sees the winner. */
const RACE_TRIES = 3;

/** How soon a process that stays open notices that another has shared a project, or connected a clone. */
const PROJECTS_TRUSTED_MS = SECOND;

export interface Written<Answer> {
  answer: Answer;
  /** Null when a key's first answer was given again and nothing was written. */
  changes: Changes | null;
}

interface Manner<T> {
  /** It fails with its connection, and is not run again. */
  isOnce?: boolean;
  isNews?: (result: T) => boolean;
}

/** Any number of goals, inside one transaction. */
export interface Goals {
  reader: Reader;
  lock(id: string): Promise<Goal>;
  add(goal: Goal): Promise<void>;
  /** The goal must have been locked or added, and be as the last transition left it. */
  apply<Answer>(goal: Goal, transition: Transition<Answer>): Promise<{ answer: Answer; changes: Changes }>;
}

/** The only truth. Every write to a goal is: lock it, let the kernel decide, save rows and events, commit. */
export class Store {
  readonly engine: Engine;
  private readonly whereabouts: Whereabouts | undefined;
  private projects: { shared: PlacedProject[]; at: number } | undefined;
  /** How far the store's clock is ahead of this machine's. */
  private lead = 0;

  constructor(engine: Engine, whereabouts?: Whereabouts) {
    this.engine = engine;
    this.whereabouts = whereabouts;
  }

  /** `query` may be run again, unless it `isOnce`, as one that prints must be. */
  read<T>(query: (reader: Reader) => Promise<T>, { isOnce = false } = {}): Promise<T> {
    return this.transaction("read", async (db) => query(new Reader(db, await this.now(db))), { isOnce });
  }

  /** A moment of this machine's clock, by the store's. Whatever is compared with a stored time goes through here. */
  timeOf(moment: number = Date.now()): number {
    return moment + this.lead;
  }

  /** The next transaction sees a project that was just shared, or a clone that was just connected. */
  forgetProjects(): void {
    this.projects = undefined;
  }

  /** Runs a transition for its answer and keeps none of its changes. */
  consider<Answer>(goalId: string, caller: Caller, transition: Transition<Answer>): Promise<Answer> {
    return this.transaction("read", async (db) => {
      const goal = await this.goalOf(db, goalId, "read");
      return (await this.ask(db, goal, caller, (slice, occasion) => foresee(slice, transition, occasion))).answer;
    });
  }

  write<Answer>(goalId: string, caller: Caller, transition: Transition<Answer>, key?: Key): Promise<Written<Answer>> {
    const work = async (db: Db): Promise<Written<Answer>> => {
      const goal = await this.goalOf(db, goalId, "write");
      return this.once(db, key, () => this.apply(db, goal, caller, transition));
    };
    return this.transaction("write", work, { isNews: ({ changes }) => (changes?.events.length ?? 0) > 0 });
  }

  /** Adds a goal, connects its project, and applies its first transition. `make` may read the store to name it. */
  create<Answer>(
    make: (reader: Reader) => Promise<Goal>,
    caller: Caller,
    transition: Transition<Answer>,
    key?: Key,
  ): Promise<Written<Answer>> {
    const work = async ({ reader, add, apply }: Goals): Promise<Written<Answer>> => {
      const goal = await make(reader);
      await add(goal);
      return apply(goal, transition);
    };
    return this.together(caller, work, key);
  }

  /** Transitions that are kept all or not at all. Each is saved before the next, so that they need not fit in memory. */
  together<Answer>(
    caller: Caller,
    work: (goals: Goals) => Promise<Written<Answer>>,
    key?: Key,
  ): Promise<Written<Answer>> {
    return this.transaction("exclusive", (db) =>
      this.once(db, key, async () => {
        const registry = new Registry(db, await this.now(db), caller);
        return work({
          reader: registry,
          lock: (id) => this.goalOf(db, id, "write"),
          add: (goal) => registry.connect(goal.project).then(() => addGoal(db, goal)),
          apply: (goal, transition) => this.apply(db, goal, caller, transition),
        });
      }),
    );
  }

  /** A write outside every goal. With a key, it also records the answer of work that was done elsewhere. */
  async register<Answer>(caller: Caller, change: (registry: Registry) => Promise<Answer>, key?: Key): Promise<Answer> {
    const written = await this.transaction("exclusive", (db) =>
      this.once(db, key, async () => {
        const answer = await change(new Registry(db, await this.now(db), caller));
        return { answer, changes: null };
      }),
    );
    return written.answer;
  }

  /** A write to a row that is its caller's alone. It waits for nobody, and leaves no event. */
  aside(change: (reader: Reader) => Promise<void>): Promise<void> {
    return this.transaction("write", async (db) => change(new Reader(db, await this.now(db))), { isOnce: true });
  }

  firstAnswer<Answer>(key: Key): Promise<{ answer: Answer } | undefined> {
    return this.transaction("read", (db) => firstAnswer(db, key));
  }

  close(): Promise<void> {
    return this.engine.close();
  }

  private async now(db: Db): Promise<number> {
    const now = await this.engine.now(db);
    const lead = now - Date.now();
    // Less than this is the time that the answer took.
    this.lead = Math.abs(lead) < SECOND ? 0 : lead;
    return now;
  }

  private async place(db: Db): Promise<void> {
    if (!this.whereabouts) return;
    // Not `performance.now()`, whose module would add a millisecond to every command.
    const at = process.uptime() * SECOND;
    let { projects } = this;
    if (!projects || at - projects.at > PROJECTS_TRUSTED_MS) {
      // One that only reads would otherwise go on showing a store that has been moved.
      if (projects) await knownFormat(this.engine, db, Number.POSITIVE_INFINITY);
      projects = { shared: await readSharedProjects(db, this.whereabouts), at };
      this.projects = projects;
    }
    placeProjects(db, projects.shared);
  }

  private async transaction<T>(
    mode: Mode,
    work: (db: Db) => Promise<T>,
    { isOnce, isNews }: Manner<T> = {},
  ): Promise<T> {
    const transaction: NonNullable<Engine["outlast"]> = (!isOnce && this.engine.outlast) || this.engine.transaction;
    // What is written to a file that was moved aside would be lost without a word.
    if (mode !== "read" && this.engine.isReplaced()) throw failed(this.engine.location, "it was moved while in use.");
    const whole = async (db: Db): Promise<T> => {
      if (mode !== "read") await knownFormat(this.engine, db);
      await this.place(db);
      return work(db);
    };
    for (let tries = 1; ; tries++) {
      try {
        return await transaction(mode, whole, isNews);
      } catch (error) {
        if (tries >= RACE_TRIES || !isLostRace(error)) throw explain(error, this.engine.location);
      }
    }
  }

  private async once<Answer>(
    db: Db,
    key: Key | undefined,
    work: () => Promise<Written<Answer>>,
  ): Promise<Written<Answer>> {
    const first = key && (await firstAnswer<Answer>(db, key));
    if (first) return { answer: first.answer, changes: null };
    const written = await work();
    if (key && !isRefusal(written.answer)) await keepAnswer(db, key, written.answer);
    return written;
  }

  private async goalOf(db: Db, id: string, mode: Mode): Promise<Goal> {
    const goal = await goalById(db, id, mode === "write" && this.engine.locksRows);
    if (goal) return goal;
    throw badInput("unknown_goal", `There is no goal ${quoted(id)}.`, "See the goals with: pawl goal list");
  }

  /** Asks the kernel, and reads what it lacks, until it has an outcome. */
  private async ask<Outcome extends { answer: unknown }>(
    db: Db,
    goal: Goal,
    caller: Caller,
    kernel: (slice: Slice, occasion: Occasion) => { need: Need } | Outcome,
  ): Promise<Outcome> {
    // The time is read after the lock, so that it never runs backwards from one write of a goal to the next.
    const now = await this.now(db);
    const slice = sliceOf(goal);
    // Each try gets the same ids, or one that looks a new row up by its id would ask for another lookup for ever.
    const ids = new Map<string, string>();
    for (;;) {
      let made = 0;
      const sameId = (kind: string): string => {
        const key = `${kind} ${made++}`;
        const id = ids.get(key) ?? newId(kind);
        ids.set(key, id);
        return id;
      };
      const decision = kernel(slice, { now, caller, newId: sameId });
      if (!("need" in decision)) return decision;
      await load({ db, goalId: goal.id, now }, slice, decision.need);
    }
  }

  private async apply<Answer>(
    db: Db,
    goal: Goal,
    caller: Caller,
    transition: Transition<Answer>,
  ): Promise<{ answer: Answer; changes: Changes }> {
    const decision = await this.ask(db, goal, caller, (slice, occasion) => decide(slice, transition, occasion));
    await save(db, decision.changes, goal);
    return decision;
  }
}

/** A transition that must keep its changes and still fail returns its error. A key is used up only by success. */
function isRefusal(answer: unknown): boolean {
  return answer === undefined || answer instanceof Error;
}
