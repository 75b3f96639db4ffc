import { cpSync, existsSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Goal } from "../kernel/goal.ts";
import { isWithin } from "../kernel/paths.ts";
import { entryAt, namesIn } from "../providers/files.ts";
import { foldersUp } from "../providers/git/checkout.ts";
import type { Site } from "./site.ts";

/**
 * The paths to copy, narrowed to what git tracks neither in the owner's checkout nor in `tree`.
 * A copy that stood in for a tracked file would be checked in place of the work, or be taken for it.
 */
export async function ownersFiles({ goal, repo }: Site, tree?: string): Promise<string[]> {
  const { copy } = goal.contract;
  if (copy.length === 0) return [];
  const listing = ["--literal-pathspecs", "ls-files", "-z", ...(tree ? [`--with-tree=${tree}`] : []), "--", ...copy];
  const tracked = await repo.git.list(listing);
  const untrackedIn = (path: string): string[] =>
    tracked.some((file) => isWithin(file, path))
      ? namesIn(join(goal.project, path)).flatMap((name) => untrackedIn(`${path}/${name}`))
      : [path];
  return copy.flatMap(untrackedIn);
}

export function copyInto(worktree: string, project: string, paths: readonly string[]): void {
  for (const path of paths.filter((path) => existsSync(join(project, path)))) {
    const target = join(worktree, path);
    // A link that a turn left here, or in place of a folder above, must not carry the copy somewhere else.
    const above = foldersUp(dirname(target)).filter((folder) => folder.startsWith(`${worktree}/`));
    if (above.some((folder) => entryAt(folder)?.isDirectory() === false)) continue;
    rmSync(target, { recursive: true, force: true });
    cpSync(join(project, path), target, { recursive: true, dereference: true });
  }
}

/** Changes when the owner edits a file that is copied, or adds one to a folder that is. */
export function ownersFilesStamp({ project, contract }: Goal): unknown[] {
  return contract.copy.map((path) => [path, existsSync(join(project, path)) && statSync(join(project, path)).mtimeMs]);
}
