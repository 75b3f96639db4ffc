import { parsePatch, type StructuredPatchHunk } from "diff";
import { objectSizes } from "./blobs.ts";
import type { Range } from "./diffs.ts";
import type { Repository } from "./repository.ts";

export interface ChangedFile {
  path: string;
  /** Its old name, if it was renamed. */
  from: string | null;
  change: "added" | "deleted" | "renamed" | "changed";
  /** Its mode before and after, where that changed. */
  modes: [string, string] | null;
  /** Lines. Null for a file that git takes for binary, as it does any over 1 MB. */
  added: number | null;
  removed: number | null;
  /** Its content before and after. */
  blobs: [string, string];
}

const CHANGES: Record<string, ChangedFile["change"]> = { A: "added", D: "deleted", R: "renamed" };
const DIFF = ["diff-tree", "-r", "--find-renames", "--no-color", "--no-ext-diff", "--full-index"];
const SMALL_FILES = { env: { GIT_CONFIG_PARAMETERS: "'core.bigFileThreshold=1m'" } };

/**
 * A change as people read it, with renames and line counts. Rules use `Repository.changes`, where a rename hides neither side.
 * Git lists every file's modes and blobs, and then, in the same order, every file's counts.
 */
export async function changedFilesBetween({ git }: Repository, range: Range): Promise<ChangedFile[]> {
  const words = await git.list([...DIFF, "-z", "--raw", "--numstat", ...range], SMALL_FILES);
  const files: ChangedFile[] = [];
  let at = 0;
  while (words[at]?.startsWith(":")) {
    const [oldMode = "", mode = "", oldBlob = "", blob = "", status = ""] = words[at++]?.slice(1).split(" ") ?? [];
    const change = CHANGES[status.charAt(0)] ?? "changed";
    const [from, path] = [change === "renamed" ? (words[at++] ?? "") : null, words[at++] ?? ""];
    const isRemoded = oldMode !== mode && Number(oldMode) * Number(mode) > 0;
    files.push({
      path,
      from,
      change,
      modes: isRemoded ? [oldMode, mode] : null,
      added: null,
      removed: null,
      blobs: [oldBlob, blob],
    });
  }
  for (const file of files) {
    const [added, removed] = words[at]?.split("\t") ?? [];
    if (added !== "-") Object.assign(file, { added: Number(added), removed: Number(removed) });
    at += file.from === null ? 1 : 3;
  }
  return files;
}

/** The bytes of each file's two versions together. */
export async function sizesOf(repo: Repository, files: readonly ChangedFile[]): Promise<number[]> {
  const ids = files.flatMap(({ blobs }) => blobs);
  const sizes = await objectSizes(repo, ids);
  return files.map((_, i) => (sizes[2 * i] || 0) + (sizes[2 * i + 1] || 0));
}

/**
 * The hunks of each of `files`, read as text whatever they hold. They are known by their blobs, since a patch's way of
 * writing a name is ambiguous. Null for a file whose name is not UTF-8, which git cannot be asked for.
 */
export async function hunksOf(
  { git }: Repository,
  range: Range,
  files: readonly ChangedFile[],
): Promise<(StructuredPatchHunk[] | null)[]> {
  const paths = files.flatMap(({ path, from }) => [path, from ?? []].flat()).map((path) => `:(top,literal)${path}`);
  const patch = paths.length === 0 ? "" : await git.run([...DIFF, "--patch", "--text", ...range, "--", ...paths]);
  const parts = new Map(patch.split(/\n(?=diff --git )/).map((part) => [/\nindex (\w+\.\.\w+)/.exec(part)?.[1], part]));
  return files.map(({ blobs: [before, after] }) => {
    if (before === after) return [];
    const none = "0".repeat(before.length);
    const whole = parts.get(`${before}..${after}`);
    // A file that became a link has two parts: the one goes and the other comes.
    const own = whole === undefined ? [parts.get(`${before}..${none}`), parts.get(`${none}..${after}`)] : [whole];
    return own.every((part) => part !== undefined) ? own.flatMap((part) => parsePatch(part)[0]?.hunks ?? []) : null;
  });
}

/** Each file's patch as text, by its new name. */
export async function patchesOf(repo: Repository, from: string, to: string): Promise<Map<string, string>> {
  const files = await repo.git.list(["diff-tree", "-r", "-z", "--find-renames", "--name-only", from, to]);
  const patches: string[] = [];
  const headOf = (patch = ""): string => patch.slice(0, patch.indexOf("\n"));
  for (const patch of (await repo.diff(from, to, "--patch")).split(/\n(?=diff --git )/)) {
    // A file that becomes a link has two patches under one heading.
    patches.push(patches.length > 0 && headOf(patches.at(-1)) === headOf(patch) ? `${patches.pop()}\n${patch}` : patch);
  }
  return new Map(files.map((file, i) => [file, patches[i] ?? ""]));
}
