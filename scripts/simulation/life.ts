import { createHash } from "node:crypto";
import { HOUR, iso } from "../../src/kernel/duration.ts";
import type { Caller } from "../../src/kernel/slice.ts";
import type { Env } from "../../src/providers/environment.ts";
import { Clock } from "./clock.ts";
import { Dice } from "./dice.ts";
import type { Book } from "./oracle/book.ts";
import { Plane } from "./plane.ts";
import { World } from "./world.ts";

export type Counts = Record<string, Record<string, number>>;

/** All that the people and programs of one seed share. */
export class Life {
  readonly dice: Dice;
  readonly clock = new Clock();
  readonly world = new World();
  readonly plane: Plane;
  readonly counts: Counts = {};
  /** Of every event, with its ids and its time. */
  readonly digest = createHash("sha256");
  /** At the end nothing more goes wrong, and then every goal must finish. */
  isCalm = false;
  /** Scales the odds of every fault, so that some lives get far and others meet one fault inside another. */
  private readonly badLuck: number;
  private readonly isTraced: boolean;

  constructor(seed: number, env: Env, isTraced: boolean) {
    this.dice = new Dice(seed);
    this.badLuck = this.dice.pick([0.5, 1, 1, 1.4]);
    this.plane = new Plane(this, env);
    this.isTraced = isTraced;
  }

  get books(): Book[] {
    return [...this.plane.books.values()];
  }

  get unfinished(): Book[] {
    return this.books.filter(({ isFinished }) => !isFinished);
  }

  count(group: string, name: string): void {
    this.counts[group] ??= {};
    this.counts[group][name] = (this.counts[group][name] ?? 0) + 1;
  }

  mayGoWrong(odds: number): boolean {
    return !this.isCalm && this.dice.chance(odds === 1 ? 1 : odds * this.badLuck);
  }

  /** Whether a fault strikes now. */
  strikes(fault: string, odds = 1): boolean {
    const does = this.mayGoWrong(odds);
    if (does) this.count("faults", fault);
    return does;
  }

  /** A gap between two things that happen about every so many hours. */
  about(hours: number): () => number {
    return (): number => this.dice.between(1, 2 * hours * HOUR);
  }

  record({ id, events }: Book, caller: Caller): void {
    this.count("totals", "steps");
    for (const { at, type, data } of events) {
      const line = `${iso(at)} ${id} ${caller.agent ?? caller.role} ${type} ${JSON.stringify(data)}`;
      this.digest.update(line);
      if (this.isTraced) console.error(line);
      if (type === "turn.ended") this.count("results", String(data.result_kind));
      else if (type === "gate.opened") this.count("gates", String(data.cause));
      else this.count("events", type);
    }
  }
}
