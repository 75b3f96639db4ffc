import { join } from "node:path";
import type { WorkplaceFacts } from "../../kernel/garbage.ts";
import type { Goal } from "../../kernel/goal.ts";
import { bytesAt, entryAt, isFolder, readJson, readText } from "../../providers/files.ts";
import { lockState, namesBesideLock } from "../../providers/folder-lock.ts";
import { checkoutAt } from "../../providers/git/checkout.ts";
import { pendingFileOf, workplacesOf } from "../../verify/workplace.ts";

export interface SeenWorkplace extends WorkplaceFacts {
  folder: string;
}

/** It has lost its index, its `.git`, or the repository whose objects it borrows. */
function isBroken(worktree: string): boolean {
  if (!entryAt(worktree)) return false;
  const borrowed = readText(join(worktree, ".git/objects/info/alternates"))?.trim();
  return !entryAt(`${worktree}.index`) || !checkoutAt(worktree) || !isFolder(borrowed ?? "");
}

/** A goal's workplaces that are not empty, seen without taking them. */
export function seeWorkplaces(home: string, goal: Goal): SeenWorkplace[] {
  const filled = workplacesOf({ home, goal }).filter((folder) => namesBesideLock(folder).length > 0);
  return filled.map((folder) => {
    const { isHeld, at } = lockState(folder);
    const record = pendingFileOf(folder);
    const pending = entryAt(record) ? (readJson<{ turn?: string }>(record)?.turn ?? "a turn") : null;
    const broken = !isHeld && ["work", "check"].some((use) => isBroken(join(folder, use)));
    return { folder, usedAt: at, isHeld, pending, isBroken: broken };
  });
}

export function bytesOfWorkplace({ folder }: SeenWorkplace): number {
  return namesBesideLock(folder).reduce((sum, name) => sum + bytesAt(join(folder, name)), 0);
}
