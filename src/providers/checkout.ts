import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder, readText } from "./files.ts";

/** A git working tree. */
export interface Checkout {
  root: string;
  gitDir: string;
  /** Where the objects and refs are. Linked worktrees share it. */
  commonDir: string;
}

/** A folder and those above it, nearest first. */
export function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

/** The checkout whose root is exactly this folder. It reads git's files, since starting git would cost every command. */
export function checkoutAt(root: string): Checkout | undefined {
  const dotGit = join(root, ".git");
  const pointer = isFolder(dotGit) ? dotGit : /^gitdir: (.+)/.exec(readText(dotGit) ?? "")?.[1];
  if (pointer === undefined || !existsSync(resolve(root, pointer, "HEAD"))) return undefined;
  const gitDir = realpathSync(resolve(root, pointer));
  return { root, gitDir, commonDir: resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? ".") };
}

export function checkoutAround(folder: string): Checkout | undefined {
  for (const root of foldersUp(folder)) {
    const checkout = checkoutAt(root);
    if (checkout) return checkout;
  }
  return undefined;
}

/** All linked worktrees of one repository are one project, named by the main one. */
export function projectRootOf({ root, gitDir, commonDir }: Checkout): string {
  return gitDir !== commonDir && basename(commonDir) === ".git" ? dirname(commonDir) : root;
}
