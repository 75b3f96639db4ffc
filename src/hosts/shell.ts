import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { shellWord } from "../kernel/text.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import { shell } from "../providers/run-process.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, launch, stoppedEnd } from "./launch.ts";
import { malformed, parseResult, readResult, TOO_LARGE } from "./result.ts";

function decode(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString("hex");
  return new TextDecoder(mark === "fffe" ? "utf-16le" : mark === "feff" ? "utf-16be" : "utf-8").decode(bytes);
}

function readResultFile(path: string): Omit<HostReport, "denied"> {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat) return { end: readResult({ outcome: "done" }), usage: NO_USAGE };
    if (stat.isFile())
      return stat.size > SIZE.resultBytes
        ? { end: TOO_LARGE, usage: NO_USAGE }
        : parseResult(decode(readFileSync(path)));
  } catch {
    // Unreadable, which is as malformed as a folder or a pipe in its place.
  }
  return { end: malformed("it is not a file that can be read."), usage: NO_USAGE };
}

/** Any program as an agent. Exit 0 with no result file claims that the todo is done. */
export const shellHost: Host = {
  reportsCost: true,
  answersInFile: true,
  async run(job: HostJob): Promise<HostReport> {
    const { program, model, args } = job.settings;
    const resultFile = join(job.folder, "result.json");
    const launched = await launch(job, {
      argv: shell([program, ...args.map(shellWord)].join(" ")),
      env: { PAWL_RESULT: resultFile, ...(model === null ? {} : { PAWL_MODEL: model }) },
      onLine(line: string): undefined {
        if (line.trim()) job.onActivity(line);
      },
    });
    const { end, usage } = readResultFile(resultFile);
    const ifMissing = "It runs in a fresh worktree, so a script that is not committed needs an absolute path.";
    const exited = launched.exitCode === 0 ? end : crashedEnd(launched, ifMissing);
    return { end: stoppedEnd(job, launched) ?? exited, usage, denied: [] };
  },
};
