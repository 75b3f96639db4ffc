import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Writable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf } from "../../kernel/errors.ts";
import type { Env } from "../environment.ts";
import { type ChildRecord, forgetChild, orphans, recordChild } from "./children.ts";
import { endTree, MARKS } from "./process-tree.ts";

/** For a program that is talked to while it runs. */
export interface Dialogue {
  /** The program is stopped when this settles. It must not reject. */
  begin(stdin: Writable): Promise<void>;
  /** Asks it to stop, for a short while, before any signal does. */
  beforeStop(): Promise<void>;
}

export interface ProcessSpec {
  argv: readonly string[];
  cwd: string;
  env: Env;
  /** The data folder, where the process is recorded as Pawl's while it runs. */
  home: string;
  turn?: string;
  stdin?: string | Dialogue;
  timeoutMs: number;
  signal?: AbortSignal | undefined;
  onOutput: (chunk: Buffer, stream: "stdout" | "stderr") => void;
}

export interface ProcessEnd {
  /** Null when a signal ended it. As in a shell, 127 is a missing program and 126 one that cannot be run. */
  exitCode: number | null;
  stoppedBy: "timeout" | "abort" | null;
  durationMs: number;
  /** With fractions, and from the moment that the program was let go. */
  exactMs: number;
}

/** A daemon that escaped may hold the pipes open for ever. */
const DRAIN_MS = 1_000;

/** The longest delay that a timer takes; a longer one would fire at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Holds a program back until a line on stdin says that it is recorded. If Pawl dies first, it never starts. */
const ONCE_RECORDED = ["-c", 'read -r _ && exec "$@"', "sh"];

export function shell(command: string): string[] {
  return ["/bin/sh", "-c", command];
}

/** Runs a program in a session of its own. When it ends or is stopped, all that it started ends with it. */
export async function runProcess(spec: ProcessSpec): Promise<ProcessEnd> {
  const began = performance.now();
  const elapsed = (): number => Math.round(performance.now() - began);
  if (spec.signal?.aborted) return { exitCode: null, stoppedBy: "abort", durationMs: 0, exactMs: 0 };

  const mark = `${process.pid}-${Math.random().toString(36).slice(2)}`;
  const env = { ...spec.env, [MARKS]: `${spec.env[MARKS] ?? ""} ${mark}`.trim() };
  const child = spawn("/bin/sh", [...ONCE_RECORDED, ...spec.argv], { cwd: spec.cwd, env, detached: true });
  if (child.pid === undefined) {
    const [error] = await once(child, "error");
    spec.onOutput(Buffer.from(`${messageOf(error)}\n`), "stderr");
    return { exitCode: codeOf(error) === "ENOENT" ? 127 : 126, stoppedBy: null, durationMs: elapsed(), exactMs: 0 };
  }
  const [exited, closed] = [once(child, "exit"), once(child, "close")];
  let record: ChildRecord;
  try {
    record = recordChild(spec.home, child.pid, spec.turn ?? null, mark);
  } catch (error) {
    child.kill("SIGKILL");
    await exited;
    throw error;
  }
  child.stdout.on("data", (chunk: Buffer) => spec.onOutput(chunk, "stdout"));
  child.stderr.on("data", (chunk: Buffer) => spec.onOutput(chunk, "stderr"));
  // A program is free not to read its input.
  child.stdin.on("error", () => undefined);
  const dialogue = typeof spec.stdin === "object" ? spec.stdin : undefined;
  const letGo = performance.now();
  if (dialogue) child.stdin.write("\n");
  else child.stdin.end(`\n${spec.stdin ?? ""}`);

  let stoppedBy: ProcessEnd["stoppedBy"] = null;
  let stopping: Promise<void> | undefined;
  const end = (): Promise<void> => {
    // The tree is read while the program is still its root, which the end of its input may change.
    const ending = endTree(record, began, true);
    child.stdin.end();
    return ending;
  };
  const stop = (cause: ProcessEnd["stoppedBy"]): void => {
    if (child.exitCode !== null || child.signalCode !== null) return;
    if (!stopping) stoppedBy = cause;
    stopping ??= dialogue ? Promise.race([dialogue.beforeStop(), exited]).then(end) : end();
  };
  void dialogue?.begin(child.stdin).then(() => stop(null));
  const abort = (): void => stop("abort");
  const timer = setTimeout(stop, Math.min(spec.timeoutMs, LONGEST_TIMER_MS), "timeout");
  spec.signal?.addEventListener("abort", abort);

  const [exitCode] = (await exited) as [number | null];
  const [durationMs, exactMs] = [elapsed(), performance.now() - letGo];
  clearTimeout(timer);
  spec.signal?.removeEventListener("abort", abort);
  await (stopping ?? endTree(record, began, false));
  await Promise.race([closed, sleep(DRAIN_MS, undefined, { ref: false })]);
  child.stdin.destroy();
  child.stdout.destroy();
  child.stderr.destroy();
  forgetChild(spec.home, record);
  return { exitCode, stoppedBy, durationMs, exactMs };
}

/** Ends what killed runners left running. */
export async function endOrphans(home: string): Promise<void> {
  await Promise.all(
    orphans(home).map(async (record) => {
      await endTree(record, null, true);
      forgetChild(home, record);
    }),
  );
}
