import { cpus, loadavg } from "node:os";
import { columns } from "../src/views/layout.ts";
import { backlogMd } from "./bench/backlog-md.ts";
import { claim } from "./bench/claim.ts";
import { comparing } from "./bench/compare.ts";
import { crowd } from "./bench/crowd.ts";
import { dashboard } from "./bench/dashboard.ts";
import { exporting } from "./bench/export.ts";
import { idle } from "./bench/idle.ts";
import { importing } from "./bench/import.ts";
import { inbox } from "./bench/inbox.ts";
import { memory } from "./bench/memory.ts";
import { notes } from "./bench/notes.ts";
import { type Figure, type Rig, withRig } from "./bench/rig.ts";
import { startUp } from "./bench/start-up.ts";
import { turn } from "./bench/turn.ts";
import { validate } from "./bench/validate.ts";

/** The first table of docs/speed.md. */
const TARGETS = { "start-up": startUp, "backlog-md": backlogMd, claim, crowd };

const PARTS: Record<string, (rig: Rig) => Promise<Figure[]>> = {
  ...TARGETS,
  inbox,
  dashboard,
  notes,
  turn,
  memory,
  export: exporting,
  idle,
  validate,
  import: importing,
  compare: comparing,
};

function rowOf({ name, value, limit, aim }: Figure): string[] {
  const must = limit ? `must ${limit.text}: ${limit.isMet ? "met" : "MISSED"}` : "";
  return [name, value, must, aim ? `aim ${aim.text}: ${aim.isMet ? "met" : "not met"}` : ""];
}

const asked = process.argv.slice(2).flatMap((name) => (name === "targets" ? Object.keys(TARGETS) : name));
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". Choose from: targets, ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
for (const [name, measure] of Object.entries(PARTS).filter(([name]) => asked.length === 0 || asked.includes(name))) {
  console.log(`\n${name}`);
  const figures = await withRig(measure);
  console.log(columns(figures.map(rowOf), "  ").join("\n"));
  if (figures.some(({ limit }) => limit?.isMet === false)) process.exitCode = 1;
}
