import { type ChildProcess, execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { closeSync, constants, mkdirSync, mkdtempSync, openSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { openPawl, type Pawl } from "../../src/index.ts";

export const PAWL = resolve("dist/pawl.cjs");
export const BARE_NODE = [process.execPath, "-e", "0"];

export function pawlCommand(...args: string[]): string[] {
  return [process.execPath, PAWL, ...args];
}

/** This process is large, and takes 4 ms to start another. That would count on both sides, and pull every ratio toward 1. */
const STOPWATCH = `began=\${EPOCHREALTIME:?needs bash 5}; "$@" 3>&- || exit; echo $((\${EPOCHREALTIME/./} - \${began/./})) >&3`;

interface Bound {
  text: string;
  isMet: boolean;
}

/** One line of the results. Missing its limit fails the run, and missing its aim does not. */
export interface Figure {
  name: string;
  value: string;
  limit?: Bound;
  aim?: Bound;
}

export function limited(name: string, value: number, most: number, unit: string, digits = 0): Figure {
  return { name, value: value.toFixed(digits) + unit, limit: { text: most + unit, isMet: value < most } };
}

export interface Target {
  must: number;
  aim: number;
}

/** A ratio, after the figures that it comes from. Which way is better follows from the aim. */
export function ratio(name: string, from: string, times: number, { must, aim }: Target): Figure {
  const bound = (at: number): Bound => ({ text: `${at}×`, isMet: aim < must ? times <= at : times >= at });
  return { name, value: `${times.toFixed(2)}× (${from})`, limit: bound(must), aim: bound(aim) };
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** What each run returns in each round. A round has each once, from a different start, so that drift falls on all alike. */
export function inRounds(runs: (() => number)[], warmUp: number, rounds: number): number[][] {
  const all = runs.map((run) => ({ run, values: [] as number[] }));
  for (let round = 0; round < warmUp + rounds; round++) {
    const first = round % all.length;
    for (const { run, values } of [...all.slice(first), ...all.slice(0, first)]) values.push(run());
  }
  return all.map(({ values }) => values.slice(warmUp));
}

/** The median of each. */
export function interleaved(runs: (() => number)[], warmUp: number, rounds: number): number[] {
  return inRounds(runs, warmUp, rounds).map(median);
}

/** A scratch project with a store of its own, and at most one runner. */
export class Rig {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-bench-")));
  readonly project = join(this.root, "project");
  /** Nothing else is inherited. NODE_EXTRA_CA_CERTS, for one, triples Node's own start and would flatter every ratio. */
  readonly env = { PATH: process.env.PATH, HOME: this.root, PAWL_HOME: join(this.root, "data") };
  private readonly orders = join(this.root, "orders");
  private runner: ChildProcess | undefined;
  private pipe: FileHandle | undefined;

  /** Makes the project, with `files` as its first commit. */
  commit(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.project, path)), { recursive: true });
      writeFileSync(join(this.project, path), text);
    }
    writeFileSync(join(this.root, ".gitconfig"), "[user]\nname = Owner\nemail = owner@example.com\n");
    this.shell("git init -qb main && git add -A && git commit -qm start && git gc -q");
  }

  shell(script: string, cwd = this.project): string {
    return execFileSync("/bin/sh", ["-ec", script], { cwd, env: this.env, encoding: "utf8" }).trim();
  }

  /** One whole command in the project. It must succeed, since one that failed would be quick too. */
  time(command: string[], input = ""): { ms: number; said: string } {
    const stdio = Array<"pipe">(4).fill("pipe");
    const options = { cwd: this.project, env: this.env, input, stdio };
    const { status, stdout, stderr, output } = spawnSync(
      "bash",
      ["--norc", "-c", STOPWATCH, "bash", ...command],
      options,
    );
    if (status !== 0 || stderr.length > 0) throw new Error(`${command.join(" ")} exited ${status}: ${stderr}`);
    return { ms: Number(String(output[3])) / 1_000, said: String(stdout) };
  }

  async withPawl<T>(use: (pawl: Pawl) => Promise<T>): Promise<T> {
    const pawl = await openPawl({ cwd: this.project, env: this.env });
    return use(pawl).finally(pawl.close);
  }

  /** Starts `pawl run --watch` and returns its pid. Its host does what `nextTurn` tells it, through a named pipe. */
  startRunner(): number {
    execFileSync("mkfifo", [this.orders]);
    const args = [PAWL, "run", "--watch", "--host-command", `eval "$(cat '${this.orders}')"`];
    this.runner = spawn(process.execPath, args, { cwd: this.project, env: this.env, stdio: ["ignore", "ignore", 2] });
    return this.runner.pid ?? Number.NaN;
  }

  /** Waits until a host has started. That host waits in turn for a script to run. */
  async nextTurn(): Promise<(script: string) => Promise<void>> {
    let isLate = false;
    const patience = setTimeout(() => {
      isLate = true;
      closeSync(openSync(this.orders, constants.O_RDONLY | constants.O_NONBLOCK));
    }, 60_000);
    const pipe = await open(this.orders, "w").finally(() => clearTimeout(patience));
    this.pipe = pipe;
    if (isLate) throw new Error("The runner began no turn for a minute.");
    return async (script: string): Promise<void> => {
      // A new pipe, or the next wait could take this host for the next one.
      rmSync(this.orders);
      execFileSync("mkfifo", [this.orders]);
      await pipe.writeFile(script).finally(() => pipe.close());
    };
  }

  /** How long the checks of each of the goal's first turns took. A turn that was not accepted is an error. */
  checkTimes(count: number): Promise<number[]> {
    return this.withPawl(async (pawl) => {
      const turns = (await pawl.history({ all: true })).turns.toReversed().slice(0, count);
      const times: number[] = [];
      for (const { id, commit, reason } of turns) {
        const { evidence } = await pawl.turnShow({ turn: id });
        if (!commit || evidence.length === 0) throw new Error(`${id} was not checked and accepted: ${reason}`);
        times.push(evidence.reduce((sum, { duration_ms }) => sum + duration_ms, 0));
      }
      return times;
    });
  }

  async remove(): Promise<void> {
    if (this.runner?.kill()) await once(this.runner, "exit");
    await this.pipe?.close();
    rmSync(this.root, { recursive: true, force: true });
  }
}

export function withRig<T>(use: (rig: Rig) => Promise<T>): Promise<T> {
  const rig = new Rig();
  return use(rig).finally(() => rig.remove());
}
