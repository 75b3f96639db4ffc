import { execFileSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { peakProbe } from "./peak.ts";
import { type Figure, limited, PAWL, type Rig } from "./rig.ts";

export const TODOS = 100_000;
const MOST_SECONDS = 10;
const MOST_MB = 300;

export interface Cost {
  seconds: number;
  megabytes: number;
}

/** The time and peak memory of one command. `store` and `out`, which takes what it prints, are names in the rig's root. */
export function costOf(rig: Rig, store: string, out: string, ...args: string[]): Cost {
  const [probe, env] = [peakProbe(rig), { ...rig.env, PAWL_HOME: join(rig.root, store) }];
  const stdout = openSync(join(rig.root, out), "w");
  const start = performance.now();
  execFileSync(process.execPath, [...probe.flags, PAWL, ...args], {
    cwd: rig.project,
    env,
    stdio: ["ignore", stdout, 2],
  });
  const seconds = (performance.now() - start) / 1_000;
  closeSync(stdout);
  return { seconds, megabytes: probe.megabytes() };
}

export function figuresOf(name: string, { seconds, megabytes }: Cost): Figure[] {
  return [limited(name, seconds, MOST_SECONDS, " s", 1), limited("  peak", megabytes, MOST_MB, " MB")];
}
