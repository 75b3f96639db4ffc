import { join } from "node:path";
import { NO_USAGE, type Usage } from "../kernel/turn.ts";
import type { Env } from "../providers/environment.ts";
import { readJson, writeWhole } from "../providers/files.ts";

/** The log would not do: it is cut off, and its end is where a host sums up. */
const USAGE_FILE = "usage.json";

/** Notes in a turn's folder what its host has used so far. */
export function keepUsage(folder: string, usage: Usage): void {
  try {
    writeWhole(join(folder, USAGE_FILE), JSON.stringify(usage));
  } catch {
    // The note is needed only if the runner dies, so a full disk here is no reason to lose the turn.
  }
}

/** What a turn's folder still tells of its usage, after the runner died before the host's report was kept. */
export async function salvageUsage(host: string, folder: string, env: Env): Promise<Usage> {
  if (host !== "shell") return readJson<Usage>(join(folder, USAGE_FILE)) ?? NO_USAGE;
  return (await (await import("./result-file.ts")).takeResultFile(folder, env)).usage;
}
