import { join } from "node:path";
import { entryAt } from "./files.ts";
import type { Git } from "./git.ts";

const BYTES = { encoding: "latin1" } as const;

/** What tools leave behind. It is nobody's work, even in a project that forgot to ignore it. */
const LITTER = ["/.pawl/", "/node_modules/", "/.venv/", "__pycache__/", ".pytest_cache/", ".DS_Store"];

/** Arguments that make `ls-files` or `clean` pass over exactly these paths. */
export function excluding(paths: readonly string[]): string[] {
  return paths.map((path) => `--exclude=/${path.replace(/[\\*?[\] ]/g, "\\$&")}`);
}

function notWork(excluded: readonly string[]): string[] {
  return ["--exclude-standard", ...LITTER.map((pattern) => `--exclude=${pattern}`), ...excluding(excluded)];
}

/** New folders with a `.git` of their own. Git passes over their files. */
export async function nestedRepositories(git: Git, excluded: readonly string[]): Promise<string[]> {
  return (await git.list(["ls-files", "-z", "--others", ...notWork(excluded)])).filter((path) => path.endsWith("/"));
}

/** Brings an index up to date with its files and returns the tree. New files that are ignored or excluded stay out. */
export async function stageAll(git: Git, excluded: readonly string[], mayBeAbsent?: Set<string>): Promise<string> {
  const isLeftOut = (bytes: string): boolean => {
    const path = Buffer.from(bytes, BYTES.encoding).toString();
    return mayBeAbsent?.has(path) === true && !entryAt(join(git.folder, path));
  };
  const update = async (flags: readonly string[], listed: readonly string[]): Promise<void> => {
    const paths = listed.filter((path) => !isLeftOut(path));
    if (paths.length > 0)
      await git.run(["update-index", ...flags, "-z", "--stdin"], { ...BYTES, stdin: paths.join("\0") });
  };
  // Deletions go first and by force, since git refuses to look at a file whose folder has become a link.
  const deleted = ["diff-files", "-z", "--name-only", "--diff-filter=D", "--ignore-submodules=dirty"];
  await update(["--force-remove"], await git.list(deleted, BYTES));
  const paths = await git.list(["ls-files", "-z", "--modified", "--others", ...notWork(excluded)], BYTES);
  // A name that ends in a slash is a repository inside this one, which a commit cannot carry.
  await update(
    ["--add", "--remove", "--replace"],
    paths.filter((path) => !path.endsWith("/")),
  );
  return git.run(["write-tree"]);
}
