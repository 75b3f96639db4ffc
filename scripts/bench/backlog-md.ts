import { execFileSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { addLongGoal, todoAt } from "./long-goal.ts";
import { type Figure, inRounds, median, pawlCommand, type Rig, ratio, withRig } from "./rig.ts";

const VERSION = "1.52.0";
const TODOS = 1_000;
const [WARM_UP_ROUNDS, ROUNDS] = [2, 41];
const FASTER = { must: 10, aim: 18 };
const FILES = { "README.md": "# A long backlog\n", "src/api.js": "export const calls = [];\n" };

/** Its own binary, without the Node script that its package starts that through. */
function install({ root }: Rig): string {
  const folder = join(root, "peer");
  const quiet = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline", "--loglevel=error"];
  execFileSync("npm", ["install", "--prefix", folder, ...quiet, `backlog.md@${VERSION}`], {
    stdio: ["ignore", "ignore", 2],
  });
  return join(folder, "node_modules", `backlog.md-${process.platform}-${process.arch}`, "backlog");
}

function taskFile(n: number): string {
  const { title, priority, waits } = todoAt(n - 1);
  return `---
id: TASK-${n}
title: ${title}
status: To Do
assignee: []
created_date: '2026-01-01 09:00'
labels: []
dependencies: [${waits ? `TASK-${n - 1}` : ""}]
priority: ${["high", "medium", "low"][priority]}
ordinal: ${n * 1_000}
---
`;
}

/** With the settings that make it quickest: it looks at no other branch or remote, and commits nothing. */
function fill(rig: Rig, backlog: string): void {
  rig.commit(FILES);
  const settings = ["--check-branches", "false", "--include-remote", "false", "--integration-mode", "none"];
  rig.time([backlog, "init", "bench", "--defaults", ...settings]);
  for (let n = 1; n <= TODOS; n++)
    writeFileSync(join(rig.project, "backlog", "tasks", `task-${n} - Move-module.md`), taskFile(n));
  rig.shell("git add -A && git commit -qm tasks");
}

interface Tool {
  pick: string[];
  id: RegExp;
  claim: (id: string) => string[];
  complete: (id: string) => string[];
}

/** Each call takes one more todo through the three steps. Its work, an edit to one file, is not timed. */
function rounds(rig: Rig, { pick, id, claim, complete }: Tool): () => number {
  const taken = new Set<string>();
  return () => {
    const picked = rig.time(pick);
    const [todo] = id.exec(picked.said) ?? [];
    if (!todo || taken.has(todo)) throw new Error(`No new todo was picked: ${picked.said}`);
    taken.add(todo);
    const claimed = rig.time(claim(todo));
    appendFileSync(join(rig.project, "src/api.js"), `calls.push(${taken.size});\n`);
    return picked.ms + claimed.ms + rig.time(complete(todo)).ms;
  };
}

/** Both have the same todos in a git project. Pawl's goal has no check, since Backlog.md runs none. */
export function backlogMd(ours: Rig): Promise<Figure[]> {
  return withRig(async (theirs) => {
    const backlog = install(theirs);
    fill(theirs, backlog);
    ours.commit(FILES);
    await addLongGoal(ours, TODOS, 0);
    const pawl = rounds(ours, {
      pick: pawlCommand("quota", "should-run", "--agent", "me"),
      id: /todo_\w+/,
      claim: (id) => pawlCommand("todo", "claim", id, "--agent", "me"),
      complete: (id) => pawlCommand("todo", "complete", id, "--agent", "me", "--evidence", "Moved"),
    });
    const peer = rounds(theirs, {
      pick: [backlog, "task", "list", "--ready", "--status", "To Do", "--sort", "priority", "--limit", "1", "--plain"],
      id: /TASK-\d+/,
      claim: (id) => [backlog, "task", "edit", id, "--status", "In Progress", "--assignee", "me"],
      complete: (id) => [backlog, "task", "edit", id, "--status", "Done"],
    });
    const [own = [], other = []] = inRounds([pawl, peer], WARM_UP_ROUNDS, ROUNDS);
    // The run takes minutes, in which a machine's speed drifts, so each time is set against the other of its own round.
    const lead = median(own.map((ms, round) => (other[round] ?? Number.NaN) / ms));
    const from = `${median(own).toFixed(0)} ms against ${median(other).toFixed(0)}`;
    return [ratio(`Pick, claim and complete, faster than Backlog.md ${VERSION}`, from, lead, FASTER)];
  });
}
