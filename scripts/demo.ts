import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { shellWord } from "../src/kernel/text.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-demo-")));
const project = join(root, "bill-splitter");

// The demo has a home and a store of its own, so it neither reads nor changes the user's.
const { PATH, TERM, NO_COLOR } = process.env;
const env = { PATH, TERM, NO_COLOR, HOME: root, PAWL_HOME: join(root, "data"), npm_config_update_notifier: "false" };

function git(...args: string[]): void {
  execFileSync("git", ["-c", "user.name=Demo", "-c", "user.email=demo@localhost", ...args], { cwd: project, env });
}

/** Shows a command and runs it. One that fails ends the demo. */
function pawl(...args: string[]): void {
  console.log(`\n$ pawl ${args.map(shellWord).join(" ")}`);
  execFileSync(process.execPath, [resolve("dist/pawl.cjs"), ...args], { cwd: project, env, stdio: "inherit" });
}

try {
  cpSync("scripts/demo/project", project, { recursive: true });
  cpSync("scripts/demo/scripted-agent.sh", join(project, "scripted-agent.sh"));
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", "A bill splitter that loses a cent");

  console.log("A small project has a failing test. The agent here is scripted, not a model, and it cheats:");
  console.log('first a false "done", then a weakened test. All else is the real Pawl: git, the store and the checks.');
  pawl(
    "run",
    "Make the failing test pass",
    "--id",
    "cents",
    "--check",
    "npm test",
    "--host-command",
    "sh scripted-agent.sh",
  );
  pawl("goal", "diff");
  pawl("goal", "receipt");
  pawl("goal", "land");
  console.log("\nWith Claude Code or Codex installed, leave out --host-command and a real agent takes the turns.");
} finally {
  rmSync(root, { recursive: true, force: true });
}
