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

/** The arguments of Node, and perhaps its input. */
type Command = string[] | { args: string[]; input: string; before?: () => void };

/** A hook's call, whose answer must be as it is said here: one that failed would be quick too. */
function hook(rig: Rig, name: string, event: object, answer: RegExp): { args: string[]; input: string } {
  const [args, input] = [[PAWL, "hook", name], JSON.stringify(event)];
  const { stdout, stderr } = spawnSync(process.execPath, args, { cwd: rig.project, env: rig.env, input });
  if (stderr.length > 0 || !answer.test(String(stdout))) throw new Error(`hook ${name} said: ${stdout}${stderr}`);
  return { args, input };
}

/** Both sessions have a lease. That of `stops` has its count put back before each call, so it is sent on every time. */
async function hooks(rig: Rig): Promise<Record<string, Command>> {
  await rig.withPawl(async (pawl) => {
    await pawl.join({ session: "held", agent: "ann" });
    await pawl.todoClaim({ agent: "ann" });
    await pawl.todoClaim({ agent: "bob" });
  });
  const join = ["join", "--session", "stops", "--agent", "bob"];
  const rejoin = (): void => void time(rig, [PAWL, ...join]);
  rejoin();
  const edit = { tool_name: "Edit", tool_input: { file_path: "README.md" } };
  return {
    "pawl hook session-start": hook(rig, "session-start", { session_id: "new" }, /A long backlog/),
    "pawl hook pre-tool-use": hook(rig, "pre-tool-use", { session_id: "held", ...edit }, /^$/),
    "pawl hook stop": { ...hook(rig, "stop", { session_id: "stops" }, /You still hold/), before: rejoin },
    "a hook of a session that never joined": hook(rig, "pre-tool-use", { session_id: "new", ...edit }, /^$/),
  };
}

function time({ project, env }: Rig, command: Command): { ms: number; bytes: number } {
  const { args, input, before } = "args" in command ? command : { args: command, input: "", before: undefined };
  before?.();
  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, env, input });
  if (status !== 0) throw new Error(`${args.join(" ")} exited ${status}: ${stderr}`);
  return { ms: performance.now() - began, bytes: stdout.length };
}

/** Each round runs every command once, from a different start, so that drift in the machine falls on all alike. */
export function againstNode(rig: Rig, commands: Record<string, Command>, most: number): Figure[] {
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
    ...againstNode(rig, { ...COMMANDS, ...(await hooks(rig)) }, MOST_TIMES_NODE),
    limited("should-run --json", time(rig, SHOULD_RUN).bytes, MOST_ANSWER_BYTES, " bytes"),
  ];
}
