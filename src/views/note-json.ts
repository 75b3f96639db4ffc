import { iso } from "../kernel/duration.ts";
import { SIZE } from "../kernel/limits.ts";
import { type KeptNote, lifeLeft } from "../kernel/memory/note.ts";
import { byteLength, clipBytes } from "../kernel/text.ts";

/** What one note may take where room is short. */
export const NOTE_BYTES = 700;

/** The notes get what the rest of an answer leaves, within these. A long contract must not cost every pinned note. */
const [LEAST_ROOM, MOST_ROOM] = [1_000, 5_500];

/** For the notes' own keys, and for what wraps an answer. */
const FRAME_BYTES = 200;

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

/** A note's words and what its label says, since the rest would use up the room of other notes. */
export interface SlimNote extends Pick<NoteJson, "id" | "kind" | "text" | "by" | "pinned" | "stale"> {
  source: Pick<NoteJson["source"], "agent">;
}

export interface BriefNotes {
  notes: SlimNote[];
  /** How many more were chosen, and found no room. */
  notes_left_out: number;
}

function slim({ id, kind, text, by, source, pinned, stale }: NoteJson): SlimNote {
  return { id, kind, text: clipBytes(text, NOTE_BYTES), by, source: { agent: source.agent }, pinned, stale };
}

function indented(value: object): string {
  return JSON.stringify(value, null, 2);
}

/** As a brief's file has them: indented, two levels deep. */
function bytesOf(notes: readonly SlimNote[]): number {
  return notes.reduce((sum, note) => sum + byteLength(`\n${indented(note)},`.replaceAll("\n", "\n    ")), 0);
}

function fitting(notes: readonly SlimNote[], room: number): SlimNote[] {
  let left = room;
  return notes.filter((note) => {
    const bytes = bytesOf([note]);
    if (bytes > left) return false;
    left -= bytes;
    return true;
  });
}

/** An answer with the first notes that fit, each cut short. Half of the room is each sort's, and what one leaves is the other's. */
export function withNotes<Answer extends object>(answer: Answer, chosen: readonly NoteJson[]): Answer & BriefNotes {
  const room = Math.min(MOST_ROOM, Math.max(LEAST_ROOM, SIZE.briefBytes - FRAME_BYTES - byteLength(indented(answer))));
  const all = chosen.map(slim);
  const [pinned, others] = [all.filter((note) => note.pinned), all.filter((note) => !note.pinned)];
  const first = fitting(pinned, room - bytesOf(fitting(others, room / 2)));
  const notes = [...first, ...fitting(others, room - bytesOf(first))];
  return { ...answer, notes, notes_left_out: all.length - notes.length };
}
