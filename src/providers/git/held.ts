import type { FileChange } from "../../kernel/protection/tree.ts";
import type { Repository } from "./repository.ts";
import { withEntries } from "./trees.ts";

const versionOf = ({ path, to }: FileChange): string => `${to?.mode} ${to?.id} ${path}`;

/**
 * The base for merging the owner's `files` with `head`: the commit `base`, with each file that is as a later commit left it.
 * That is work which was accepted and may have been changed since, and no edit of theirs. With none it is `base` itself.
 */
export async function heldBase(repo: Repository, base: string, files: string, head: string): Promise<string> {
  const own = await repo.changes(base, files);
  const known = new Set(own.length === 0 ? [] : (await repo.changesAlong(base, head)).map(versionOf));
  const held = own.filter((change) => known.has(versionOf(change)));
  return held.length === 0 ? base : withEntries(repo, base, new Map(held.map(({ path, to }) => [path, to])));
}
