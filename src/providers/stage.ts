import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Git } from "./git.ts";

/** What tools leave behind. It is nobody's work, even in a project that forgot to ignore it. */
const LITTER = ["/.pawl/", "/node_modules/", "/.venv/", "__pycache__/", ".pytest_cache/", ".DS_Store"];

/** Arguments that make `ls-files` or `clean` pass over exactly these paths. */
export function excluding(paths: readonly string[]): string[] {
  return paths.map((path) => `--exclude=/${path.replace(/[\\*?[\] ]/g, "\\$&")}`);
}

/** Brings an index up to date with its files and returns the tree. New files that are ignored or excluded stay out. */
export async function stageAll(git: Git, excluded: readonly string[], mayBeAbsent?: Set<string>): Promise<string> {
  const exclusions = ["--exclude-standard", ...LITTER.map((pattern) => `--exclude=${pattern}`), ...excluding(excluded)];
  const [changed, added] = await Promise.all([
    git.list(["ls-files", "-z", "--modified"]),
    git.list(["ls-files", "-z", "--others", ...exclusions]),
  ]);
  const isLeftOut = (path: string): boolean =>
    mayBeAbsent?.has(path) === true && !lstatSync(join(git.folder, path), { throwIfNoEntry: false });
  // A name that ends in a slash is a repository inside this one, which a commit cannot carry.
  const paths = [...changed.filter((path) => !isLeftOut(path)), ...added.filter((path) => !path.endsWith("/"))];
  if (paths.length > 0) {
    await git.run(["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], { stdin: paths.join("\0") });
  }
  return git.run(["write-tree"]);
}
