import { parsePatch, type StructuredPatchHunk } from "diff";
import type { Repository } from "./repository.ts";

export interface ChangedFile {
  path: string;
  /** Its old name, if it was renamed. */
  from: string | null;
  change: "added" | "deleted" | "renamed" | "changed";
}

export interface FilePatch {
  /** Null for a file that is binary or over 1 MB. */
  hunks: StructuredPatchHunk[] | null;
  /** Its mode before and after, where that changed. */
  modes: [string, string] | null;
}

const CHANGES: Record<string, ChangedFile["change"]> = { A: "added", D: "deleted", R: "renamed" };
const DIFF = ["diff-tree", "-r", "--find-renames", "--no-color", "--no-ext-diff"];

export async function changedFilesBetween({ git }: Repository, from: string, to: string): Promise<ChangedFile[]> {
  const words = await git.list([...DIFF, "-z", "--name-status", from, to]);
  const files: ChangedFile[] = [];
  for (let at = 0; at < words.length; ) {
    const change = CHANGES[words[at++]?.charAt(0) ?? ""] ?? "changed";
    files.push({ from: change === "renamed" ? (words[at++] ?? "") : null, path: words[at++] ?? "", change });
  }
  return files;
}

/** One for each of `files`. Git takes a large file for a binary one, which bounds what is read. */
export async function patchesOf(
  { git }: Repository,
  [from, to]: readonly [string, string],
  files: readonly ChangedFile[],
): Promise<FilePatch[]> {
  if (files.length === 0) return [];
  const paths = files.flatMap(({ path, from }) => [path, from ?? []].flat()).map((path) => `:(top,literal)${path}`);
  const env = { GIT_CONFIG_PARAMETERS: "'core.bigFileThreshold=1m'" };
  const patches = parsePatch(await git.run([...DIFF, "--patch", from, to, "--", ...paths], { env }));
  return files.map(({ path, from }) => {
    // A file that became a link has two parts: the one goes and the other comes.
    const parts = patches.filter(
      ({ oldFileName, newFileName }) => newFileName === `b/${path}` || oldFileName === `a/${from ?? path}`,
    );
    const [before, after] = [parts[0]?.oldMode, parts.at(-1)?.newMode];
    return {
      hunks: parts.length === 0 || parts.some(({ isBinary }) => isBinary) ? null : parts.flatMap(({ hunks }) => hunks),
      modes: before && after ? [before, after] : null,
    };
  });
}
