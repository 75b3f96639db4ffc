import type { Contract } from "../../kernel/contract.ts";
import { SIZE } from "../../kernel/limits.ts";
import type { Note } from "../../kernel/slice.ts";
import { byteLength, clipBytes } from "../../kernel/text.ts";
import type { Role } from "../../kernel/turn.ts";
import { lines } from "../layout.ts";
import { NOTE_BYTES, type NoteJson } from "../note-json.ts";
import { noteLabel } from "../note-text.ts";
import { plain } from "../plain.ts";

export interface Section {
  title: string;
  body: string;
  /** Its share of the room when not everything fits. */
  weight: number;
  keep?: "end";
  /** Its lines, where each must keep a share of the room. */
  parts?: string[];
  /** What is cut in place of the body, when that does not fit. */
  short?: string;
}

/** Agents' words and programs' output are set off, so that they cannot pose as a section of the brief. */
export function quote(text: string): string {
  return text.trim() === "" ? "" : plain(text).trimEnd().replace(/^/gm, "> ");
}

export function item(text: string): string {
  return `- ${text.replaceAll("\n", "\n  ")}`;
}

export function authorityLine({ authoritySources }: Contract): string | false {
  return authoritySources.length > 0 && `These outrank your memory: ${authoritySources.join(", ")}`;
}

export function correctionsSection(corrections: readonly Note[]): Section {
  const parts = [...new Set(corrections.map(({ text }) => plain(item(text))))];
  return { title: "Corrections from the owner, the newest first", body: lines(parts), parts, weight: 24 };
}

/** Only the label is Pawl's own line. When room is short, one long note must not push out those after it. */
function noteSection(title: string, notes: NoteJson[], weight: number): Section {
  const entries = notes.map((note) => `${noteLabel(note)}\n${quote(note.text)}`);
  const short = entries.map((entry) => clipBytes(entry, NOTE_BYTES));
  return { title, body: entries.join("\n\n"), short: short.join("\n\n"), weight };
}

export function noteSections(notes: readonly NoteJson[]): Section[] {
  const [pinned, others] = [notes.filter((note) => note.pinned), notes.filter((note) => !note.pinned)];
  return [noteSection("Pinned notes", pinned, 4), noteSection("Notes that may apply", others, 3)];
}

/** Short sections stay whole. The long ones share what is left, by weight. */
function fitted(sections: Section[], bytes: number): Section[] {
  const need = ({ body, weight }: Section): number => byteLength(body) / weight;
  const bodies = new Map<Section, string>();
  let [room, weights] = [bytes, sections.reduce((sum, { weight }) => sum + weight, 0)];
  for (const section of sections.toSorted((a, b) => need(a) - need(b))) {
    const share = Math.floor((room * section.weight) / weights);
    const parts = section.parts?.map((body) => ({ title: "", body, weight: 1 }));
    const shared = parts && fitted(parts, share - parts.length + 1).map(({ body }) => body);
    const whole = byteLength(section.body) > share ? (section.short ?? section.body) : section.body;
    const body = clipBytes(shared ? lines(shared) : whole, share, section.keep);
    bodies.set(section, body);
    [room, weights] = [room - byteLength(body), weights - section.weight];
  }
  return sections.map((section) => ({ ...section, body: bodies.get(section) ?? "" }));
}

interface Layout {
  role: Role;
  task: string;
  sections: Section[];
  answer: string;
}

/** The brief within its limit, and the whole of it, which belongs in `fullFile`. They are equal when it all fits. */
export function laidOut({ role, task, answer, ...given }: Layout, fullFile: string): { prompt: string; full: string } {
  const sections = given.sections
    .map((section) => ({ ...section, body: plain(section.body) }))
    .filter(({ body }) => body !== "");
  const render = (parts: Section[], footnote: string | false): string =>
    `${lines(
      `# Pawl ${role} turn\n\n${task}`,
      parts.map(({ title, body }) => `\n## ${title}\n\n${body}`),
      `\n## How to answer\n\n${answer}`,
      footnote,
    )}\n`;
  const full = render(sections, false);
  if (byteLength(full) <= SIZE.briefBytes) return { prompt: full, full };
  const footnote = `\nParts marked … were cut to fit. The whole brief is in ${fullFile}`;
  const frame = render(
    sections.map((section) => ({ ...section, body: "" })),
    footnote,
  );
  return { prompt: render(fitted(sections, SIZE.briefBytes - byteLength(frame)), footnote), full };
}
