import type { FileChange } from "../../kernel/protection/tree.ts";
import type { Repository } from "./repository.ts";
import { withEntries } from "./trees.ts";

const versionOf = ({ path, to }: FileChange): string => `${to?.mode} ${to?.id} ${path}`;

/**
 * The base for merging a checkout's `files` with `head`: the tree of the commit `base`, with each file that is as a later
 * commit left it. That is work which was accepted and may have been changed since, and not the checkout's own edit.
 */
export async function heldBase(repo: Repository, base: string, files: string, head: string): Promise<string> {
  const [tree, own] = [await repo.git.run(["rev-parse", `${base}^{tree}`]), await repo.changes(base, files)];
  if (own.length === 0) return tree;
  const known = new Set((await repo.changesAlong(base, head)).map(versionOf));
  const held = own.filter((change) => known.has(versionOf(change)));
  return held.length === 0 ? tree : withEntries(repo, tree, new Map(held.map(({ path, to }) => [path, to])));
}
