import type { Goal } from "../../kernel/goal.ts";
import { used } from "../../kernel/memory/note.ts";
import type { Query } from "../../kernel/memory/terms.ts";
import type { Todo } from "../../kernel/todo.ts";
import { rankedFor } from "../../store/memory/find.ts";
import { changeNote } from "../../store/memory/keep.ts";
import type { NoteJson } from "../../views/note-json.ts";
import type { Context } from "../context.ts";
import { presentNotes } from "./files.ts";

const NOTES_PER_TURN = 10;

export function queryFor({ contract: { objective, scope } }: Goal, todo: Todo | null): Query {
  if (!todo) return { words: objective, paths: scope };
  return { words: `${todo.title} ${todo.expectedOutput ?? ""}`, paths: todo.paths, background: objective };
}

export interface Briefed {
  /** Where the turn starts. By default, the caller's checkout. */
  commit?: string;
  /** It gets only what the owner wrote or pinned. */
  isReviewer?: boolean;
}

/** The notes for a turn in a goal, or in a project alone. Each that bears on it counts as used. */
export async function briefedNotes(
  context: Context,
  of: { project: string; id?: string },
  query: Query,
  { commit, isReviewer = false }: Briefed = {},
): Promise<NoteJson[]> {
  const chosen = await context.store.read((reader) => rankedFor(reader, of, { ...query, isReviewer }, NOTES_PER_TURN));
  const bearing = chosen.filter(({ score }) => score > 0);
  if (bearing.length > 0) {
    await context.store.register(context.caller, async ({ db, now }) => {
      for (const { note } of bearing) await changeNote(db, note, (current) => used(current, now));
    });
  }
  return presentNotes(
    context,
    of,
    chosen.map(({ note }) => note),
    commit,
  );
}
