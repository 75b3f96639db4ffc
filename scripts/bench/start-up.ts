import { addLongGoal } from "./long-goal.ts";
import { peakProbe } from "./peak.ts";
import { BARE_NODE, type Figure, interleaved, limited, pawlCommand, type Rig, ratio, withRig } from "./rig.ts";

const [FEW, MANY] = [1_000, 100_000];
const [WARM_UP_ROUNDS, ROUNDS, MEMORY_ROUNDS] = [2, 41, 3];
const AGAINST_NODE = { must: 2.5, aim: 1.5 };
const AGAINST_FEW = { must: 1.25, aim: 1.05 };
const MEMORY = { must: 2, aim: 1.5 };
const MOST_ANSWER_BYTES = 1_024;

interface Command {
  name: string;
  argv: string[];
  input?: object;
  answer: RegExp;
  /** Not timed. */
  before?: string[];
}

const SHOULD_RUN = pawlCommand("quota", "should-run", "--json");
const EDIT = { tool_name: "Edit", tool_input: { file_path: "README.md" } };
const NODE: Command = { name: "node -e 0", argv: BARE_NODE, answer: /^$/ };

function hook(event: string, input: object, answer: RegExp): Command {
  return { name: `hook ${event}`, argv: pawlCommand("hook", event), input, answer };
}

const COMMANDS: Command[] = [
  { name: "should-run", argv: SHOULD_RUN, answer: /"should_run":true/ },
  { name: "status", argv: pawlCommand("status"), answer: /eligible/ },
  { name: "todo add", argv: pawlCommand("todo", "add", "One more slice of work"), answer: /Added/ },
  hook("session-start", { session_id: "new" }, /A long backlog/),
  hook("pre-tool-use", { session_id: "held", ...EDIT }, /^$/),
  // Joining again puts the session's count of stops back, so that it is sent on every time.
  {
    ...hook("stop", { session_id: "stops" }, /You still hold/),
    before: pawlCommand("join", "--session", "stops", "--agent", "bob"),
  },
];

/** As many turns as todos, and two sessions with a lease each. */
async function fill(rig: Rig, todos: number): Promise<void> {
  rig.commit({ "README.md": "# A long backlog\n" });
  await addLongGoal(rig, todos, todos / 2, ["npm test"]);
  await rig.withPawl(async (pawl) => {
    await pawl.join({ session: "held", agent: "ann" });
    await pawl.todoClaim({ agent: "ann" });
    await pawl.todoClaim({ agent: "bob" });
  });
}

function time(rig: Rig, { name, argv, input, answer, before }: Command, flags: string[] = []): number {
  if (before) rig.time(before);
  const { ms, said } = rig.time(argv.toSpliced(1, 0, ...flags), JSON.stringify(input));
  if (!answer.test(said)) throw new Error(`${name} said: ${said}`);
  return ms;
}

function times(few: Rig, many: Rig): Figure[] {
  const runs = [few, many].flatMap((rig) => COMMANDS.map((command) => (): number => time(rig, command)));
  const [bare = Number.NaN, ...ms] = interleaved([(): number => time(few, NODE), ...runs], WARM_UP_ROUNDS, ROUNDS);
  const rows = COMMANDS.map(({ name }, at) => ({
    name,
    small: ms[at] ?? Number.NaN,
    large: ms[COMMANDS.length + at] ?? Number.NaN,
  }));
  return [
    { name: NODE.name, value: `${bare.toFixed(1)} ms` },
    ...rows.map(({ name, small }) =>
      ratio(`${name} at 1,000, against Node`, `${small.toFixed(1)} ms`, small / bare, AGAINST_NODE),
    ),
    ...rows.map(({ name, small, large }) =>
      ratio(`${name} at 100,000, against 1,000`, `${large.toFixed(1)} ms`, large / small, AGAINST_FEW),
    ),
  ];
}

function memory(rig: Rig): Figure {
  const { flags, megabytes } = peakProbe(rig);
  const peakOf = (command: Command) => (): number => {
    time(rig, command, flags);
    return megabytes();
  };
  const [bare = Number.NaN, ...peaks] = interleaved([NODE, ...COMMANDS].map(peakOf), 1, MEMORY_ROUNDS);
  const most = Math.max(...peaks);
  const from = `${COMMANDS[peaks.indexOf(most)]?.name}, ${most.toFixed(0)} MB against ${bare.toFixed(0)}`;
  return ratio("The highest peak of memory, against Node", from, most / bare, MEMORY);
}

export function startUp(few: Rig): Promise<Figure[]> {
  return withRig(async (many) => {
    await fill(few, FEW);
    await fill(many, MANY);
    const bytes = Buffer.byteLength(many.time(SHOULD_RUN).said);
    return [...times(few, many), memory(many), limited("should-run --json", bytes, MOST_ANSWER_BYTES, " bytes")];
  });
}
