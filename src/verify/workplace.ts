import { join } from "node:path";
import type { Goal } from "../kernel/goal.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { entryAt, isFolder, namesIn, removeFolder } from "../providers/files.ts";
import { lockFolder, namesBesideLock } from "../providers/folder-lock.ts";
import { keepReserve } from "../providers/full-disk.ts";
import { PreparedWorktree } from "./prepared-worktree.ts";
import { markOf } from "./refs.ts";
import type { Site } from "./site.ts";

/** Two worktrees that one process has to itself: one for the agent, and one that only checks run in. */
export interface Workplace {
  folder: string;
  work: PreparedWorktree;
  check: PreparedWorktree;
  release: () => void;
}

export function folderOf(home: string, goal: Goal): string {
  return join(home, "worktrees", `${goal.id}-${markOf(goal)}`);
}

export function workplacesOf({ home, goal }: Pick<Site, "home" | "goal">): string[] {
  return namesIn(folderOf(home, goal))
    .map((name) => join(folderOf(home, goal), name))
    .filter(isFolder);
}

/** Nothing when a living process has it. */
export function tryWorkplace(site: Site, folder: string): Workplace | undefined {
  const release = lockFolder(privateFolder(folder));
  if (!release) return undefined;
  const [work, check] = [new PreparedWorktree(site, folder, "work"), new PreparedWorktree(site, folder, "check")];
  return { folder, work, check, release };
}

/** The record of the turn that is under way in a workplace. */
export function pendingFileOf(workplace: string): string {
  return join(workplace, "turn.json");
}

/** Gives back a workplace's disk space. False, with nothing removed, when a process has it or a turn is pending in it. */
export function emptyWorkplace(folder: string): boolean {
  const release = lockFolder(folder);
  try {
    if (!release || entryAt(pendingFileOf(folder))) return false;
    const paths = namesBesideLock(folder).map((name) => join(folder, name));
    // The records go first, so that a worktree which is half removed is never taken for a prepared one.
    for (const path of [...paths.filter((path) => !isFolder(path)), ...paths]) removeFolder(path);
    return true;
  } finally {
    release?.();
  }
}

/** They are made again when they are needed. */
export function removeWorktrees(site: Site): void {
  for (const folder of workplacesOf(site)) emptyWorkplace(folder);
}

/** The goal's first free one, so that setup's output is reused from turn to turn. */
function takeWorkplace(site: Site): Workplace {
  for (let number = 1; ; number++) {
    const workplace = tryWorkplace(site, join(folderOf(site.home, site.goal), String(number)));
    if (workplace) return workplace;
  }
}

/** Takes a workplace when `use` first asks for it, which a turn by hand with no check never does. */
export async function withWorkplaceOnUse<T>(site: Site, use: (take: () => Workplace) => Promise<T>): Promise<T> {
  keepReserve(site.home);
  let taken: Workplace | undefined;
  try {
    return await use(() => (taken ??= takeWorkplace(site)));
  } finally {
    taken?.release();
  }
}

export function withWorkplace<T>(site: Site, use: (workplace: Workplace) => Promise<T>): Promise<T> {
  return withWorkplaceOnUse(site, (take) => use(take()));
}
