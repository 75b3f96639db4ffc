import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { shellWord } from "../../src/kernel/text.ts";

export const PAWL = resolve("dist/pawl.cjs");
export const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-demo-")));

// The demo has a home and a store of its own, so it neither reads nor changes the user's.
const { PATH, TERM, NO_COLOR } = process.env;
export const env = {
  PATH,
  TERM,
  NO_COLOR,
  HOME: root,
  PAWL_HOME: join(root, "data"),
  npm_config_update_notifier: "false",
};

interface Project {
  cwd: string;
  git(...args: string[]): Buffer;
  /** Shows a command and runs it. One that fails ends the demo, and 3 only says that a run needs the owner. */
  pawl(...args: string[]): void;
}

export function start(name: string, sample: string, agents: string[], message: string): Project {
  const cwd = join(root, name);

  function git(...args: string[]): Buffer {
    return execFileSync("git", ["-c", "user.name=Demo", "-c", "user.email=demo@localhost", ...args], { cwd, env });
  }

  function pawl(...args: string[]): void {
    console.log(`\n$ pawl ${args.map(shellWord).join(" ")}`);
    const { status } = spawnSync(process.execPath, [PAWL, ...args], { cwd, env, stdio: "inherit" });
    if (status !== 0 && status !== 3) throw new Error(`pawl ${args[0]} exited ${status}.`);
  }

  cpSync(`scripts/demo/${sample}`, cwd, { recursive: true });
  for (const agent of agents) cpSync(`scripts/demo/${agent}`, join(cwd, agent));
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", message);
  return { cwd, git, pawl };
}
