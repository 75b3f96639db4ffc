import type { Content } from "../kernel/protection/edits.ts";
import { type Entry, isSubmodule, type Read, UNREAD } from "../kernel/protection/tree.ts";
import { smallTexts } from "../providers/blobs.ts";
import type { Repository } from "../providers/repository.ts";
import { withEntries } from "../providers/trees.ts";

/** Runs a pure rule, fetches in one batch the files that it asked for, and runs it again until it lacks none. */
export async function reading<T>(repo: Repository, rule: (read: Read) => T): Promise<T> {
  const texts = new Map<string, string>();
  for (;;) {
    const missing = new Set<string>();
    const result = rule((entry) => {
      if (!entry || isSubmodule(entry)) return "";
      if (!texts.has(entry.id)) missing.add(entry.id);
      return texts.get(entry.id) ?? UNREAD;
    });
    if (missing.size === 0) return result;
    const read = await smallTexts(repo, [...missing]);
    for (const id of missing) texts.set(id, read.get(id) ?? UNREAD);
  }
}

export async function withContents(
  repo: Repository,
  tree: string,
  contents: Iterable<[string, Content]>,
): Promise<string> {
  const entries = new Map<string, Entry | null>();
  for (const [path, content] of contents) {
    if (content && "text" in content) {
      const id = await repo.git.run(["hash-object", "-w", "--stdin"], { stdin: content.text });
      entries.set(path, { mode: content.mode, id });
    } else entries.set(path, content);
  }
  return entries.size === 0 ? tree : withEntries(repo, tree, entries);
}
