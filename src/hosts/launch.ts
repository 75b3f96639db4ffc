import { StringDecoder } from "node:string_decoder";
import { formatDuration, SECOND } from "../kernel/duration.ts";
import type { HostEnd } from "../kernel/host-report.ts";
import { parseJson } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import { shellWord } from "../kernel/text.ts";
import { NO_USAGE, type Usage } from "../kernel/turn.ts";
import type { Env } from "../providers/environment.ts";
import { OutputBuffer } from "../providers/process/output-buffer.ts";
import { type Dialogue, type ProcessEnd, runProcess, shell } from "../providers/process/run-process.ts";
import type { HostJob, HostSettings } from "./host.ts";
import { openHostLog } from "./host-log.ts";
import { keepUsage } from "./salvage.ts";

/** A longer line is dropped, so that a host which never prints a newline cannot fill the memory. */
const LONGEST_EVENT = 8 * SIZE.resultBytes;
const LONGEST_TEXT = 16_384;

/** Nobody reads more. The rest is in the log. */
const ACTIVITIES_PER_SECOND = 300;

/** Reads a turn's story from what its host prints, a line at a time. */
export interface EventReader {
  /** Returns what the agent is doing, in a few words. */
  take(line: string, now: number): string[];
  /** Returns true for a line of stderr that was meant for Pawl, and would explain nothing to a person. */
  takeTrace?(line: string, now: number): boolean;
  /** Is shown the start of a line that was too long to take. */
  takeTooLong?(start: string): void;
  /** What to log in place of the lines taken since it was last asked. */
  forLog?(): string;
  /** The host is only retrying what cannot succeed soon, and should be stopped. */
  readonly isHopeless: boolean;
  /** How long the host may print nothing from here on. */
  readonly silenceMs?: number | null;
  /** So far. It is the same object until it changes. */
  readonly usage: Usage;
}

interface Launch {
  argv: readonly string[];
  env?: Env;
  /** Without one, each line is what the agent is doing. */
  events?: EventReader;
  /** Without one, the brief is all of stdin. */
  dialogue?: Dialogue;
}

export interface Launched extends ProcessEnd {
  stderr: string;
  /** It was stopped because it printed nothing for this long. */
  silentMs: number | null;
}

function lineSplitter(
  longest: number,
  onLine: (line: string) => void,
  onTooLong?: (start: string) => void,
): (chunk: Buffer) => void {
  const decoder = new StringDecoder();
  let [pending, isTooLong] = ["", false];
  return (chunk) => {
    let start = 0;
    for (let end = chunk.indexOf(10); end >= 0; end = chunk.indexOf(10, start)) {
      const line = pending + decoder.end(chunk.subarray(start, end));
      if (!isTooLong && line.length <= longest) onLine(line);
      else if (!isTooLong) onTooLong?.(line.slice(0, SIZE.title));
      [pending, isTooLong, start] = ["", false, end + 1];
    }
    if (!isTooLong) pending += decoder.write(chunk.subarray(start));
    if (pending.length <= longest) return;
    onTooLong?.(pending.slice(0, SIZE.title));
    [pending, isTooLong] = ["", true];
  };
}

function lineFilter(isKept: (line: string) => boolean): (chunk: Buffer) => Buffer {
  const kept: string[] = [];
  const split = lineSplitter(LONGEST_TEXT, (line) => line && isKept(line) && kept.push(`${line}\n`));
  return (chunk) => {
    split(chunk);
    return Buffer.from(kept.splice(0).join(""));
  };
}

/** Passes on what the agent is doing, as fast as anyone could follow it. */
function activityFeed(job: HostJob): { isFull: () => boolean; add: (text: string) => void } {
  let [since, count] = [0, 0];
  const isFull = (): boolean => {
    if (performance.now() - since >= SECOND) [since, count] = [performance.now(), 0];
    return count >= ACTIVITIES_PER_SECOND;
  };
  const add = (text: string): void => {
    if (isFull()) return;
    count += 1;
    if (text.trim()) job.onActivity(text);
  };
  return { isFull, add };
}

/** For a host whose program is a shell command of the owner's. */
export function ownCommand({ program, args }: HostSettings): readonly string[] {
  return shell([program, ...args.map(shellWord)].join(" "));
}

