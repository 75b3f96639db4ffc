import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { columns } from "../src/views/layout.ts";
import type { Counts } from "./simulation/life.ts";
import type { Order, Outcome } from "./simulation/live.ts";
import { PLANTED, type Planted } from "./simulation/planted.ts";
import { runLives } from "./simulation/workers.ts";

function whole(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number from 1.");
}

interface Flags {
  seed?: number;
  count?: number;
  hours: number;
  processes: number;
  databaseUrl?: string;
  trace?: true;
  planted?: true | string[];
  plant?: string;
}

const FAULTS = PLANTED.map(({ name }) => name);

const flags = new Command("npm run simulate --")
  .option("--seed <n>", "the first seed (default: 1)", whole)
  .option("--count <n>", "how many seeds (default: 200, or 1 with --seed)", whole)
  .option("--hours <n>", "the length of each life", whole, 1_000)
  .option("--processes <n>", "how many lives run at once", whole, availableParallelism())
  .addOption(
    new Option("--database-url <url>", "run one seed in this empty PostgreSQL database").conflicts([
      "count",
      "planted",
    ]),
  )
  .option("--trace", "print every event")
  .addOption(new Option("--planted [faults...]", "see that each planted fault is caught").choices(FAULTS))
  .addOption(new Option("--plant <fault>", "run with one fault planted").choices(FAULTS))
  .parse()
  .opts<Flags>();

const { hours, databaseUrl, seed: first = 1, count = flags.seed || databaseUrl ? 1 : 200 } = flags;

function seeds(isOver: () => boolean): () => Order | undefined {
  let seed = first;
  const terms = { hours, databaseUrl, isTraced: flags.trace === true };
  return (): Order | undefined => (seed < first + count && !isOver() ? { seed: seed++, ...terms } : undefined);
}

function failureText({ seed, failure }: Outcome, fault?: Planted): string {
  const replay = `npm run simulate -- --seed ${seed} --hours ${hours}${fault ? ` --plant ${fault.name}` : ""} --trace`;
  return `Seed ${seed} fails in hour ${failure?.hour}. ${failure?.message}\n  Replay: ${replay}`;
}

async function simulate(fault?: Planted): Promise<boolean> {
  const outcomes: Outcome[] = [];
  const hear = (outcome: Outcome): void => {
    outcomes.push(outcome);
    if (outcome.failure) console.log(failureText(outcome, fault));
    if (outcomes.length % 20 === 0) console.error(`${outcomes.length} of ${count} seeds have run.`);
  };
  await runLives(
    seeds(() => false),
    Math.min(flags.processes, count),
    hear,
    fault,
  );

  const totals: Counts = {};
  for (const [group, counts] of outcomes.flatMap(({ counts }) => Object.entries(counts))) {
    totals[group] ??= {};
    for (const [name, n] of Object.entries(counts)) totals[group][name] = (totals[group][name] ?? 0) + n;
  }
  for (const [group, counts] of Object.entries(totals).sort()) {
    const rows = Object.entries(counts)
      .sort()
      .map(([name, n]) => [name, n.toLocaleString("en")]);
    console.log(`\n${group}\n${columns(rows, "  ").join("\n")}`);
  }
  const clean = outcomes.filter(({ failure }) => !failure).length;
  const cpu = outcomes.reduce((sum, { cpuSeconds }) => sum + cpuSeconds, 0) / count;
  console.log(`\n${clean} of ${count} seeds of ${hours} hours are clean, at ${cpu.toFixed(1)} s of CPU each.`);
  if (count === 1) console.log(`The digest of its events is ${outcomes[0]?.digest}.`);
  return clean === count;
}

/** The first failure must be the right invariant's. */
async function isCaught(fault: Planted): Promise<boolean> {
  let failed: Outcome | undefined;
  const hear = (outcome: Outcome): void => {
    if (outcome.failure) failed = outcome;
  };
  await runLives(
    seeds(() => failed !== undefined),
    1,
    hear,
    fault,
  );
  const isRight = failed?.failure?.invariants.includes(fault.caughtBy) ?? false;
  console.log(`${fault.name} is ${isRight ? "caught" : "NOT caught"} by "${fault.caughtBy}".`);
  if (failed) console.log(`  ${failureText(failed, fault)}`);
  return isRight;
}

// By itself Ctrl-C would skip the removal of the stores.
process.once("SIGINT", () => process.exit(130));

const results: boolean[] = [];
const { planted } = flags;
for (const fault of PLANTED) if (planted === true || planted?.includes(fault.name)) results.push(await isCaught(fault));
if (!planted) results.push(await simulate(PLANTED.find(({ name }) => name === flags.plant)));
process.exitCode = results.every(Boolean) ? 0 : 1;
