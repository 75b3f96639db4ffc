import { execFileSync } from "node:child_process";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Figure, limited, PAWL, type Rig } from "./rig.ts";

export const TODOS = 100_000;
const MOST_SECONDS = 10;
const MOST_MB = 300;

/** Linux starts a child's `maxRSS` at its parent's size, and the parent here has held whole backlogs. */
const PROBE = String.raw`const fs = require("fs");
process.on("exit", () => {
  const status = process.platform === "linux" && fs.readFileSync("/proc/self/status", "utf8");
  fs.writeFileSync(__dirname + "/peak", String(status ? /VmHWM:\s*(\d+)/.exec(status)[1] : process.resourceUsage().maxRSS));
});`;

export interface Cost {
  seconds: number;
  megabytes: number;
}

/** The time and peak memory of one command. `store` and `out`, which takes what it prints, are names in the rig's root. */
export function costOf(rig: Rig, store: string, out: string, ...args: string[]): Cost {
  const [probe, env] = [join(rig.root, "probe.cjs"), { ...rig.env, PAWL_HOME: join(rig.root, store) }];
  writeFileSync(probe, PROBE);
  const stdout = openSync(join(rig.root, out), "w");
  const start = performance.now();
  execFileSync(process.execPath, ["-r", probe, PAWL, ...args], { cwd: rig.project, env, stdio: ["ignore", stdout, 2] });
  const seconds = (performance.now() - start) / 1_000;
  closeSync(stdout);
  return { seconds, megabytes: (Number(readFileSync(join(rig.root, "peak"), "utf8")) * 1_024) / 1e6 };
}

export function figuresOf(name: string, { seconds, megabytes }: Cost): Figure[] {
  return [limited(name, seconds, MOST_SECONDS, " s", 1), limited("  peak", megabytes, MOST_MB, " MB")];
}
