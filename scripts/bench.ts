import { cpus, loadavg } from "node:os";
import { columns } from "../src/views/layout.ts";
import { comparing } from "./bench/compare.ts";
import { dashboard } from "./bench/dashboard.ts";
import { exporting } from "./bench/export.ts";
import { idle } from "./bench/idle.ts";
import { importing } from "./bench/import.ts";
import { inbox } from "./bench/inbox.ts";
import { memory } from "./bench/memory.ts";
import { notes } from "./bench/notes.ts";
import { type Figure, Rig } from "./bench/rig.ts";
import { startUp } from "./bench/start-up.ts";
import { turn } from "./bench/turn.ts";
import { validate } from "./bench/validate.ts";

const PARTS: Record<string, (rig: Rig) => Promise<Figure[]>> = {
  "start-up": startUp,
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

function rowOf({ name, value, limit }: Figure): string[] {
  return [name, value, limit ? `${limit.isMet ? "within" : "OVER"} ${limit.text}` : ""];
}

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(PARTS, name));
if (unknown !== undefined) {
  console.error(`There is no part "${unknown}". Choose from: ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}, load ${loadavg()[0]?.toFixed(1)}`);
for (const [name, measure] of Object.entries(PARTS).filter(([name]) => asked.length === 0 || asked.includes(name))) {
  console.log(`\n${name}`);
  const rig = new Rig();
  const figures = await measure(rig).finally(() => rig.remove());
  console.log(columns(figures.map(rowOf), "  ").join("\n"));
  if (figures.some(({ limit }) => limit?.isMet === false)) process.exitCode = 1;
}
