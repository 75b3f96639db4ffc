import { rmSync, writeFileSync } from "node:fs";
import type { Entry } from "../../kernel/protection/tree.ts";
import { scratchFile } from "../data-folder.ts";
import { isObjectId } from "./loose.ts";
import type { Repository } from "./repository.ts";

/** Every file of a tree, by its path. */
export async function entriesOf({ git }: Repository, tree: string): Promise<Map<string, Entry>> {
  const entries = await git.list(["ls-tree", "-r", "-z", "--full-tree", tree]);
  return new Map(
    entries.map((entry) => {
      const tab = entry.indexOf("\t");
      const [mode = "", , id = ""] = entry.slice(0, tab).split(" ");
      return [entry.slice(tab + 1), { mode, id }];
    }),
  );
}

/** A tree with some files replaced. Null takes one out. `tree` is an id. */
export async function withEntries(
  repo: Repository,
  tree: string,
  entries: ReadonlyMap<string, Entry | null>,
): Promise<string> {
  const index = scratchFile(repo.home, "tree");
  const git = repo.git.over(repo.checkout.gitDir, repo.checkout.root, index);
  const gone = { mode: "0", id: "0".repeat(tree.length) };
  // Removals go first, since a file may take the place of a folder.
  const lines = [...entries]
    .sort(([, a], [, b]) => Number(a !== null) - Number(b !== null))
    .map(([path, entry]) => `${(entry ?? gone).mode} ${(entry ?? gone).id}\t${path}\0`);
  try {
    await git.run(["read-tree", tree]);
    await git.run(["update-index", "--replace", "-z", "--index-info"], { stdin: lines.join("") });
    return await git.run(["write-tree"]);
  } finally {
    rmSync(index, { force: true });
  }
}

/** A tree with `paths` as `source` has them, or lacks them. */
export async function withFilesOf(
  repo: Repository,
  tree: string,
  source: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return tree;
  const entries = await entriesOf(repo, source);
  return withEntries(repo, tree, new Map(paths.map((path) => [path, entries.get(path) ?? null])));
}

/** Carries the change from `from` to `to` over to a tree. A file in conflict is taken whole from `to`. */
export async function withChange(repo: Repository, tree: string, from: string, to: string): Promise<string> {
  const merged = await repo.merge(from, tree, to);
  return withFilesOf(repo, merged.tree, to, merged.conflicts);
}

/** Carries the change from `from` to `to` into some text files of a tree, which keeps its own lines where they conflict. */
export async function withOurLines(
  repo: Repository,
  tree: string,
  from: string,
  to: string,
  paths: readonly string[],
): Promise<string> {
  if (paths.length === 0) return tree;
  const sides = await Promise.all([tree, from, to].map((side) => entriesOf(repo, side)));
  const stem = scratchFile(repo.home, "tree");
  const files = sides.map((_, side) => `${stem}.${side}`);
  const entries = new Map<string, Entry>();
  try {
    for (const path of paths) {
      const [ours, , theirs] = sides.map((side) => side.get(path));
      if (!ours || !theirs) continue;
      for (const [side, file] of files.entries()) {
        const id = sides[side]?.get(path)?.id;
        const blob = id && (await repo.git.attempt(["cat-file", "blob", id], { encoding: "latin1" })).stdout;
        writeFileSync(file, blob ?? "", "latin1");
      }
      await repo.git.run(["merge-file", "--ours", ...files]);
      entries.set(path, { ...ours, id: await repo.git.run(["hash-object", "-w", "--no-filters", `${stem}.0`]) });
    }
  } finally {
    for (const file of files) rmSync(file, { force: true });
  }
  return withEntries(repo, tree, entries);
}

type Blobs = ReadonlyMap<string, { id: string; size: number }>;

/** A capability asks about one tree many times in a step. */
let lastListed: { tree: string; blobs: Blobs } | undefined;

/** The regular files of a tree, by their paths. */
export async function blobsOf({ git }: Repository, tree: string): Promise<Blobs> {
  if (lastListed?.tree === tree) return lastListed.blobs;
  const rows = await git.list(["ls-tree", "-r", "-l", "-z", "--full-tree", tree]);
  const read = rows.map((row) => /^100\d+ blob (\w+) +(\d+)\t(.+)$/s.exec(row) ?? []);
  const blobs: Blobs = new Map(
    read.flatMap(([, id, size, file]) => (id && file ? [[file, { id, size: Number(size) }]] : [])),
  );
  // A name can move; an id cannot.
  if (isObjectId(tree)) lastListed = { tree, blobs };
  return blobs;
}
