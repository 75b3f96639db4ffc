import { join } from "node:path";
import { SIZE } from "../../kernel/limits.ts";
import { type BlobOf, isStale, type KeptNote, type Reach, type Seen } from "../../kernel/memory/note.ts";
import { baseOf, matcher } from "../../kernel/paths.ts";
import { quoted } from "../../kernel/text.ts";
import { entryAt, isFolder } from "../../providers/files.ts";
import { checkoutAround } from "../../providers/git/checkout.ts";
import { blobsInCommits, blobsOnDisk } from "../../providers/git/file-versions.ts";
import { both, Git } from "../../providers/git/git.ts";
import { type NoteJson, noteJson } from "../../views/note-json.ts";
import type { Context } from "../context.ts";
import { checkoutOf } from "../site.ts";

/** Git in the files that the caller has before it, which for an agent in a turn are those of its worktree. */
function gitOf(context: Context, project: string): Git | undefined {
  const checkout = (context.turn !== null && checkoutAround(context.cwd)) || checkoutOf(context, project);
  const folder = checkout?.root ?? project;
  return isFolder(folder) ? Git.in(folder, context.env) : undefined;
}

/** A path may be meant for a file that is yet to come, so one that names none is no error. */
function warnOfUnmatched(context: Context, git: Git, paths: readonly string[], files: string[] | undefined): void {
  for (const path of paths.map((glob) => glob.replace(/^!/, ""))) {
    // Git lists no ignored file, and outside a repository none at all.
    if (files?.some(matcher([path])) || entryAt(join(git.folder, files ? path : baseOf(path)))) continue;
    context.report({
      type: "warning",
      text: `--path ${quoted(path)} matches no file. Paths start at the project's root.`,
    });
  }
}

/** The files that some paths name, as they are now and as they were last committed. */
export async function seenNow(context: Context, project: string, paths: readonly string[]): Promise<Seen[]> {
  const git = paths.length > 0 ? gitOf(context, project) : undefined;
  if (!git) return [];
  const listed = await git.attempt(["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  const files = listed.exitCode === 0 ? listed.stdout.split("\0").filter(Boolean) : undefined;
  warnOfUnmatched(context, git, paths, files);
  const named = files?.filter(matcher(paths)) ?? paths;
  const blobs = await blobsOnDisk(git, named.slice(0, SIZE.list));
  if (blobs.size === 0) return [];
  const head = await git.ask(["rev-parse", "-q", "--verify", "HEAD"]);
  return [{ files: [...blobs.keys()], commits: head ? [head] : [], blobs: [...blobs.values()] }];
}

/**
 * Notes as they are shown, the stale ones marked. Their files are looked at in `commit`, or else in the caller's checkout
 * and in the newest work of the goal that they came from.
 */
export async function presentNotes(
  context: Context,
  { project }: Pick<Reach, "project">,
  notes: readonly KeptNote[],
  commit?: string,
): Promise<NoteJson[]> {
  if (notes.length === 0) return [];
  const places = new Map<KeptNote, (string | null)[]>();
  const now = await context.store.read(async (reader) => {
    for (const note of notes.filter(({ seen }) => seen.length > 0)) {
      const from = commit === undefined && note.source.turn !== null ? note.source.goal : null;
      const head = from === null ? null : (await reader.goal(from))?.head;
      places.set(note, [commit ?? null, ...(head ? [head.commit] : [])]);
    }
    return reader.now;
  });
  const git = places.size > 0 ? gitOf(context, project) : undefined;
  const names = [...places].flatMap(([{ seen }, own]) =>
    seen.flatMap(({ files, commits }) =>
      [...commits, ...own].flatMap((place) => (place === null ? [] : files.map((file) => `${place}:${file}`))),
    ),
  );
  const files = commit === undefined ? notes.flatMap(({ seen }) => seen.flatMap(({ files }) => files)) : [];
  const [onDisk, inCommits] = git ? await both(blobsOnDisk(git, files), blobsInCommits(git, names)) : [];
  const blobOf: BlobOf = (place, file) => (place === null ? onDisk?.get(file) : inCommits?.get(`${place}:${file}`));
  const hasChanged = (note: KeptNote): boolean =>
    note.seen.some((seen) => isStale(seen, places.get(note) ?? [], blobOf));
  return notes.map((note) => noteJson(note, hasChanged(note), now));
}
