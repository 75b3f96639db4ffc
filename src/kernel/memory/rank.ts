import { baseOf, includedBy, isWithin, overlaps } from "../paths.ts";
import { gistOf, type KeptNote, lifeLeft } from "./note.ts";

/** The notes, by number, that are known to have one word of a query. */
export interface Hits {
  weight: number;
  notes: Set<number>;
}

export interface Ranked {
  note: KeptNote;
  /** 0 for a note that shares no word and no path with the query. */
  score: number;
}

function rarity(having: number, total: number): number {
  return Math.log(1 + total / having);
}

/** How well each note's words match: rare words count for more, and so does having several. */
export function matches(words: readonly Hits[], total: number): Map<number, number> {
  const sums = new Map<number, { worth: number; weight: number }>();
  for (const { weight, notes } of words) {
    const worth = weight * rarity(notes.size, total);
    for (const seq of notes) {
      const sum = sums.get(seq);
      sums.set(seq, { worth: worth + (sum?.worth ?? 0), weight: weight + (sum?.weight ?? 0) });
    }
  }
  return new Map(Array.from(sums, ([seq, { worth, weight }]) => [seq, worth * Math.sqrt(weight)]));
}

/** It stays near 1, so that it orders notes which match alike and does not lift a poor match over a good one. */
function standing(note: KeptNote, now: number): number {
  const use = 1 + 0.05 * Math.min(5, Math.log2(1 + note.uses));
  const brevity = 1 / (1 + 0.03 * Math.log2(1 + note.text.length / 100));
  return use * brevity * (0.85 + 0.15 * lifeLeft(note, now)) * (note.by === "owner" || note.pinned ? 1.1 : 1);
}

/**
 * What each note's rarest path in common is worth: at most one word that no other note has. It falls faster than a word's
 * worth does, since a folder holds notes on anything, and those that could fill a brief must yield to one rare word.
 */
function pathMatches(notes: readonly KeptNote[], paths: readonly string[], total: number): Map<number, number> {
  const worths = new Map<number, number>();
  for (const path of paths.length > 0 ? includedBy(paths) : []) {
    const base = baseOf(path);
    const sharing = notes.filter((note) => overlaps(note.paths, [path]));
    // A note on the very file is no commoner for all those on the folders above it.
    const inside = sharing.filter((note) => note.paths.some((own) => isWithin(baseOf(own), base)));
    for (const group of [sharing, inside]) {
      const worth = rarity(group.length, total) / Math.sqrt(group.length);
      for (const { seq } of group) worths.set(seq, Math.max(worth, worths.get(seq) ?? 0));
    }
  }
  return worths;
}

/** The best first, and then the newest. */
export function ranked(
  notes: readonly KeptNote[],
  matched: ReadonlyMap<number, number>,
  { paths, total, now }: { paths: readonly string[]; total: number; now: number },
): Ranked[] {
  const placed = pathMatches(notes, paths, total);
  const match = ({ seq }: KeptNote): number => (matched.get(seq) ?? 0) + (placed.get(seq) ?? 0);
  return notes
    .map((note) => ({ note, score: match(note) * standing(note, now) }))
    .sort((a, b) => b.score - a.score || b.note.seq - a.note.seq);
}

/** What a model is told: every pinned note, the `limit` best matches, and the `latest`. Nothing faded, nothing twice. */
export function briefed(all: readonly Ranked[], latest: readonly number[], limit: number, now: number): Ranked[] {
  const live = all.filter(({ note }) => lifeLeft(note, now) > 0);
  const chosen = [
    ...live.filter(({ note }) => note.pinned),
    ...live.filter(({ note, score }) => !note.pinned && score > 0).slice(0, limit),
    ...live.filter(({ note }) => latest.includes(note.seq)),
  ];
  const gists = chosen.map(({ note }) => `${note.by} ${gistOf(note.text)}`);
  return chosen.filter((_, at) => gists.indexOf(gists[at] ?? "") === at);
}
