import { overlaps } from "../paths.ts";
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

/** The best first, and then the newest. A path in common is worth two words that no other note has. */
export function ranked(
  notes: readonly KeptNote[],
  matched: ReadonlyMap<number, number>,
  { paths, total, now }: { paths: readonly string[]; total: number; now: number },
): Ranked[] {
  const match = (note: KeptNote): number =>
    (matched.get(note.seq) ?? 0) + (overlaps(note.paths, paths) ? 2 * rarity(1, total) : 0);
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
