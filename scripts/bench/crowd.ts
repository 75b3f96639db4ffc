import { type ChildProcess, fork } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { openPawl } from "../../src/index.ts";
import { hasPostgres, startPostgres } from "../../test/support/postgres.ts";
import { type Figure, type Rig, withRig } from "./rig.ts";

/** There are more todos than the quota allows turns, so that both a todo and a slot could be granted twice. */
const [TODOS, TURNS] = [500, 400];
const CROWD = 32;

interface Report {
  granted: string[];
  errors: string[];
}

function nextMessage<Message>(worker: ChildProcess): Promise<Message> {
  return new Promise((heard, failed) => {
    worker.once("message", (message) => heard(message as Message));
    worker.once("disconnect", () => failed(new Error("A worker ended without a word.")));
  });
}

/** The clock starts once every worker has opened the store. */
async function race(rig: Rig, size: number, url?: string): Promise<Report & { seconds: number }> {
  const [cwd, env] = [rig.project, { ...rig.env, PAWL_DATABASE_URL: url }];
  mkdirSync(cwd);
  const pawl = await openPawl({ cwd, env });
  await pawl.goalAdd({ objective: "One goal for all", max_turns: TURNS });
  for (let n = 0; n < TODOS; n++) await pawl.todoAdd({ title: `Move module ${n} to the new API` });
  await pawl.close();
  const script = resolve("scripts/bench/crowd-worker.mjs");
  const workers = Array.from({ length: size }, () => fork(script, { cwd, env, execArgv: [] }));
  const exits = workers.map((worker) => new Promise((ended) => worker.once("exit", ended)));
  try {
    await Promise.all(workers.map(nextMessage));
    const began = performance.now();
    for (const worker of workers) worker.send("go");
    const reports = await Promise.all(workers.map(nextMessage<Report>));
    return {
      seconds: (performance.now() - began) / 1_000,
      granted: reports.flatMap(({ granted }) => granted),
      errors: reports.flatMap(({ errors }) => errors),
    };
  } finally {
    for (const worker of workers) worker.kill();
    await Promise.all(exits);
  }
}

async function figuresOf(engine: string, size: number, url?: string): Promise<Figure[]> {
  const { granted, errors, seconds } = await withRig((rig) => race(rig, size, url));
  const twice = granted.length - new Set(granted).size;
  for (const error of new Set(errors)) console.error(error);
  const isMet = granted.length === TURNS && twice + errors.length === 0;
  const safety = {
    name: `${size} on one goal, ${engine}`,
    value: `${granted.length} of ${TURNS} granted, ${twice} twice, ${errors.length} errors`,
    limit: { text: "be exact", isMet },
  };
  const rate = { name: `Claims a second with ${size}, ${engine}`, value: (granted.length / seconds).toFixed(0) };
  return size === CROWD || !isMet ? [rate, safety] : [rate];
}

export async function crowd(): Promise<Figure[]> {
  if (!hasPostgres) throw new Error("This part needs PostgreSQL's initdb.");
  const figures = await figuresOf("SQLite", CROWD);
  const server = await startPostgres({ isDurable: true });
  try {
    for (const size of [1, 8, CROWD])
      figures.push(...(await figuresOf("PostgreSQL", size, await server.newDatabase())));
  } finally {
    await server.stop();
  }
  return figures;
}
