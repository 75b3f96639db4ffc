import { spawn } from "node:child_process";
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { loadavg } from "node:os";
import { join } from "node:path";
import type { RunResult } from "../../kernel/capability/job.ts";
import { passed } from "../../kernel/evidence.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clipBytes } from "../../kernel/text.ts";
import { builtFile } from "../built.ts";
import { privateFolder } from "../data-folder.ts";
import type { Env } from "../environment.ts";
import { decodeText, entryAt, readJson, readText, writeWhole } from "../files.ts";
import { lockFolder, lockState } from "../folder-lock.ts";
import { OutputBuffer } from "./output-buffer.ts";
import { runProcess } from "./run-process.ts";

export interface PlannedRun {
  argv: string[];
  cwd: string;
  /** Beside the environment that the job was started in, which is never written down. */
  env: Env;
  timeoutMs: number;
}

export interface JobPlan {
  home: string;
  runs: PlannedRun[];
}

const [PLAN, STARTED, RESULTS, ENDED, OUTPUT] = ["plan.json", "started", "results.jsonl", "ended", "output"];
const LOOK_MS = 500;

/** `bytes` is how much of its output may be kept. */
async function carryOutRun(
  run: PlannedRun,
  home: string,
  file: string,
  bytes: number,
  signal?: AbortSignal,
): Promise<RunResult> {
  const [log, chunks] = [new OutputBuffer(SIZE.checkOutputBytes), [] as Buffer[]];
  let size = 0;
  rmSync(file, { force: true, recursive: true });
  const { exitCode, stoppedBy, exactMs } = await runProcess({
    ...{ ...run, env: { ...run.env, PAWL_OUTPUT: file }, home, signal },
    onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
      log.add(chunk);
      if (stream === "stdout") size += chunk.length;
      if (stream === "stdout" && size <= bytes) chunks.push(chunk);
    },
  });
  const written = entryAt(file);
  const isTooLong = (written?.size ?? size) > bytes;
  const output = isTooLong ? null : decodeText(written?.isFile() ? readFileSync(file) : Buffer.concat(chunks));
  const end = { exitCode, timedOut: stoppedBy === "timeout", durationMs: exactMs };
  const tail = passed(end) ? "" : clipBytes(log.text(), SIZE.monitorOutputBytes, "end");
  return { ...end, output, log: tail, load: loadavg()[0] ?? 0 };
}

/** The life of a job's own process. Of any number that are started for one folder, one does the runs. */
export async function superviseJob(folder: string): Promise<void> {
  const plan = readJson<JobPlan>(join(folder, PLAN));
  if (!plan || !lockFolder(privateFolder(folder, "running")) || entryAt(join(folder, STARTED))) return;
  writeWhole(join(folder, STARTED), "");
  const stop = new AbortController();
  const watch = setInterval(() => entryAt(join(folder, PLAN)) ?? stop.abort(), LOOK_MS);
  const bytes = Math.floor(SIZE.readBytes / plan.runs.length);
  try {
    for (const run of plan.runs) {
      const own = { ...run, env: { ...process.env, ...run.env } };
      const result = await carryOutRun(
        own,
        plan.home,
        join(folder, OUTPUT),
        Math.min(bytes, SIZE.replyBytes),
        stop.signal,
      );
      if (stop.signal.aborted) return;
      appendFileSync(join(folder, RESULTS), `${JSON.stringify(result)}\n`);
      if (!passed(result)) break;
    }
    writeWhole(join(folder, ENDED), "");
  } finally {
    clearInterval(watch);
  }
}

export interface JobState {
  /** One that is `lost` began, and its process ended before its runs did. */
  stage: "new" | "planned" | "running" | "ended" | "lost";
  startedAt: number | null;
  results: RunResult[];
}

/** The files are read in the order opposite to their writing, so a job that moves on meanwhile is never taken for lost. */
export function jobState(folder: string): JobState {
  const has = (name: string): boolean => entryAt(join(folder, name)) !== undefined;
  const startedAt = entryAt(join(folder, STARTED))?.mtimeMs ?? null;
  const { isHeld } = lockState(join(folder, "running"));
  const begun = startedAt === null ? (has(PLAN) ? "planned" : "new") : "lost";
  const stage = has(ENDED) ? "ended" : isHeld ? "running" : begun;
  const rows =
    stage === "ended" || stage === "lost" ? (readText(join(folder, RESULTS)) ?? "").split("\n").slice(0, -1) : [];
  return { stage, startedAt, results: rows.map((row) => JSON.parse(row)) };
}

export function planJob(folder: string, plan: JobPlan): void {
  writeWhole(join(folder, PLAN), JSON.stringify(plan));
}

/** In a session of its own, so that neither Ctrl-C nor the runner's death ends it. */
export function startJob(folder: string, env: Env): void {
  const child = spawn(process.execPath, [builtFile("job.cjs"), folder], {
    cwd: "/",
    env,
    detached: true,
    stdio: "ignore",
  });
  // It stays planned, and the next poll starts it again.
  child.on("error", () => undefined).unref();
}

/** Its process ends, with its run, when it finds the plan gone. */
export function stopJob(folder: string): void {
  rmSync(join(folder, PLAN), { force: true });
}
