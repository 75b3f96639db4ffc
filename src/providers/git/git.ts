import { type SpawnOptions, spawn, spawnSync } from "node:child_process";
import { dirname } from "node:path";
import { codeOf, PawlError, refusal } from "../../kernel/errors.ts";
import { clip } from "../../kernel/text.ts";
import { checkEnv, type Env } from "../environment.ts";
import { asDiskFull } from "../full-disk.ts";

export interface GitOutput {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

export interface GitOptions {
  stdin?: string;
  env?: Env;
  /** Of stdin and stdout. `latin1` hands back file names byte for byte, even those that are not UTF-8. */
  encoding?: "latin1";
  /** For a command that reaches the network, where silence may last for ever. */
  timeoutMs?: number;
}

/** No hook runs, nothing starts in the background, and no setting makes a command reach further than it says. */
const SETTINGS = [
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.quotePath=false",
  "submodule.recurse=false",
  "gc.auto=0",
  "maintenance.auto=false",
];

/** On an index of Pawl's own, git must look at every file, and must leave no shared part in the user's repository. */
const PRIVATE_INDEX_SETTINGS = [
  "core.sparseCheckout=false",
  "core.splitIndex=false",
  "core.untrackedCache=false",
  "core.ignoreStat=false",
  "core.trustCtime=true",
  "core.checkStat=default",
  "core.safecrlf=false",
];

let isAlone = false;

/**
 * For a short command, which has nothing else to do while git runs, and would spend a tenth of its time on Node's
 * streams. One that is still at work after a second may have a lease to renew, and then waits as any other does.
 */
export function waitForGitInPlace(): void {
  isAlone = true;
}

interface Ended {
  status: number | null;
  stdout: Buffer;
  stderr: Buffer;
}

function inPlace(argv: string[], options: SpawnOptions, input: Buffer): Ended {
  const { error, ...ended } = spawnSync("git", argv, { ...options, input, maxBuffer: Number.POSITIVE_INFINITY });
  // Git may fail before it has read its input.
  if (error && codeOf(error) !== "EPIPE") throw error;
  return ended;
}

function beside(argv: string[], options: SpawnOptions, input: Buffer, timeoutMs: number | undefined): Promise<Ended> {
  return new Promise((resolve, reject) => {
    const child = spawn("git", argv, { ...options, stdio: [input.length === 0 ? "ignore" : "pipe"] });
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout?.on("data", (chunk: Buffer) => stdout.push(chunk));
    child.stderr?.on("data", (chunk: Buffer) => stderr.push(chunk));
    const giveUp = (): void => {
      stderr.push(Buffer.from("It did not answer in time."));
      if (child.pid) process.kill(-child.pid, "SIGTERM");
    };
    const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
    child.on("exit", () => clearTimeout(timer)).on("error", () => clearTimeout(timer));
    child.stdin?.on("error", () => undefined).end(input);
    child.on("error", reject);
    child.on("close", (status) => resolve({ status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr) }));
  });
}

/** Runs git in one folder. */
export class Git {
  readonly folder: string;
  private readonly settings: readonly string[];
  private variables: Env | (() => Env);

  private constructor(folder: string, variables: Env | (() => Env), settings: readonly string[]) {
    this.folder = folder;
    this.variables = variables;
    this.settings = settings;
  }

  /** Worked out on first use, since most steps have a repository and never run git. */
  private get env(): Env {
    if (typeof this.variables === "function") this.variables = this.variables();
    return this.variables;
  }

  static in(folder: string, env: Env): Git {
    const quiet = { GIT_TERMINAL_PROMPT: "0", GIT_OPTIONAL_LOCKS: "0", GIT_NO_REPLACE_OBJECTS: "1", LC_ALL: "C" };
    return new Git(folder, () => ({ ...checkEnv(env), ...quiet }), SETTINGS);
  }

  /** A repository's objects and settings, with other files and an index of Pawl's own. */
  over(gitDir: string, files: string, index: string, settings: readonly string[] = []): Git {
    const env = { ...this.env, GIT_DIR: gitDir, GIT_WORK_TREE: files, GIT_INDEX_FILE: index };
    return new Git(files, env, [...SETTINGS, ...PRIVATE_INDEX_SETTINGS, ...settings]);
  }

  /** The same environment, in another repository. */
  at(folder: string): Git {
    const { GIT_DIR: _dir, GIT_WORK_TREE: _files, GIT_INDEX_FILE: _index, ...env } = this.env;
    return new Git(folder, env, SETTINGS);
  }

  async attempt(
    args: readonly string[],
    { stdin = "", env, encoding, timeoutMs }: GitOptions = {},
  ): Promise<GitOutput> {
    const argv = [...this.settings.flatMap((setting) => ["-c", setting]), ...args];
    // In a session of its own, Ctrl-C does not cut it off halfway through a write.
    const options = { cwd: this.folder, env: { ...this.env, ...env }, detached: true };
    const input = Buffer.from(stdin, encoding);
    try {
      const { status, stdout, stderr } =
        isAlone && timeoutMs === undefined && process.uptime() < 1
          ? inPlace(argv, options, input)
          : await beside(argv, options, input, timeoutMs);
      return { exitCode: status, stdout: stdout.toString(encoding), stderr: stderr.toString() };
    } catch (error) {
      const hint = "Install git 2.38 or newer, and check that the folder exists.";
      throw codeOf(error) === "ENOENT" ? refusal("no_git", `git cannot be run in ${this.folder}.`, hint) : error;
    }
  }

  /** Its output without the last newline. A failure is an error. */
  async run(args: readonly string[], options?: GitOptions): Promise<string> {
    const output = await this.attempt(args, options);
    if (output.exitCode !== 0)
      throw gitFailure(args, output, this.env.GIT_INDEX_FILE && dirname(this.env.GIT_INDEX_FILE));
    return output.stdout.replace(/\n$/, "");
  }

  /** For a question that git answers by its exit code. Nothing means no. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { exitCode, stdout } = await this.attempt(args);
    return exitCode === 0 ? stdout.trim() : undefined;
  }

  async hasCommit(commit: string): Promise<boolean> {
    return (await this.ask(["cat-file", "-e", `${commit}^{commit}`])) !== undefined;
  }

  /** For a command given `-z`. */
  async list(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.run(args, options)).split("\0").filter(Boolean);
  }
}

/** Runs two things at once. A failure waits for the other to end, so that no git is still at work when the caller tidies up. */
export async function both<A, B>(one: Promise<A>, other: Promise<B>): Promise<[A, B]> {
  await Promise.allSettled([one, other]);
  return [await one, await other];
}

/** One for lack of room is `disk_full`, which no caller takes for a fault of the work or of the project. */
export function gitFailure(
  args: readonly string[],
  { stderr }: GitOutput,
  ...folders: (string | undefined)[]
): PawlError {
  const message = `git ${args[0]} failed: ${clip(stderr.trim(), 1_000)}`;
  const error = refusal("git_failed", message, "Mend what git reports, then try again. pawl doctor may say more.");
  return asDiskFull(error, ...folders) ?? error;
}

export function isGitFailure(error: unknown): error is PawlError {
  return error instanceof PawlError && error.code === "git_failed";
}
