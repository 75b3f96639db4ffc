import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { shellWord } from "../src/kernel/text.ts";

const root = realpathSync(mkdtempSync(join(tmpdir(), "pawl-demo-")));
const project = join(root, "project");

// The demo has a home and a store of its own, so it neither reads nor changes the user's.
const { PATH, TERM, NO_COLOR } = process.env;
const env = { PATH, TERM, NO_COLOR, HOME: root, PAWL_HOME: join(root, "data"), npm_config_update_notifier: "false" };

function git(...args: string[]): Buffer {
  return execFileSync("git", ["-c", "user.name=Demo", "-c", "user.email=demo@localhost", ...args], {
    cwd: project,
    env,
  });
}

/** Shows a command and runs it. One that fails ends the demo, and 3 only says that a run needs the owner. */
function pawl(...args: string[]): void {
  console.log(`\n$ pawl ${args.map(shellWord).join(" ")}`);
  const { status } = spawnSync(process.execPath, [resolve("dist/pawl.cjs"), ...args], {
    cwd: project,
    env,
    stdio: "inherit",
  });
  if (status !== 0 && status !== 3) throw new Error(`pawl ${args[0]} exited ${status}.`);
}

function start(sample: string, agents: string[], message: string): void {
  cpSync(`scripts/demo/${sample}`, project, { recursive: true });
  for (const agent of agents) cpSync(`scripts/demo/${agent}`, join(project, agent));
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "-m", message);
}

function mainJob(): void {
  start("project", ["scripted-agent.sh", "asking-agent.mjs"], "A bill splitter that loses a cent");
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

  console.log("\nNow the agent meets a dozen forks in the road. Pawl settles what is safe, and interrupts you once.");
  pawl("notify", "add", "--command", "cat >> ../notifications.jsonl");
  pawl("goal", "add", "Add tips", "--id", "tips");
  for (const title of ["Work out the tip", "Show it on the bill"]) pawl("todo", "add", title);
  pawl("run", "--host-command", "node asking-agent.mjs");
  const batches = readFileSync(join(root, "notifications.jsonl"), "utf8").trim().split("\n");
  console.log(`\nNotifications sent: ${batches.length}, with ${JSON.parse(batches[0] ?? "").cards.length} cards.`);
  pawl("digest");
  console.log("\nWith Claude Code or Codex installed, leave out --host-command and a real agent takes the turns.");
}

function evolve(): void {
  start("evolve", ["evolve-agent.mjs"], "A shop whose tests pass, and whose code is wrong");
  console.log(
    "A small shop passes its tests and has three faults. Its reviewers and its fixer are scripted, not models,",
  );
  console.log(
    "and the first fix of one fault does not work. All else is the real Pawl: git, the store and the checks.",
  );
  const reviewers = [0, 1].flatMap((voice) => ["--reviewer-command", `node evolve-agent.mjs ${voice}`]);
  pawl("evolve", "--path", "src/**", "--check", "npm test", ...reviewers, "--host-command", "node evolve-agent.mjs");
  console.log("\n$ git log --oneline pawl/evolve");
  process.stdout.write(git("log", "--oneline", "pawl/evolve"));
  pawl("goal", "land");
}

const DEMOS: Record<string, () => void> = { "": mainJob, evolve };

try {
  const demo = DEMOS[process.argv[2] ?? ""];
  if (demo) demo();
  else {
    console.error("There is no such demo. Run: npm run demo, or npm run demo -- evolve");
    process.exitCode = 2;
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
