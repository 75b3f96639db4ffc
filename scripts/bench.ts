import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { openPawl } from "../src/index.ts";
import { columns } from "../src/views/layout.ts";

const TODOS = 1_000;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 40;
const MOST_TIMES_NODE = 2.5;
const MOST_ANSWER_BYTES = 1_024;

const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-bench-")));
const project = join(root, "project");
// Nothing else is inherited. NODE_EXTRA_CA_CERTS, for one, triples Node's own start and would flatter every ratio.
const env = { PATH: process.env.PATH, HOME: root, PAWL_HOME: join(root, "data") };
const pawl = resolve("dist/pawl.cjs");

const BARE = "node -e 0";
const SHOULD_RUN = "pawl quota should-run";
const COMMANDS: Record<string, string[]> = {
  [BARE]: ["-e", "0"],
  [SHOULD_RUN]: [pawl, "quota", "should-run", "--json"],
  "pawl status": [pawl, "status"],
  "pawl todo add": [pawl, "todo", "add", "One more slice of work"],
};

/** A backlog in which every third todo waits for the one before it. */
async function fillStore(): Promise<void> {
  mkdirSync(project);
  spawnSync("git", ["init", "-q"], { cwd: project, env });
  const library = await openPawl({ cwd: project, env });
  await library.goalAdd({ objective: "A long backlog", check: ["npm test"] });
  let last = "";
  for (let n = 0; n < TODOS; n++) {
    const todo = { title: `Move module ${n} to the new API`, path: [`src/module-${n}/**`], priority: n % 5 };
    last = (await library.todoAdd({ ...todo, after: n % 3 === 2 ? [last] : [] })).todo.id;
  }
  await library.close();
}

function time(args: string[]): { ms: number; bytes: number } {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, env });
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}: ${stderr}`);
  return { ms: performance.now() - began, bytes: stdout.length };
}

/** Each round runs every command once, from a different start, so that drift in the machine falls on all alike. */
function medians(): Map<string, number> {
  const runs = Object.entries(COMMANDS).map(([name, args]) => ({ name, args, times: [] as number[] }));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const first = round % runs.length;
    for (const { args, times } of [...runs.slice(first), ...runs.slice(0, first)]) times.push(time(args).ms);
  }
  const median = (times: number[]): number => times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN;
  return new Map(runs.map(({ name, times }) => [name, median(times.slice(WARM_UP_ROUNDS))]));
}

try {
  await fillStore();
  const results = medians();
  const ratio = (ms: number): number => ms / (results.get(BARE) ?? Number.NaN);
  const { bytes } = time(COMMANDS[SHOULD_RUN] ?? []);
  const isMet = [...results.values()].every((ms) => ratio(ms) <= MOST_TIMES_NODE) && bytes < MOST_ANSWER_BYTES;

  console.log(`${TODOS} todos on SQLite, median of ${ROUNDS} interleaved runs`);
  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`);
  console.log(
    columns([...results].map(([name, ms]) => [name, `${ms.toFixed(1)} ms`, `${ratio(ms).toFixed(2)}×`])).join("\n"),
  );
  console.log(`\nshould-run --json is ${bytes} bytes.`);
  console.log(`${isMet ? "Within" : "OVER"} the limits of ${MOST_TIMES_NODE}× and ${MOST_ANSWER_BYTES} bytes.`);
  process.exitCode = isMet ? 0 : 1;
} finally {
  rmSync(root, { recursive: true, force: true });
}
