import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Rig } from "./rig.ts";

/** Linux starts a child's `maxRSS` at its parent's size, and the parent here has held whole backlogs. */
const PROBE = String.raw`const fs = require("fs");
process.on("exit", () => {
  const status = process.platform === "linux" && fs.readFileSync("/proc/self/status", "utf8");
  fs.writeFileSync(__dirname + "/peak", String(status ? /VmHWM:\s*(\d+)/.exec(status)[1] : process.resourceUsage().maxRSS));
});`;

/** Flags for Node, and the peak resident memory of the last process that was given them. */
export function peakProbe({ root }: Rig): { flags: string[]; megabytes: () => number } {
  writeFileSync(join(root, "probe.cjs"), PROBE);
  return {
    flags: ["-r", join(root, "probe.cjs")],
    megabytes: () => (Number(readFileSync(join(root, "peak"), "utf8")) * 1_024) / 1e6,
  };
}
