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

export interface Staging {
  /** New files at these paths stay out, as ignored ones do. */
  excluded: readonly string[];
  /** Lists the files that are not deleted by being missing. It is asked only if some are missing. */
  mayBeAbsent?: () => Promise<string[]>;
  /** Removes the `.git` of each new folder that has one, since git passes over such a folder's files. */
  flattens?: boolean;
}

/** How the files differ from an index. The names are bytes. */
export interface Unstaged {
  edited: string[];
  deleted: string[];
  added: string[];
  /** Some files are missing and not deleted, so the index alone says what they hold. */
  leavesOut?: boolean;
}

function textOf(bytes: string): string {
  return Buffer.from(bytes, BYTES.encoding).toString();
}

/** A name that ends in a slash is a repository inside this one, which a commit cannot carry. */
function isNested(path: string): boolean {
  return path.endsWith("/");
}

async function newFiles(git: Git, staging: Staging): Promise<string[]> {
  const paths = await git.list(["ls-files", "-z", "--others", ...notWork(staging.excluded)], BYTES);
  const nested = staging.flattens ? paths.filter(isNested) : [];
  const dotGits = nested.map((path) => join(git.folder, textOf(path), ".git")).filter(existsSync);
  for (const dotGit of dotGits) removeFolder(dotGit);
  return dotGits.length > 0 ? newFiles(git, staging) : paths.filter((path) => !isNested(path));
}

export async function unstaged(git: Git, staging: Staging): Promise<Unstaged> {
  const tracked = git.list(["diff-files", "-z", "--name-status", "--no-renames", "--ignore-submodules=dirty"], BYTES);
  const [changes, added] = await both(tracked, newFiles(git, staging));
  // A file that has become a folder with a repository in it looks to git like a submodule.
  const isGone = (path: string, at: number): boolean =>
    changes[at - 1] === "D" ||
    (changes[at - 1] === "T" && entryAt(join(git.folder, textOf(path)))?.isDirectory() === true);
  const gone = changes.filter((path, at) => at % 2 === 1 && isGone(path, at));
  const mayBeAbsent = new Set(gone.length > 0 ? await staging.mayBeAbsent?.() : []);
  const isLeftOut = (path: string): boolean => mayBeAbsent.has(path) && !entryAt(join(git.folder, path));
  const deleted = gone.filter((path) => !isLeftOut(textOf(path)));
  const edited = changes.filter((path, at) => at % 2 === 1 && !isGone(path, at));
  return { edited, deleted, added, leavesOut: deleted.length < gone.length };
}

/** Only a submodule is edited as a folder. */
export function movesSubmodule(git: Git, { edited }: Unstaged): boolean {
  return edited.some((path) => entryAt(join(git.folder, textOf(path)))?.isDirectory());
}

/** The same from one git, where only regular files were edited or added. Nothing means that more has happened. */
export async function plainlyUnstaged(git: Git, { excluded }: Staging): Promise<Unstaged | undefined> {
  const entries = await git.list(["ls-files", "-z", "-t", "--modified", "--others", ...notWork(excluded)], BYTES);
  const tagged = (tag: string): string[] => entries.flatMap((entry) => (entry.startsWith(tag) ? entry.slice(2) : []));
  const [edited, added] = [tagged("C"), tagged("?").filter((path) => !isNested(path))];
  const isPlain = [...edited, ...added].every((path) => entryAt(join(git.folder, textOf(path)))?.isFile());
  return isPlain ? { edited, deleted: [], added } : undefined;
}

export async function stage(git: Git, staging: Staging, changes: Partial<Unstaged>): Promise<void> {
  const { edited = [], deleted = [], added = [] } = changes;
  const update = async (flags: readonly string[], paths: readonly string[]): Promise<void> => {
    if (paths.length > 0)
      await git.run(["update-index", ...flags, "-z", "--stdin"], { ...BYTES, stdin: paths.join("\0") });
  };
  // Deletions go first and by force, since git refuses to look at a file whose folder has become a link.
  await update(["--force-remove"], deleted);
  // What has taken a deleted file's place may show only now.
  const news = deleted.length > 0 ? await newFiles(git, staging) : added;
  await update(["--add", "--remove", "--replace"], [...news, ...edited]);
}

/** Brings an index up to date with its files and returns the tree. */
export async function stageAll(git: Git, staging: Staging): Promise<string> {
  await stage(git, staging, await unstaged(git, staging));
  return git.run(["write-tree"]);
}
