import { execFileSync, spawn } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";

export const REPO = resolve(import.meta.dirname, "../..");
export const BIN = join(REPO, "dist/pawl.cjs");

/** A project whose check, `sh check.sh`, fails until answer.txt says 42. It takes milliseconds. */
export const WRONG_ANSWER = {
  "answer.txt": "41\n",
  "check.sh": 'echo "the answer is $(cat answer.txt)"\ntest "$(cat answer.txt)" = 42\n',
};
export const CHECK = "sh check.sh";

/** Shell for an agent that mends WRONG_ANSWER. */
export const MEND = "echo 42 > answer.txt";

/** Shell that gives a host result. */
export const say = (result) => `printf '%s' '${JSON.stringify(result).replaceAll("'", "'\\''")}' > "$PAWL_RESULT"`;

export const kindsOf = ({ turns }) => turns.map((turn) => turn.result_kind);

export async function eventually(what, condition) {
  for (let tries = 0; tries < 1200; tries++) {
    const value = await condition();
    if (value) return value;
    await sleep(50);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

let systemPath: string | undefined;

/** The system's programs without any agent CLI, so that Pawl can never find this machine's own. */
function programs() {
  if (systemPath) return systemPath;
  const folders = [...new Set([dirname(process.execPath), "/usr/bin", "/bin"])];
  const isAgent = (name) => ["claude", "codex", "opencode", "gemini", "cursor-agent"].includes(name);
  systemPath = folders
    .map((folder) => {
      const names = fs.readdirSync(folder);
      if (!names.some(isAgent)) return folder;
      const links = fs.mkdtempSync(join(tmpdir(), "pawl-test-path-"));
      for (const name of names.filter((name) => !isAgent(name))) fs.symlinkSync(join(folder, name), join(links, name));
      return links;
    })
    .join(":");
  return systemPath;
}

function put(path, content, mode = 0o644) {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, content, { mode });
  return path;
}

/** A project, a home and a store of one test's own, with an environment that has nothing of this machine's. */
export class Sandbox {
  root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pawl-test-")));
  bin = BIN;
  project: string;
  env: Record<string, string>;
  #running = new Set<ReturnType<typeof spawn>>();
  #agents = 0;
  #minutesAhead = 0;

  constructor(files: Record<string, string> = WRONG_ANSWER, { git = true, name = "project", env = {} } = {}) {
    this.project = join(this.root, name);
    this.env = {
      PATH: `${join(this.root, "bin")}:${programs()}`,
      HOME: join(this.root, "home"),
      PAWL_HOME: join(this.root, "data"),
      XDG_CACHE_HOME: join(REPO, "node_modules/.cache"),
      LANG: "C.UTF-8",
      ...env,
    };
    put(join(this.env.HOME, ".gitconfig"), "[user]\nname = Owner\nemail = owner@example.invalid\n");
    put(join(this.env.HOME, ".npmrc"), "update-notifier=false\noffline=true\naudit=false\nfund=false\n");
    this.program("pawl", `exec node "${BIN}" "$@"`);
    fs.mkdirSync(this.project);
    for (const [path, content] of Object.entries(files)) this.write(path, content);
    if (git) {
      this.git("init", "-q", "-b", "main");
      this.commit("start");
    }
    onTestFinished(() => {
      for (const child of this.#running) child.kill("SIGKILL");
      fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
    });
  }

  write(path, content, mode?) {
    return put(resolve(this.project, path), content, mode);
  }

  /** Undefined for a file that does not exist. A path that starts with `../` is outside the project. */
  read(path) {
    const file = resolve(this.project, path);
    return fs.existsSync(file) ? fs.readFileSync(file, "utf8") : undefined;
  }

  /** Puts a shell script on the sandbox's PATH. */
  program(name, script) {
    return put(join(this.root, "bin", name), `#!/bin/sh\n${script}\n`, 0o755);
  }

  git(...args) {
    return execFileSync("git", args, { cwd: this.project, env: this.env, encoding: "utf8", stdio: "pipe" }).trimEnd();
  }

  commit(message) {
    this.git("add", "-A");
    this.git("commit", "-q", "--allow-empty", "-m", message);
  }

  /** A file on a goal's branch, without its last newline, or undefined. */
  onBranch(goal, path) {
    try {
      return this.git("show", `pawl/${goal}:${path}`);
    } catch {
      return undefined;
    }
  }

  /** Starts Pawl with exactly these arguments. `ended` gives `code`, `stdout` and `stderr`. */
  start(args, { cwd = this.project, env = {} } = {}) {
    const child = spawn(process.execPath, [this.bin, ...args], { cwd, env: { ...this.env, ...env } });
    const output = { stdout: "", stderr: "" };
    this.#running.add(child);
    child.stdin.end();
    for (const stream of ["stdout", "stderr"]) {
      child[stream].setEncoding("utf8").on("data", (text) => {
        output[stream] += text;
      });
    }
    const ended = new Promise<{ code: number | null; stdout: string; stderr: string }>((done) =>
      child.on("close", (code) => {
        this.#running.delete(child);
        done({ code, ...output });
      }),
    );
    return { child, output, ended };
  }

  /** Runs a command for its text. */
  text(...args) {
    return this.start(args).ended;
  }

  /** Runs a command with `--json`, expects its exit code, and returns its answer. */
  async exits(expected, ...args) {
    const { code, stdout, stderr } = await this.text("--json", ...args);
    expect(code, `pawl ${args.join(" ")}\n${stdout}\n${stderr}`.slice(0, 4000)).toBe(expected);
    return JSON.parse(stdout);
  }

  ok(...args) {
    return this.exits(0, ...args);
  }

  /**
   * Makes a shell host of a script, which is told its call's number in $N and the sandbox in $ROOT.
   * `calls()` gives what each call was handed.
   */
  agent(script) {
    const folder = join(this.root, `agent-${++this.#agents}`);
    const file = put(
      join(folder, "agent.sh"),
      `ROOT='${this.root}'; N=$(($(ls '${folder}' | grep -c json) + 1))
cat > '${folder}'/$N.md; cp "$PAWL_BRIEF" '${folder}'/next; mv '${folder}'/next '${folder}'/$N.json
${script}\n`,
    );
    const calls = () =>
      Array.from({ length: fs.readdirSync(folder).filter((name) => name.endsWith(".json")).length }, (_, i) => ({
        prompt: fs.readFileSync(join(folder, `${i + 1}.md`), "utf8"),
        brief: JSON.parse(fs.readFileSync(join(folder, `${i + 1}.json`), "utf8")),
      }));
    return { flags: ["--host-command", `sh '${file}'`], calls };
  }

  /** Puts the clock of every later command forward. SQLite only: PostgreSQL keeps its own time. */
  skipMinutes(minutes) {
    this.#minutesAhead += minutes;
    const clock = `const now = Date.now; Date.now = () => now() + ${this.#minutesAhead * 60_000};`;
    this.env.NODE_OPTIONS = `--require ${put(join(this.root, "clock.cjs"), clock)}`;
  }
}
