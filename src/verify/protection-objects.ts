import type { Content } from "../kernel/protection/edits.ts";
import { type Entry, type FileChange, type Read, UNREAD } from "../kernel/protection/tree.ts";
import type { Repository } from "../providers/repository.ts";
import { withEntries } from "../providers/trees.ts";

const LARGEST_FILE = 1_000_000;
const MOST_BYTES = 32_000_000;
const SUBMODULE = "160000";

export async function changesBetween(repo: Repository, from: string, to: string): Promise<FileChange[]> {
  return from === to ? [] : repo.changes(from, to);
}

async function textsOf({ git }: Repository, ids: readonly string[]): Promise<Map<string, string>> {
  const texts = new Map(ids.map((id) => [id, UNREAD]));
  const sizes = (await git.run(["cat-file", "--batch-check=%(objectsize)"], { stdin: ids.join("\n") })).split("\n");
  let room = MOST_BYTES;
  const small = ids.flatMap((id, at) => {
    const size = Number(sizes[at]);
    if (!(size <= Math.min(LARGEST_FILE, room))) return [];
    room -= size;
    return { id, size };
  });
  const stdin = small.map(({ id }) => id).join("\n");
  const bytes = await git.run(["cat-file", "--batch=-"], { stdin, encoding: "latin1" });
  let at = 0;
  for (const { id, size } of small) {
    at += "-\n".length;
    texts.set(id, Buffer.from(bytes.slice(at, at + size), "latin1").toString());
    at += size + 1;
  }
  return texts;
}

/** Runs a pure rule, fetches in one batch the files that it asked for, and runs it again until it lacks none. */
export async function reading<T>(repo: Repository, rule: (read: Read) => T): Promise<T> {
  const texts = new Map<string, string>();
  for (;;) {
    const missing = new Set<string>();
    const result = rule((entry) => {
      if (!entry || entry.mode === SUBMODULE) return "";
      if (!texts.has(entry.id)) missing.add(entry.id);
      return texts.get(entry.id) ?? UNREAD;
    });
    if (missing.size === 0) return result;
    for (const [id, text] of await textsOf(repo, [...missing])) texts.set(id, text);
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
