import { count, some } from "../kernel/text.ts";
import { quotation } from "./layout.ts";
import type { BriefNotes, NoteJson, SlimNote } from "./note-json.ts";
import { line } from "./plain.ts";

/** An agent chooses its own name and its paths, so they are quoted and cannot end the label. */
function named(name: string): string {
  return JSON.stringify(line(name, 64));
}

/** Whose note it is and how far to trust it. Its text always stands below this, quoted. */
export function noteLabel({ id, kind, by, source, stale }: SlimNote): string {
  const agent = source.agent ? `an agent (${named(source.agent)})` : "an agent";
  const what = { lesson: "note", correction: "correction", dismissal: "dismissal of a finding" }[kind];
  return `${id}: ${what} by ${by === "owner" ? "the owner" : agent}${stale ? ", stale: its files have changed since" : ""}`;
}

export function briefNoteLines({ notes, notes_left_out: more }: BriefNotes): string[] {
  return [
    ...notes.flatMap((note) => [`${noteLabel(note)}${note.pinned ? " · pinned" : ""}`, ...quotation(note.text)]),
    ...(more > 0 ? [`… ${count(more, "more note")} did not fit. See them with: pawl note list`] : []),
  ];
}

export function noteLines(note: NoteJson): string[] {
  const { goal, source, paths, pinned, faded } = note;
  const about = [
    pinned && "pinned",
    faded && "faded",
    goal === null ? source.goal && `from goal ${source.goal}` : `only for goal ${goal}`,
    source.turn,
    source.finding && line(source.finding),
    paths.length > 0 && `on ${some(paths.map(named), 3)}`,
  ];
  return [[noteLabel(note), ...about.filter(Boolean)].join(" · "), ...quotation(note.text)];
}
