import type { Transition } from "../../src/kernel/decide.ts";
import { messageOf, PawlError, refusal } from "../../src/kernel/errors.ts";
import type { Goal } from "../../src/kernel/goal.ts";
import type { Caller, Changes } from "../../src/kernel/slice.ts";
import type { Fields, Operation } from "../../src/operations/operation.ts";
import { Session } from "../../src/operations/session.ts";
import { afterExpiry } from "../../src/operations/write.ts";
import type { Env } from "../../src/providers/environment.ts";
import type { Engine, Mode } from "../../src/store/engine.ts";
import type { Key } from "../../src/store/keys.ts";
import type { Db } from "../../src/store/schema.ts";
import type { Store, Written } from "../../src/store/store.ts";
import { OWNER } from "../../test/kernel/facts.ts";
import type { Life } from "./life.ts";
import { Book, type Select, selectOn } from "./oracle/book.ts";
import { Ledger } from "./oracle/ledger.ts";
import { audit } from "./oracle/log.ts";
import { Broken, newOracle } from "./oracle/oracle.ts";
import type { Outlook, Told } from "./oracle/step.ts";
import { outlookOf } from "./outlook.ts";

type Transaction = NonNullable<Engine["outlast"]>;

/** Stands for a process that died, or a connection that was cut, in the middle of a write. */
const crash = (): PawlError => refusal("crashed", "The writer crashed.", "Send it again.");

/** Pawl's real session and store, on the life's clock, with the oracle after every write. */
export class Plane {
  readonly books = new Map<string, Book>();
  /** What the kernel last said of each goal, until something that it rests on changes. */
  readonly outlooks = new Map<string, Outlook>();
  private readonly life: Life;
  private readonly env: Env;
  private readonly ledger = new Ledger();
  private readonly check = newOracle();
  private session!: Session;
  private store!: Store;
  private told: Told = {};
  private crashesAt: "before" | "after" | null = null;
  /** Kept, since an operation may catch what a write throws. */
  private failure: unknown;

  constructor(life: Life, env: Env) {
    this.life = life;
    this.env = env;
  }

  get focus(): string | null {
    return this.ledger.focus;
  }

  /** Opens the store as a new process would. */
  async restart(): Promise<void> {
    await this.close();
    this.session = new Session("library", "/", this.env);
    this.store = await this.session.open();
    const { store } = this;
    const { engine } = store;
    const write = store.write.bind(store);
    engine.now = async (): Promise<number> => this.life.clock.now;
    engine.transaction = this.crashing(engine.transaction);
    engine.outlast &&= this.crashing(engine.outlast);
    store.write = <T>(id: string, caller: Caller, transition: Transition<T>, key?: Key): Promise<Written<T>> =>
      this.observed(id, caller, write(id, caller, transition, key));
  }

  async requireEmpty(): Promise<void> {
    const goals = await this.store.read((reader) => reader.goalNames(null));
    if (goals.length > 0) throw new Error("The store already has goals. Give the simulation an empty database.");
  }

  async close(): Promise<void> {
    await this.session?.close();
  }

  async create(goal: Goal, caller: Caller, transition: Transition<void>): Promise<void> {
    const created = this.store.create(async () => goal, caller, transition);
    await this.send({}, () => this.observed(goal.id, caller, created), 0);
  }

  /** A transition, as an operation or the runner would write it. Nothing comes back when it is refused. */
  write<T>(book: Book, caller: Caller, transition: Transition<T>, told: Told = {}, key?: Key): Promise<T | undefined> {
    const write = async (): Promise<T> =>
      (await this.store.write(book.id, caller, afterExpiry(transition), key)).answer;
    return this.send(told, write, 0.02, key !== undefined);
  }

  /** A whole command, through the session that decides who may call it and honours its key. */
  call<Shape extends Fields, Output extends object>(
    verb: string,
    operation: Operation<Shape, Output>,
    input: Record<string, unknown>,
    told: Told = {},
  ): Promise<Output | undefined> {
    return this.send(told, () => this.session.call(verb, operation, input), 0.02, "key" in input);
  }

  async outlook({ id }: Book): Promise<Outlook> {
    const outlook = this.outlooks.get(id) ?? (await this.store.consider(id, OWNER, afterExpiry(outlookOf)));
    this.outlooks.set(id, outlook);
    return outlook;
  }

  async audit(): Promise<void> {
    for (const book of this.books.values()) {
      await this.select((select) => audit(select, book, this.ledger)).catch((error: unknown) => {
        throw new Broken(book.id, [["rows match the log", messageOf(error)]]);
      });
    }
  }

  /** Only a sender that can safely repeat itself is cut off after the commit: one with a key, or a runner's writeback. */
  private async send<T>(told: Told, message: () => Promise<T>, odds: number, hasKey = false): Promise<T | undefined> {
    const { life } = this;
    const when = life.dice.pick(hasKey || told.report ? ["before", "after"] : ["before"]);
    this.crashesAt = life.mayGoWrong(odds) ? when : null;
    for (this.told = told; ; ) {
      const [answer, error] = await message().then(
        (answer) => [answer, null] as const,
        (error: unknown) => [undefined, error] as const,
      );
      if (this.failure) throw this.failure;
      if (error === null) return answer;
      if (!(error instanceof PawlError) || error.code.startsWith("store_")) throw error;
      if (error.code !== "crashed") return void life.count("refusals", error.code);
      if (life.dice.chance(0.1)) await this.restart();
    }
  }

  private crashing(transaction: Transaction): Transaction {
    return <T>(mode: Mode, work: (db: Db) => Promise<T>, isNews?: (result: T) => boolean): Promise<T> => {
      const cutShort = async (db: Db): Promise<T> => {
        const result = await work(db);
        if (mode === "write") this.crashIf("before");
        return result;
      };
      return transaction(mode, cutShort, isNews);
    };
  }

  private crashIf(when: "before" | "after"): void {
    if (this.crashesAt !== when) return;
    this.crashesAt = null;
    this.life.count("faults", `crash ${when} a commit`);
    throw crash();
  }

  private async observed<T>(id: string, caller: Caller, writing: Promise<Written<T>>): Promise<Written<T>> {
    const written = await writing.catch(async (error: unknown) => {
      if (this.books.has(id)) await this.observe(id, caller, null);
      throw error;
    });
    await this.observe(id, caller, written.changes);
    this.crashIf("after");
    return written;
  }

  private async observe(id: string, caller: Caller, changes: Changes | null): Promise<void> {
    const { books, ledger, life, told } = this;
    const { now } = life.clock;
    const book = books.get(id) ?? new Book(id);
    books.set(id, book);
    try {
      const isNew = await this.select((select) => book.read(select, changes));
      life.record(book, caller);
      if (!isNew) return;
      if (Object.keys(changes?.shared ?? {}).length > 0) this.outlooks.clear();
      this.outlooks.delete(id);
      ledger.enter(book, told, now);
      const outlook = book.isFinished || book.turns.open.length > 0 ? undefined : await this.outlook(book);
      this.check({ book, books, ledger, world: life.world, now, caller, told, outlook });
    } catch (error) {
      this.failure ??= error;
    }
  }

  private select<T>(read: (select: Select) => Promise<T>): Promise<T> {
    const { engine } = this.store;
    return engine.transaction("read", (db) => read(selectOn(db, engine.name === "postgresql")));
  }
}
