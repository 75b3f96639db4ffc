import type { Goal } from "../../kernel/goal.ts";
import { covers, fromTransition, gistOf, type KeptNote, type NewNote, repeated } from "../../kernel/memory/note.ts";
import { EVERY, termsOf } from "../../kernel/memory/terms.ts";
import type { Changes } from "../../kernel/slice.ts";
import { projectName } from "../projects.ts";
import type { Reader } from "../reader.ts";
import { digest, inBatches, parsed } from "../rows.ts";
import type { Db } from "../schema.ts";
import { filedUnder, notesNumbered, shelfOf, shelvesOf } from "./shelves.ts";

function named<Note extends { project: string }>(db: Db, note: Note): Note {
  return { ...note, project: projectName(db, note.project) };
}

/** A repeat gets the id of the note that it repeats. */
function idOf({ project, goal, kind, text }: NewNote): string {
  return `note_${digest(project, goal, kind, gistOf(text)).slice(0, 12)}`;
}

/** Goals share their project's notes, so a goal's lock is not enough. This locks the project's row, and numbers a note. */
async function lock(db: Db, project: string, adding: 0 | 1 = 0): Promise<number> {
  const row = db.updateTable("projects").set((is) => ({ last_note: is("last_note", "+", adding) }));
  return (await row.where("root", "=", project).returning("last_note").executeTakeFirstOrThrow()).last_note;
}

async function noteById(db: Db, id: string): Promise<KeptNote | undefined> {
  return parsed<KeptNote>(await db.selectFrom("kept_notes").select("data").where("id", "=", id).execute())[0];
}

/** A note's terms by shelf. Pinning can change its shelves too. */
function filingOf(note: KeptNote | undefined): Map<string, Set<string>> {
  if (!note) return new Map();
  const terms = new Set(termsOf(note));
  return new Map(shelvesOf(note).map((shelf) => [shelf, terms]));
}

/** Adds, changes or removes a note, with its terms and the counts of its shelves. */
async function replace(
  db: Db,
  note: KeptNote,
  before: KeptNote | undefined,
  after: KeptNote | undefined,
): Promise<void> {
  const { id, project, seq } = note;
  if (before) await db.deleteFrom("kept_notes").where("id", "=", id).execute();
  if (after) {
    const row = { id, project, seq, used_at: after.uses > 0 ? (after.usedAt ?? 0) : 0, data: JSON.stringify(after) };
    await db.insertInto("kept_notes").values(row).execute();
  }
  const [old, next] = [filingOf(before), filingOf(after)];
  for (const shelf of new Set([...old.keys(), ...next.keys()])) {
    const [had, has] = [old.get(shelf) ?? new Set<string>(), next.get(shelf) ?? new Set<string>()];
    const notes = Number(has.has(EVERY)) - Number(had.has(EVERY));
    const filed = db.deleteFrom("note_terms").where("shelf", "=", shelf).where("seq", "=", seq);
    for (const gone of inBatches([...had].filter((term) => !has.has(term))))
      await filed.where("term", "in", gone).execute();
    for (const added of inBatches([...has].filter((term) => !had.has(term)).map((term) => ({ shelf, term, seq }))))
      await db.insertInto("note_terms").values(added).execute();
    if (notes === 0) continue;
    await db
      .insertInto("shelves")
      .values({ id: shelf, notes })
      .onConflict((it) => it.column("id").doUpdateSet((is) => ({ notes: is("shelves.notes", "+", notes) })))
      .execute();
  }
}

export async function keepNote(db: Db, given: NewNote): Promise<{ note: KeptNote; isNew: boolean }> {
  const said = named(db, given);
  const seq = await lock(db, said.project, 1);
  const id = idOf(said);
  const wider = said.goal === null ? undefined : await noteById(db, idOf({ ...said, goal: null }));
  const before = (await noteById(db, id)) ?? (wider && covers(wider, said) ? wider : undefined);
  const note = before ? repeated(before, { id, seq, ...said }) : { id, seq, ...said };
  if (before) await replace(db, before, before, undefined);
  await replace(db, note, undefined, note);
  return { note, isNew: !before };
}

/** Keeps a note from another store as it was, unless the project has its words already. */
export async function restoreNote(db: Db, given: NewNote): Promise<void> {
  const said = named(db, given);
  const id = idOf(said);
  if (await noteById(db, id)) return;
  const note = { ...said, id, seq: await lock(db, said.project, 1) };
  await replace(db, note, undefined, note);
}

/** Gives a note of this project to `change`, which forgets it by returning nothing. Nothing comes back if there is none. */
export async function changeNote(
  db: Db,
  note: Pick<KeptNote, "project" | "id">,
  change: (note: KeptNote) => KeptNote | undefined,
): Promise<KeptNote | undefined> {
  const { project, id } = named(db, note);
  if ((await noteById(db, id))?.project !== project) return undefined;
  await lock(db, project);
  const before = await noteById(db, id);
  if (!before) return undefined;
  const after = change(before);
  await replace(db, before, before, after);
  return after ?? before;
}

/** Takes a forgotten correction out of those that its goal's briefs carry, however often it was given. */
export async function withdraw(reader: Reader, { goal: id, text }: KeptNote): Promise<void> {
  const goal = await reader.goal(id ?? "");
  if (!goal) return;
  for (const { seq } of (await reader.corrections(goal)).filter(
    (correction) => gistOf(correction.text) === gistOf(text),
  ))
    await reader.db.deleteFrom("notes").where("goal_id", "=", goal.id).where("seq", "=", seq).execute();
}

export async function takeNote(db: Db, ...noted: Parameters<typeof fromTransition>): Promise<void> {
  for (const said of fromTransition(...noted).map((note) => named(db, note))) {
    if (noted[0].isRetraction) await changeNote(db, { project: said.project, id: idOf(said) }, () => undefined);
    else await keepNote(db, said);
  }
}

/** Writes what one transition noted, and forgets the corrections that it withdrew. */
export async function saveNotes(db: Db, { goal, notes, turns }: Changes, before: Goal): Promise<void> {
  const { id, project } = named(db, goal);
  if (goal.correctionsAfter !== before.correctionsAfter) {
    const seqs = await filedUnder(db, [shelfOf({ project, goal: id }, "correction")], EVERY, Number.MAX_SAFE_INTEGER);
    for (const note of await notesNumbered(db, project, seqs)) await changeNote(db, note, () => undefined);
  }
  for (const note of notes) {
    const { kind, ...data } = note;
    const row = { goal_id: id, seq: note.seq, kind, data: JSON.stringify(data) };
    if (kind === "news" || kind === "correction") await db.insertInto("notes").values(row).execute();
    await takeNote(
      db,
      note,
      goal,
      turns.find(({ id }) => id === note.turn),
    );
  }
}