/** Starts a host in the turn's worktree, gives it the brief, and logs what it prints. */
export async function launch(job: HostJob, { argv, env, events, dialogue }: Launch): Promise<Launched> {
  const log = await openHostLog(job.folder, job.env);
  const stderr = new OutputBuffer(4_096);
  const stop = new AbortController();
  const feed = activityFeed(job);
  const withoutTrace = lineFilter((line) => !events?.takeTrace?.(line, Date.now()));
  let keptUsage = NO_USAGE;
  let watchdog: NodeJS.Timeout | undefined;
  let silentMs: number | null = null;

  function keepNewUsage(): void {
    if (!events || events.usage === keptUsage) return;
    keptUsage = events.usage;
    keepUsage(job.folder, keptUsage);
  }
  function takeLine(line: string): void {
    const texts = events?.take(line, Date.now()) ?? [line];
    // Whoever kills the runner on seeing an activity must not lose the tokens behind it.
    if (texts.length > 0) keepNewUsage();
    for (const text of texts) feed.add(text);
  }
  const splitOut = lineSplitter(events ? LONGEST_EVENT : LONGEST_TEXT, takeLine, (start) =>
    events?.takeTooLong?.(start),
  );
  function read(chunk: Buffer, stream: "stdout" | "stderr"): void {
    if (stream === "stderr") stderr.add(events?.takeTrace ? withoutTrace(chunk) : chunk);
    // Splitting a flood into lines that nobody sees would take seconds.
    else splitOut(events || !feed.isFull() ? chunk : chunk.subarray(Math.max(0, chunk.lastIndexOf(10))));
    if (!events) return;
    if (events.forLog) log.add(Buffer.from(events.forLog()), "stdout");
    keepNewUsage();
    const { isHopeless, silenceMs } = events;
    if (isHopeless) stop.abort();
    clearTimeout(watchdog);
    if (!silenceMs || stop.signal.aborted) return;
    watchdog = setTimeout(() => {
      silentMs = silenceMs;
      stop.abort();
    }, silenceMs);
  }

  try {
    const end = await runProcess({
      argv,
      cwd: job.worktree,
      env: { ...job.env, PAWL_TURN: job.turn, PAWL_ROLE: job.role, PAWL_BRIEF: job.briefFile, ...env },
      home: job.home,
      turn: job.turn,
      stdin: dialogue ?? job.prompt,
      timeoutMs: job.timeoutMs,
      signal: AbortSignal.any([job.signal, stop.signal]),
      onOutput(chunk: Buffer, stream: "stdout" | "stderr"): void {
        if (stream === "stderr" || !events?.forLog) log.add(chunk, stream);
        read(chunk, stream);
      },
    });
    read(Buffer.from("\n"), "stdout");
    stderr.add(withoutTrace(Buffer.from("\n")));
    return { ...end, stderr: stderr.text(), silentMs };
  } finally {
    clearTimeout(watchdog);
    await log.close();
  }
}

/** One line of a host's event stream. Anything else that it prints is passed over. */
export function eventOf<Event>(line: string): Event | undefined {
  return line.startsWith("{") ? (parseJson(line) as Event | undefined) : undefined;
}

export const COST_CAPPED: HostEnd = {
  kind: "interrupted",
  reason: "The cost cap stopped the turn; its edits are kept.",
};

export function failed(reason: string, output = "", permanent = false): HostEnd {
  return { kind: "failed", reason, output, permanent };
}

/** The model's service or the network failed, which says nothing about the agent or its todo. */
export function outage(reason: string, output = ""): HostEnd {
  return { kind: "failed", reason, output, permanent: false, outage: true };
}

/** How the turn ended if Pawl stopped the host, whatever the host then said. */
export function stoppedEnd(job: HostJob, { stoppedBy, exitCode, stderr }: Launched): HostEnd | undefined {
  if (stoppedBy === "timeout") return failed(`The host timed out after ${formatDuration(job.timeoutMs)}.`, stderr);
  // A service manager signals the host and Pawl at once, so the host may be the first to end.
  return (stoppedBy || exitCode !== 0) && job.signal.aborted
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
