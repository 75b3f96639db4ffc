import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { isFolder, readText } from "../files.ts";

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
  if (!existsSync(dotGit)) return undefined;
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

/** A branch's commit where git's files show it plainly. Null means that there is no such branch, and nothing that git must be asked. */
export function plainTipOf({ commonDir }: Checkout, branch: string): string | null | undefined {
  if (existsSync(join(commonDir, "reftable"))) return undefined;
  const ref = `refs/heads/${branch}`;
  // Git packs a ref before it removes the ref's own file, so in this order no move is missed.
  const own = readText(join(commonDir, ref));
  if (own !== undefined) return /^[0-9a-f]{40,64}(?=\n$)/.exec(own)?.[0];
  const packed = readText(join(commonDir, "packed-refs")) ?? "";
  const end = packed.indexOf(` ${ref}\n`);
  return end < 0 ? null : packed.slice(packed.lastIndexOf("\n", end) + 1, end);
}

/** The ref of the branch that is checked out, where git's files show it plainly. Nothing means that git must be asked. */
export function plainHeadOf(checkout: Checkout): string | undefined {
  const [, ref, branch] = /^ref: (refs\/heads\/(.+))\n$/.exec(readText(join(checkout.gitDir, "HEAD")) ?? "") ?? [];
  return branch && plainTipOf(checkout, branch) ? ref : undefined;
}

export function plainHeadCommitOf(checkout: Checkout): string | null | undefined {
  const ref = plainHeadOf(checkout);
  return ref && plainTipOf(checkout, ref.slice("refs/heads/".length));
}

/** All linked worktrees of one repository are one project, named by the main one. */
export function projectRootOf({ root, gitDir, commonDir }: Checkout): string {
  return gitDir !== commonDir && basename(commonDir) === ".git" ? dirname(commonDir) : root;
}
