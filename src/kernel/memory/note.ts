import { DAY } from "../duration.ts";
import { refusal } from "../errors.ts";
import type { Goal } from "../goal.ts";
import { SIZE } from "../limits.ts";
import { matcher } from "../paths.ts";
import type { Caller, Note, NoteKind } from "../slice.ts";
import { oneLine } from "../text.ts";
import type { Turn } from "../turn.ts";

/** How long a note that was never used stays in briefs. Each doubling of its uses adds as much again. */
const LIFE_MS = 30 * DAY;

/** A turn that changed more files than this taught nothing about any one of them. */
const FILES_PER_LESSON = 20;

/** A goal, or with none the whole project. */
export interface Reach {
  project: string;
  goal: string | null;
}

/** Files of a note as its author knew them at one time: in commits, or by their blob ids in a checkout. */
export interface Seen {
  files: string[];
  commits: string[];
  blobs: string[];
}

/** A note on its way into memory. */
export interface NewNote extends Reach {
  kind: Exclude<NoteKind, "news">;
  text: string;
  /** From the caller's role, never from a name or from the text. */
  by: Caller["role"];
  source: { agent: string | null; goal: string | null; turn: string | null; finding: string | null };
  /** The goal whose turn last said it. */
  taughtIn: string | null;
  paths: string[];
  /** The newest first. Each file is in one, so that a later commit vouches for no file that was not looked at again. */
  seen: Seen[];
  pinned: boolean;
  at: number;
  uses: number;
  /** Null for a note from before uses were counted, which has had no chance to show any. */
  usedAt: number | null;
}

export interface KeptNote extends NewNote {
  id: string;
  seq: number;
}

/** What memory keeps of a transition's note. A correction is its goal's, and the rest outlive their goal. */
export function fromTransition(
  note: Omit<Note, "seq">,
  goal: Pick<Goal, "project"> & Partial<Goal>,
  turn?: Turn,
): NewNote[] {
  const [{ kind, text, agent, at }, { id = null }] = [note, goal];
  if (kind === "news") return [];
  const changed = turn && turn.changed.length <= FILES_PER_LESSON ? turn.changed : [];
  const files = (note.paths ?? changed).slice(0, SIZE.list);
  // Until the goal lands, the owner's checkout has the files of its base, and that is no change.
  const known = [turn?.commit, goal.head?.commit, goal.base?.tip, goal.start?.commit];
  return [
    {
      ...{ project: goal.project, goal: kind === "correction" ? id : null, kind, text },
      by: agent === null && kind !== "lesson" ? "owner" : "agent",
      source: { agent, goal: id, turn: note.turn, finding: note.source ?? null },
      taughtIn: kind === "lesson" ? id : null,
      paths: files.length > 0 ? files : (turn?.paths ?? []),
      seen: files.length > 0 ? [{ files, commits: [...new Set(known.flatMap((id) => id ?? []))], blobs: [] }] : [],
      ...{ pinned: false, at, uses: 0, usedAt: at },
    },
  ];
}

/** Two texts with one gist are one note. Inner punctuation counts, since `a < b` is not `a > b`. */
export function gistOf(text: string): string {
  return oneLine(text.normalize("NFKC").toLowerCase()).replace(/ ?[.。!]$/, "");
}

export function used(note: KeptNote, now: number | null): KeptNote {
  return { ...note, uses: note.uses + 1, usedAt: now };
}

/** Whether a note for the whole project already says all that the same words for one goal would. */
export function covers(wider: KeptNote, again: NewNote): boolean {
  return (wider.by === "owner" || again.by === "agent") && (wider.pinned || !again.pinned);
}

/** An agent must not be able to sway its own reviewer, who gets only what the owner wrote or pinned. */
export function isVouched({ by, pinned }: NewNote): boolean {
  return by === "owner" || pinned;
}

/** A repeat speaks for all that its paths name, a file that has since gone too. The other files stay as they were seen. */
function seenAgain(kept: NewNote, again: NewNote): Seen[] {
  if (again.seen.length === 0) return kept.seen;
  const [fresh, isNamed] = [again.seen.flatMap(({ files }) => files), matcher(again.paths)];
  const others = kept.seen.flatMap(({ files }) => files).filter((file) => !fresh.includes(file) && !isNamed(file));
  const watched = new Set(others.slice(0, SIZE.list - fresh.length));
  const earlier = kept.seen.map(({ files, commits, blobs }) => ({
    files: files.filter((file) => watched.has(file)),
    commits,
    blobs: blobs.filter((_, at) => watched.has(files[at] ?? "")),
  }));
  return [...again.seen, ...earlier.filter(({ files }) => files.length > 0)];
}

/** A note that is said again is the newest. The owner takes over an agent's words; an agent never takes the owner's. */
export function repeated(kept: KeptNote, again: KeptNote): KeptNote {
  const note = { ...used(kept, again.usedAt), seq: again.seq, taughtIn: again.taughtIn ?? kept.taughtIn };
  if (again.by === "agent" && isVouched(kept)) return note;
  const { text, by, source } = again.by === kept.by ? kept : again;
  const paths = [...new Set([...again.paths, ...kept.paths])].slice(0, SIZE.list);
  return { ...note, text, by, source, paths, seen: seenAgain(kept, again), pinned: kept.pinned || again.pinned };
}

/** From 1 at its last use down to 0, where it has faded. What the owner pinned and what was decided never fade. */
export function lifeLeft({ pinned, kind, uses, usedAt }: KeptNote, now: number): number {
  if (pinned || kind !== "lesson" || usedAt === null) return 1;
  return Math.min(1, Math.max(0, 1 - (now - usedAt) / (LIFE_MS * (1 + Math.log2(1 + uses)))));
}

/** A file's blob id in a commit, or with null in the checkout. Empty when it is absent, and nothing when unknown. */
export type BlobOf = (commit: string | null, file: string) => string | undefined;

/** Whether one of a note's files is, in one of these places, as its author never saw it. */
export function isStale({ files, commits, blobs }: Seen, places: readonly (string | null)[], blobOf: BlobOf): boolean {
  return files.some((file, at) => {
    const known = [undefined, blobs[at], ...commits.map((commit) => blobOf(commit, file))];
    return places.some((place) => !known.includes(blobOf(place, file)));
  });
}

export function requireMayForget({ id, by, source, pinned }: KeptNote, { role, agent }: Caller): void {
  if (role === "owner" || (by === "agent" && !pinned && agent !== null && agent === source.agent)) return;
  const message = `Only the owner may forget ${id}. An agent may forget its own notes, unless they are pinned.`;
  throw refusal("owner_only", message, "Put it to the owner instead: pawl ask TITLE");
}
