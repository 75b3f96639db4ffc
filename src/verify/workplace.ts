import { join } from "node:path";
import type { Goal } from "../kernel/goal.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { namesIn } from "../providers/files.ts";
import { lockFolder } from "../providers/folder-lock.ts";
import { digest } from "../store/rows.ts";
import { PreparedWorktree } from "./prepared-worktree.ts";
import type { Site } from "./site.ts";

/** Two worktrees that one process has to itself: one for the agent, and one that only checks run in. */
export interface Workplace {
  folder: string;
  work: PreparedWorktree;
  check: PreparedWorktree;
  release: () => void;
}

/** The suffix keeps apart goals of one name in stores that share a data folder. */
function folderOf(home: string, goal: Goal): string {
  return join(home, "worktrees", `${goal.id}-${digest(goal.project, goal.createdAt).slice(0, 6)}`);
}

export function workplacesOf({ home, goal }: Site): string[] {
  return namesIn(folderOf(home, goal)).map((name) => join(folderOf(home, goal), name));
}

/** Nothing when a living process has it. */
export function tryWorkplace(site: Site, folder: string): Workplace | undefined {
  const release = lockFolder(privateFolder(folder));
  if (!release) return undefined;
  const [work, check] = [new PreparedWorktree(site, folder, "work"), new PreparedWorktree(site, folder, "check")];
  return { folder, work, check, release };
}

/** Gives back the disk space of the worktrees that nobody is using. They are made again when they are needed. */
export function removeWorktrees(site: Site): void {
  for (const folder of workplacesOf(site)) {
    const workplace = tryWorkplace(site, folder);
    try {
      workplace?.work.remove();
      workplace?.check.remove();
    } finally {
      workplace?.release();
    }
  }
}

/** Uses the goal's first free workplace, so that setup's output is reused from turn to turn. */
export async function withWorkplace<T>(site: Site, use: (workplace: Workplace) => Promise<T>): Promise<T> {
  for (let number = 1; ; number++) {
    const workplace = tryWorkplace(site, join(folderOf(site.home, site.goal), String(number)));
    if (!workplace) continue;
    try {
      return await use(workplace);
    } finally {
      workplace.release();
    }
  }
}
