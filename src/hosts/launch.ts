import { StringDecoder } from "node:string_decoder";
import { formatDuration } from "../kernel/duration.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Env } from "../providers/environment.ts";
import { OutputBuffer } from "../providers/output-buffer.ts";
import { type ProcessEnd, runProcess } from "../providers/run-process.ts";
import type { HostJob } from "./host.ts";
import { openHostLog } from "./host-log.ts";

/** A longer line is dropped, so that a host which never prints a newline cannot fill the memory. */
const LONGEST_LINE = 8 * SIZE.resultBytes;

export interface Launch {
  argv: readonly string[];
  env?: Env;
  /** Returning true stops the host. */
  onLine: (line: string) => boolean | undefined;
}

export interface Launched extends ProcessEnd {
  stderr: string;
}

function lineSplitter(onLine: (line: string) => void): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let [pending, isTooLong] = ["", false];
  return (chunk) => {
    const [first = "", ...rest] = decoder.write(chunk).split("\n");
    pending += first;
    for (const next of rest) {
      if (!isTooLong) onLine(pending);
      [pending, isTooLong] = [next, false];
    }
    if (pending.length > LONGEST_LINE) [pending, isTooLong] = ["", true];
  };
}

/** Starts a host in the turn's worktree with the brief on stdin, and logs what it prints. */
export async function launch(job: HostJob, { argv, env, onLine }: Launch): Promise<Launched> {
  const log = await openHostLog(job.folder, job.env);
  const stderr = new OutputBuffer(4_096);
  const stop = new AbortController();
  const split = lineSplitter((line) => onLine(line) && stop.abort());
  try {
    const end = await runProcess({
      argv,
      cwd: job.worktree,
      env: { ...job.env, PAWL_TURN: job.turn, PAWL_ROLE: job.role, PAWL_BRIEF: job.briefFile, ...env },
      home: job.home,
      turn: job.turn,
      stdin: job.prompt,
      timeoutMs: job.timeoutMs,
      signal: AbortSignal.any([job.signal, stop.signal]),
      onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
        log.add(chunk, stream);
        if (stream === "stdout") split(chunk);
        else stderr.add(chunk);
      },
    });
    split(Buffer.from("\n"));
    return { ...end, stderr: stderr.text() };
  } finally {
    await log.close();
  }
}

/** One line of a host's event stream. Anything else that it prints is passed over. */
export function eventOf<Event>(line: string): Event | undefined {
  try {
    return line.startsWith("{") ? (JSON.parse(line) as Event) : undefined;
  } catch {
    return undefined;
  }
}

export function failed(reason: string, output = "", permanent = false): HostEnd {
  return { kind: "failed", reason, output, permanent };
}

/** How the turn ended if Pawl stopped the host, whatever the host then said. */
export function stoppedEnd(job: HostJob, { stoppedBy, stderr }: Launched): HostEnd | undefined {
  if (stoppedBy === "timeout") return failed(`The host timed out after ${formatDuration(job.timeoutMs)}.`, stderr);
  return stoppedBy && job.signal.aborted
    ? { kind: "interrupted", reason: "The turn was stopped; its edits are kept." }
    : undefined;
}

/** How the turn ended for a host that gave no account of it. */
export function crashedEnd({ exitCode, stderr }: Launched, ifMissing: string): HostEnd {
  if (exitCode === 126 || exitCode === 127)
    return failed(`The host could not start (exit ${exitCode}). ${ifMissing}`, stderr, true);
  if (exitCode === 0) return failed("The host ended without a result.", stderr);
  return failed(exitCode === null ? "The host was killed." : `The host exited ${exitCode}.`, stderr);
}
