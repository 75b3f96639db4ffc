import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Crew } from "./crew.ts";
import { env, PAWL, root, start } from "./stage.ts";

export const LINKS = join(root, "shortlink");
const AGENT = "node links-agent.mjs";
const HOSTS = ["--host-command", AGENT, "--reviewer-command", AGENT];
const RUNNER_START_MS = 30_000;

export async function cents(crew: Crew): Promise<void> {
  const { cwd } = start("bill-splitter", "project", ["scripted-agent.sh"], "A bill splitter that loses a cent");
  const host = ["--host-command", "sh scripted-agent.sh --usage"];
  await crew.pawl(cwd, "run", "Split a bill without losing a cent", "--id", "cents", "--check", "node --test", ...host);
}

export async function evolve(crew: Crew): Promise<void> {
  const { cwd } = start("shop", "evolve", ["evolve-agent.mjs"], "A shop whose tests pass, and whose code is wrong");
  const reviewers = [0, 1].flatMap((voice) => ["--reviewer-command", `node evolve-agent.mjs ${voice}`]);
  const host = ["--host-command", "node evolve-agent.mjs"];
  await crew.pawl(cwd, "evolve", "--path", "src/**", "--check", "node --test", ...reviewers, ...host);
}

/** Leaves the goal partly done, with a runner that is in the middle of a turn. */
export async function expiry(crew: Crew): Promise<void> {
  const { git } = start("shortlink", "links", ["links-agent.mjs"], "A link shortener whose links last for ever");
  const pawl = (...args: string[]): Promise<string> => crew.pawl(LINKS, ...args);

  /** The agent has a checkout of its own, so that the project's stays clean and the goal can land there. */
  async function byHand(agent: string, evidence: string): Promise<void> {
    const cwd = join(root, agent);
    git("worktree", "add", "-q", "--detach", cwd);
    const act = (...args: string[]): Promise<string> => crew.pawl(cwd, ...args, "--agent", agent, "--goal", "expiry");
    const { todo } = JSON.parse(await act("todo", "claim", "--json"));
    await crew.node(cwd, "links-agent.mjs", todo.title);
    await act("todo", "complete", todo.id, "--evidence", evidence);
    await act("quota", "spend-slot");
  }

  await pawl("goal", "add", "--file", "expiry.yaml");
  await pawl("note", "add", "Short codes are public, so never reuse one", "--pin");
  await byHand("planner", "The design is in docs/expiry.md.");
  await byHand("builder", "Hours and days are parsed to seconds.");
  await pawl("goal", "edit", "--guard", "Never change where a live link leads");
  await pawl("steer", "Use no date library; seconds are enough");
  await pawl("monitor", "add", "New commits on main", "--command", "git rev-parse main", "--every", "1m");
  await pawl("run", "--turns", "5", ...HOSTS);
  await pawl("goal", "edit", ...["src/**", "test/**", "docs/**", "README.md"].flatMap((glob) => ["--scope", glob]));

  // A second turn at a time lets an answer release work while the long turn runs.
  crew.spawn([PAWL, "run", "--watch", "--parallel", "2", ...HOSTS], { cwd: LINKS, env, stdio: "ignore" });
  const deadline = Date.now() + RUNNER_START_MS;
  while (JSON.parse(await pawl("todo", "list", "--status", "claimed", "--json")).total === 0) {
    if (Date.now() > deadline) throw new Error("The runner started no turn.");
    await sleep(200);
  }
}
