import { join } from "node:path";
import { KEPT_FOR_MS, mayEmpty } from "../../kernel/garbage.ts";
import type { Goal } from "../../kernel/goal.ts";
import { count, some } from "../../kernel/text.ts";
import { bytesAt, isFolder, namesIn } from "../../providers/files.ts";
import { orphans } from "../../providers/process/children.ts";
import { isAlive } from "../../providers/process/process-table.ts";
import { folderOf } from "../../verify/workplace.ts";
import { formatBytes } from "../../views/figures.ts";
import { type Diagnosis, ok, warning } from "./diagnosis.ts";
import { bytesOfWorkplace, seeWorkplaces } from "./workplaces.ts";

export function checkOrphans(home: string): Diagnosis[] {
  const pids = orphans(home).flatMap(({ child }) => (isAlive(child) ? [String(child.pid)] : []));
  const detail = `a runner that died left ${count(pids.length, "process", "processes")} running: ${some(pids)}`;
  return pids.length === 0 ? [] : [warning("processes", detail, "The next pawl run ends them.")];
}

export function checkWorktrees(home: string, goals: readonly Goal[]): Diagnosis[] {
  const sweep = { now: Date.now(), olderThanMs: KEPT_FOR_MS };
  const all = goals.flatMap((goal) =>
    seeWorkplaces(home, goal).map((workplace) => ({ ...workplace, goal, bytes: bytesOfWorkplace(workplace) })),
  );
  const size = (list: typeof all): string =>
    `${count(list.length, "pair")} (${formatBytes(list.reduce((sum, { bytes }) => sum + bytes, 0))})`;
  const found = [ok("worktrees", all.length === 0 ? "none" : size(all))];

  for (const { goal, pending } of all.filter(({ pending, isHeld }) => pending !== null && !isHeld)) {
    const hint = `Its edits are safe. To finish it: pawl run --goal ${goal.id}`;
    found.push(warning(`goal ${goal.id}`, `a runner that has ended left ${pending} open`, hint));
  }
  // That a goal has just finished is no reason to warn of its worktrees.
  const idle = all.filter((workplace) => mayEmpty({ status: "active" }, workplace, sweep));
  for (const [state, isBroken] of [["broken", true] as const, ["stale", false] as const]) {
    const list = idle.filter((workplace) => workplace.isBroken === isBroken);
    const detail = `${state}: ${size(list)}, of ${some([...new Set(list.map(({ goal }) => goal.id))])}`;
    if (list.length > 0) found.push(warning("worktrees", detail, "No work is lost by: pawl gc --all-projects"));
  }

  const [root, known] = [join(home, "worktrees"), new Set(goals.map((goal) => folderOf(home, goal)))];
  const strangers = namesIn(root).filter((name) => !known.has(join(root, name)) && isFolder(join(root, name)));
  if (strangers.length > 0) {
    const bytes = formatBytes(strangers.reduce((sum, name) => sum + bytesAt(join(root, name)), 0));
    const detail = `${some(strangers)} in ${root} (${bytes}): of no goal in this store`;
    found.push(warning("worktrees", detail, "Unless another store shares this data folder, remove them by hand."));
  }
  return found;
}
