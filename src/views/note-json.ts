import { iso } from "../kernel/duration.ts";
import { SIZE } from "../kernel/limits.ts";
import { type KeptNote, lifeLeft } from "../kernel/memory/note.ts";
import { byteLength, clipBytes } from "../kernel/text.ts";

/** What one note may take where room is short. */
export const NOTE_BYTES = 700;

export interface NoteJson
  extends Pick<KeptNote, "id" | "kind" | "text" | "by" | "source" | "paths" | "pinned" | "uses"> {
  /** The one goal that it is for. Null when it is for the whole project. */
  goal: string | null;
  /** One of its files has changed since. Null in the answer to a write, which does not look. */
  stale: boolean | null;
  /** It has gone unused for so long that briefs leave it out. */
  faded: boolean;
  at: string;
}

export function noteJson(note: KeptNote, stale: boolean | null, now: number): NoteJson {
  const { id, kind, text, by, goal, source, paths, pinned, uses } = note;
  const faded = lifeLeft(note, now) === 0;
  return { id, kind, text, by, goal, source, paths, pinned, stale, faded, uses, at: iso(note.at) };
}

/** The first notes, each cut short, for an answer that has no file to put the rest in. Each half of the room is one sort's. */
export function withinBrief(notes: readonly NoteJson[]): NoteJson[] {
  const spent = { pinned: 0, other: 0 };
  return notes
    .map((note) => ({ ...note, text: clipBytes(note.text, NOTE_BYTES) }))
    .filter((note) => {
      const sort = note.pinned ? "pinned" : "other";
      const hasRoom = spent[sort] < SIZE.briefBytes / 2;
      spent[sort] += byteLength(JSON.stringify(note));
      return hasRoom;
    });
}
