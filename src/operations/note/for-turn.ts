import type { Goal } from "../../kernel/goal.ts";
import { used } from "../../kernel/memory/note.ts";
import type { Todo } from "../../kernel/todo.ts";
import { rankedFor } from "../../store/memory/find.ts";
import { changeNote } from "../../store/memory/keep.ts";
import type { NoteJson } from "../../views/note-json.ts";
import type { Context } from "../context.ts";
import { presentNotes } from "./files.ts";

const NOTES_PER_TURN = 10;

/** The notes for a turn that starts from `commit`, or from the caller's checkout. Each that bears on it counts as used. */
export async function briefedNotes(
  context: Context,
  goal: Goal,
  todo: Todo | null,
  commit?: string,
): Promise<NoteJson[]> {
  const { objective, scope } = goal.contract;
  const query = todo
    ? { words: `${todo.title} ${todo.expectedOutput ?? ""}`, paths: todo.paths, background: objective }
    : { words: objective, paths: scope };
  const chosen = await context.store.read((reader) => rankedFor(reader, goal, query, NOTES_PER_TURN));
  const bearing = chosen.filter(({ score }) => score > 0);
  if (bearing.length > 0) {
    await context.store.register(context.caller, async ({ db, now }) => {
      for (const { note } of bearing) await changeNote(db, note, (current) => used(current, now));
    });
  }
  const notes = chosen.map(({ note }) => note);
  return presentNotes(context, goal, notes, commit);
}
