import { existsSync } from "node:fs";
import { join } from "node:path";
import { entryAt, removeFolder } from "../files.ts";
import { both, type Git } from "./git.ts";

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

interface Staging {
  /** Lists the files that are not deleted by being missing. It is asked only if some are missing. */
  mayBeAbsent?: () => Promise<string[]>;
  /** Removes the `.git` of each new folder that has one, since git passes over such a folder's files. */
  flattens?: boolean;
}

/** Brings an index up to date with its files and returns the tree. New files that are ignored or excluded stay out. */
export async function stageAll(git: Git, excluded: readonly string[], staging: Staging): Promise<string> {
  const textOf = (bytes: string): string => Buffer.from(bytes, BYTES.encoding).toString();
  const update = async (flags: readonly string[], paths: readonly string[]): Promise<void> => {
    if (paths.length > 0)
      await git.run(["update-index", ...flags, "-z", "--stdin"], { ...BYTES, stdin: paths.join("\0") });
  };
  const newFiles = async (): Promise<string[]> => {
    const paths = await git.list(["ls-files", "-z", "--others", ...notWork(excluded)], BYTES);
    // A name that ends in a slash is a repository inside this one, which a commit cannot carry.
    const nested = staging.flattens ? paths.filter((path) => path.endsWith("/")) : [];
    const dotGits = nested.map((path) => join(git.folder, textOf(path), ".git")).filter(existsSync);
    for (const dotGit of dotGits) removeFolder(dotGit);
    return dotGits.length > 0 ? newFiles() : paths.filter((path) => !path.endsWith("/"));
  };

  const tracked = git.list(["diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"], BYTES);
  const [changes, added] = await both(tracked, newFiles());
  // A file that has become a folder with a repository in it looks to git like a submodule.
  const isGone = (path: string, at: number): boolean =>
    changes[at - 1] === "D" ||
    (changes[at - 1] === "T" && entryAt(join(git.folder, textOf(path)))?.isDirectory() === true);
  const gone = changes.filter((path, at) => at % 2 === 1 && isGone(path, at));
  const mayBeAbsent = new Set(gone.length > 0 ? await staging.mayBeAbsent?.() : []);
  const isLeftOut = (path: string): boolean => mayBeAbsent.has(path) && !entryAt(join(git.folder, path));
  const deleted = gone.filter((path) => !isLeftOut(textOf(path)));
  const edited = changes.filter((path, at) => at % 2 === 1 && !isGone(path, at));
  // Deletions go first and by force, since git refuses to look at a file whose folder has become a link.
  await update(["--force-remove"], deleted);
  // What has taken a deleted file's place may show only now.
  await update(["--add", "--remove", "--replace"], [...(deleted.length > 0 ? await newFiles() : added), ...edited]);
  return git.run(["write-tree"]);
}
