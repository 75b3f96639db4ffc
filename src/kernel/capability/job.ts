import type { Call } from "./call.ts";

/** A command of the owner's, on a commit, in a checkout like a check's. */
export interface JobRun {
  commit: string;
  command: string;
  env?: Record<string, string>;
}

/**
 * Long runs, one after another, up to the first that fails. A monitor with this call starts them once and waits for them,
 * and they outlive the runner. Its reading's `value` is a `RunResult` for each run that ended.
 */
export interface JobCall extends Call {
  via: "job";
  runs: JobRun[];
  /** For each run. */
  timeoutMs: number;
}

export interface RunResult {
  exitCode: number | null;
  timedOut: boolean;
  /** With fractions. It includes the start of a shell. */
  durationMs: number;
  /** What it wrote to the file that `$PAWL_OUTPUT` names, or else to stdout. Null when that was too long to keep. */
  output: string | null;
  /** The end of all that it printed, if it failed. */
  log: string;
  /** The machine's load average over the minute before it ended. */
  load?: number;
}

export function describeJob({ runs }: JobCall): string {
  return [...new Set(runs.map(({ commit, command }) => `${commit.slice(0, 12)}: ${command}`))].join("\n");
}
