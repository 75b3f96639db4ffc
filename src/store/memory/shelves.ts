import { isVouched, type KeptNote, type NewNote, type Reach } from "../../kernel/memory/note.ts";
import type { NoteKind } from "../../kernel/slice.ts";
import { digest, inBatches, parsed } from "../rows.ts";
import type { Db } from "../schema.ts";

/** No goal can have this id. */
export const ALL_GOALS = "*";

/** The index is divided by reach and kind, so that no query walks past notes that it may not return. */
export function shelfOf({ project, goal }: Reach, kind: NoteKind, forReviewers = false): string {
  return digest(project, goal, forReviewers ? `vouched:${kind}` : kind).slice(0, 12);
}

/**
 * A goal's note is filed a second time, for those who look at the whole project. What a reviewer may get is also filed
 * apart, so that no number of agents' notes can push it past a limit or change its rank.
 */
export function shelvesOf(note: NewNote): string[] {
  const { project, goal, kind } = note;
  const shelves = (goal === null ? [null] : [goal, ALL_GOALS]).map((goal) => shelfOf({ project, goal }, kind));
  return isVouched(note) ? [...shelves, shelfOf(note, kind, true)] : shelves;
}

/** The numbers of the notes that are filed under a term, newest first. */
export async function filedUnder(db: Db, shelves: readonly string[], term: string, limit: number): Promise<number[]> {
  let found: number[] = [];
  for (const shelf of shelves) {
    const filed = db.selectFrom("note_terms").select("seq").where("shelf", "=", shelf).where("term", "=", term);
    found = found.concat((await filed.orderBy("seq", "desc").limit(limit).execute()).map(({ seq }) => seq));
  }
  return found.sort((a, b) => b - a).slice(0, limit);
}

/** In the order of `seqs`, each once. */
export async function notesNumbered(db: Db, project: string, seqs: readonly number[]): Promise<KeptNote[]> {
  const [wanted, found] = [[...new Set(seqs)], new Map<number, KeptNote>()];
  const notes = db.selectFrom("kept_notes").select("data").where("project", "=", project);
  for (const batch of inBatches(wanted)) {
    for (const note of parsed<KeptNote>(await notes.where("seq", "in", batch).execute())) found.set(note.seq, note);
  }
  return wanted.flatMap((seq) => found.get(seq) ?? []);
}
