import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DAY, HOUR, MINUTE, SECOND } from "../../src/kernel/duration.ts";
import { Dice } from "./dice.ts";
import { Hand } from "./hands.ts";
import { type Counts, Life } from "./life.ts";
import { Broken, type InvariantName } from "./oracle/oracle.ts";
import { Owner } from "./owner.ts";
import { Runners } from "./runners.ts";
import { CHECKS } from "./world.ts";

export interface Order {
  seed: number;
  hours: number;
  isTraced: boolean;
  /** An empty PostgreSQL database. Without one, the store is SQLite. */
  databaseUrl?: string;
}

export interface Outcome {
  seed: number;
  counts: Counts;
  digest: string;
  cpuSeconds: number;
  failure?: { hour: number; message: string; invariants: InvariantName[] };
}

const AUDIT_HOURS = 500;

/** Enough for the longest rest, a clock that was set back, and a backlog under the smallest quota. */
const CALM_MS = 90 * DAY;

function troubleTheWorld(life: Life): void {
  const { clock, dice, world, plane } = life;
  clock.every(life.about(40), () => {
    const way = dice.pick([1, -1]);
    if (!life.strikes(`clock jumps ${way > 0 ? "forward" : "back"}`)) return;
    clock.jump(way * dice.between(SECOND, dice.pick([MINUTE, HOUR, 2 * DAY])));
    plane.outlooks.clear();
  });
  clock.every(life.about(100), () => {
    if (!life.strikes("a check's service is down")) return;
    world.outage = dice.pick(CHECKS);
    clock.after(life.about(4)(), () => Object.assign(world, { outage: null }));
  });
}

async function play(life: Life, hours: number): Promise<void> {
  const { clock, plane } = life;
  const [owner, runners] = [new Owner(life), new Runners(life)];
  clock.after(0, () => owner.visit());
  clock.every(life.about(9), () => owner.visit());
  for (const hand of ["ann", "bob", "cy"].map((name) => new Hand(life, name)))
    clock.every(life.about(30), () => hand.act());
  clock.every(life.about(AUDIT_HOURS), () => plane.audit());
  troubleTheWorld(life);

  const end = hours * HOUR;
  while (clock.elapsed < end) await clock.advance(await runners.serve());
  life.isCalm = true;
  while (life.unfinished.length > 0 && clock.elapsed < end + CALM_MS) await clock.advance(await runners.serve());
  for (const book of life.unfinished) {
    const { reason } = (await plane.outlook(book)).allowed;
    throw new Broken(book.id, [["a way forward", `It never finished, though nothing more went wrong. ${reason}`]]);
  }
  await plane.audit();
}

/** One seed's life, in a store of its own. It takes over this process's `Math.random`, which makes the store's ids. */
export async function live({ seed, hours, isTraced, databaseUrl }: Order): Promise<Outcome> {
  const started = process.cpuUsage();
  const home = mkdtempSync(join(tmpdir(), "life-"));
  const life = new Life(seed, { HOME: home, PAWL_HOME: home, PAWL_DATABASE_URL: databaseUrl }, isTraced);
  let failure: Outcome["failure"];
  try {
    await life.plane.restart();
    await life.plane.requireEmpty();
    // Only now, since making a store uses it too, on one engine and not the other.
    Math.random = new Dice(~seed).roll;
    await play(life, hours);
  } catch (error) {
    const [message, invariants] =
      error instanceof Broken ? [error.message, error.invariants] : [Object(error).stack, []];
    failure = { hour: Math.floor(life.clock.elapsed / HOUR), message, invariants };
  } finally {
    await life.plane.close();
    rmSync(home, { recursive: true, force: true });
  }
  const { user, system } = process.cpuUsage(started);
  const digest = life.digest.digest("hex").slice(0, 12);
  return { seed, counts: life.counts, digest, cpuSeconds: (user + system) / 1e6, failure };
}
