import { realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { SIZE } from "../../kernel/limits.ts";
import { entryAt } from "../../providers/files.ts";
import type { HostJob } from "../host.ts";

export type Places = Pick<HostJob, "worktree" | "folder">;

/** Where a path leads through its links, though its end may not exist yet. Undefined for a link that leads nowhere. */
function followed(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = entryAt(path) ? undefined : followed(dirname(path));
    return parent && join(parent, basename(path));
  }
}

/** The path's steps down from `root`, if it is there both for a program that tidies `..` away and for one that does not. */
function stepsFrom(root: string, path: string, cwd: string): string[] | undefined {
  if (path.length > 4 * SIZE.path || path.includes("\0") || path.startsWith("~")) return undefined;
  const steps = [resolve(cwd, path), isAbsolute(path) ? path : `${cwd}/${path}`].flatMap((reading) => {
    const real = followed(reading);
    return real === undefined ? ".." : relative(followed(root) ?? root, real).split("/");
  });
  return steps.includes("..") ? undefined : steps;
}

export function mayRead({ worktree, folder }: Places, path: string, cwd: string = worktree): boolean {
  return [worktree, folder].some((root) => stepsFrom(root, path, cwd));
}

/** Git's own files are left out, because they can name programs that `git diff` would run. */
export function mayChange({ worktree }: Places, path: string, cwd: string = worktree): boolean {
  return stepsFrom(worktree, path, cwd)?.every((step) => step.toLowerCase() !== ".git") ?? false;
}
