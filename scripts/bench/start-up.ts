import { spawnSync } from "node:child_process";
import { type Figure, limited, median, PAWL, type Rig } from "./rig.ts";

const TODOS = 1_000;
const WARM_UP_ROUNDS = 3;
const ROUNDS = 40;
const MOST_TIMES_NODE = 2.5;
const MOST_ANSWER_BYTES = 1_024;

const SHOULD_RUN = [PAWL, "quota", "should-run", "--json"];
const COMMANDS: Record<string, string[]> = {
  "pawl quota should-run": SHOULD_RUN,
  "pawl status": [PAWL, "status"],
  "pawl todo add": [PAWL, "todo", "add", "One more slice of work"],
};

/** A backlog in which every third todo waits for the one before it. */
async function fillStore(rig: Rig): Promise<void> {
  rig.commit({ "README.md": "# A long backlog\n" });
  await rig.withPawl(async (pawl) => {
    await pawl.goalAdd({ objective: "A long backlog", check: ["npm test"] });
    let last = "";
    for (let n = 0; n < TODOS; n++) {
      const todo = { title: `Move module ${n} to the new API`, path: [`src/module-${n}/**`], priority: n % 5 };
      last = (await pawl.todoAdd({ ...todo, after: n % 3 === 2 ? [last] : [] })).todo.id;
    }
  });
}

function time({ project, env }: Rig, args: string[]): { ms: number; bytes: number } {
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, env });
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}: ${stderr}`);
  return { ms: performance.now() - began, bytes: stdout.length };
}

/** Each round runs every command once, from a different start, so that drift in the machine falls on all alike. */
export function againstNode(rig: Rig, commands: Record<string, string[]>, most: number): Figure[] {
  const runs = Object.entries({ "node -e 0": ["-e", "0"], ...commands }).map(([name, args]) => ({
    name,
    args,
    times: [] as number[],
  }));
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    const first = round % runs.length;
    for (const { args, times } of [...runs.slice(first), ...runs.slice(0, first)]) times.push(time(rig, args).ms);
  }
  const medians = runs.map(({ name, times }) => ({ name, ms: median(times.slice(WARM_UP_ROUNDS)) }));
  const bare = medians[0]?.ms ?? Number.NaN;
  return medians.map(({ name, ms }, at) => {
    const value = `${ms.toFixed(1)} ms`;
    return at === 0 ? { name, value } : limited(`${name}, ${value}`, ms / bare, most, "×", 2);
  });
}

export async function startUp(rig: Rig): Promise<Figure[]> {
  await fillStore(rig);
  return [
    ...againstNode(rig, COMMANDS, MOST_TIMES_NODE),
    limited("should-run --json", time(rig, SHOULD_RUN).bytes, MOST_ANSWER_BYTES, " bytes"),
  ];
}
