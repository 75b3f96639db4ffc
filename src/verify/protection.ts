import type { ProtectedEdits } from "../kernel/protection/approval.ts";
import type { Content } from "../kernel/protection/edits.ts";
import { editsOf } from "../kernel/protection/edits.ts";
import { type ProtectedSet, protectedSet } from "../kernel/protection/protected-set.ts";
import { type Entry, type FileChange, isSubmodule, type Read, treeOf, UNREAD } from "../kernel/protection/tree.ts";
import { smallTexts } from "../providers/git/blobs.ts";
import { type Range, wholeOf } from "../providers/git/diffs.ts";
import type { Repository } from "../providers/git/repository.ts";
import { withEntries } from "../providers/git/trees.ts";
import { lastApproved } from "./approved.ts";
import type { Site } from "./site.ts";

type Guarded = Pick<Site, "repo"> & { goal: Pick<Site["goal"], "contract"> };

/** Each is a tree's id. */
interface Trees {
  /** Holds the protected files as the owner last approved them. */
  approved: string;
  /** What the turn's own change is measured from. */
  before: string;
  candidate: string;
}

export interface Inspection extends ProtectedEdits {
  /** Trees of the candidate's code with the approved files. A check that passes must pass on one of them too. */
  trials: string[];
  /** The tree of the candidate with `files` put back, and all its other work kept. */
  restored: string;
}

/** Runs a pure rule, fetches in one batch the files that it asked for, and runs it again until it lacks none. */
async function reading<T>(repo: Repository, rule: (read: Read) => T): Promise<T> {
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

async function withContents(repo: Repository, tree: string, contents: Iterable<[string, Content]>): Promise<string> {
  const entries = new Map<string, Entry | null>();
  for (const [path, content] of contents) {
    if (content && "text" in content) {
      const id = await repo.git.run(["hash-object", "-w", "--stdin"], { stdin: content.text });
      entries.set(path, { mode: content.mode, id });
    } else entries.set(path, content);
  }
  return entries.size === 0 ? tree : withEntries(repo, tree, entries);
}

/** The approved tree seldom moves, so most turns find their set here. The one used longest ago comes first. */
const sets = new Map<string, ProtectedSet>();
const MOST_SETS = 8;

async function setFor({ repo, goal }: Guarded, approved: string, checks: readonly string[]): Promise<ProtectedSet> {
  const { protect, unprotect } = goal.contract;
  const key = JSON.stringify([approved, checks, protect, unprotect]);
  let set = sets.get(key);
  if (!set) {
    const files = await repo.changes(...wholeOf(approved));
    const tree = treeOf(new Map(files.map(({ path, to }) => [path, to as Entry])));
    set = await reading(repo, (read) => protectedSet({ protect, unprotect }, checks, tree, read));
  }
  sets.delete(key);
  sets.set(key, set);
  for (const old of [...sets.keys()].slice(0, -MOST_SETS)) sets.delete(old);
  return set;
}

/** Asks one git for a turn's own changes, and for all that `inspectProtected` is likely to want. */
export async function readAhead(site: Site, own: Range, before: string, candidate: string): Promise<void> {
  const approved = await lastApproved(site);
  if (!approved) return;
  const listing = [...sets.keys()].some((key) => key.includes(approved)) ? [] : [wholeOf(approved)];
  await site.repo.readAhead([own, [before, candidate], [approved, candidate], ...listing]);
}

/** Null when the candidate leaves the protected files as approved, apart from plain new tests. */
export async function inspectProtected(
  site: Guarded,
  { approved, before, candidate }: Trees,
  checks: readonly string[],
): Promise<Inspection | null> {
  const { repo } = site;
  const since = (tree: string): Promise<FileChange[]> | FileChange[] =>
    tree === candidate ? [] : repo.changes(tree, candidate);
  const [sinceApproved, inTurn] = await Promise.all([since(approved), since(before)]);
  if (sinceApproved.length + inTurn.length === 0) return null;
  const set = await setFor(site, approved, checks);
  const edits = await reading(repo, (read) => editsOf(set, sinceApproved, inTurn, read));
  if (!edits) return null;

  const { asApproved, newTests, putBack, ...found } = edits;
  const withNewTests = await withContents(repo, candidate, asApproved);
  const noNewTests = newTests.map((path): [string, null] => [path, null]);
  const trials = asApproved.size === 0 ? [] : [await withContents(repo, withNewTests, noNewTests), withNewTests];
  const rest = [...putBack].filter(([path]) => !asApproved.has(path));
  return { ...found, trials: [...new Set(trials)], restored: await withContents(repo, withNewTests, rest) };
}
