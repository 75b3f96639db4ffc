import { SIZE } from "../../kernel/limits.ts";
import { listNotes, searchNotes } from "../../store/memory/find.ts";
import { lines, moreRows } from "../../views/layout.ts";
import type { NoteJson } from "../../views/note-json.ts";
import { noteLines } from "../../views/note-text.ts";
import type { Context } from "../context.ts";
import { words } from "../fields.ts";
import { findReach } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";
import { presentNotes } from "./files.ts";

export interface NoteList {
  notes: NoteJson[];
  total: number;
}

export interface NotesFound extends NoteList {
  /** False when a word is so common that not all of its notes were counted. */
  total_is_exact: boolean;
}

export const noteList = defineOperation({
  summary: "List the project's notes, or with --goal those that reach one goal; the pinned first",
  who: "anyone",
  writes: false,
  fields: paging,
  async run(context: Context, input: Parsed<typeof paging>): Promise<NoteList> {
    const reach = await findReach(context);
    const { notes, total } = await context.store.read((reader) => listNotes(reader, reach, pageSize(input)));
    return { notes: await presentNotes(context, reach, notes), total };
  },
  text: ({ notes, total }: NoteList): string =>
    lines(notes.map(noteLines), moreRows(notes.length, total)) || "No notes. Add one with: pawl note add TEXT",
});

const fields = { words: words("What to look for, in any language", SIZE.objective), ...paging };

export const noteSearch = defineOperation({
  summary: "Find notes by their words, the best match first",
  who: "anyone",
  writes: false,
  fields,
  positional: ["words"],
  example: "pawl note search lease 迁移",
  async run(context: Context, input: Parsed<typeof fields>): Promise<NotesFound> {
    const reach = await findReach(context);
    const found = await context.store.read((reader) => searchNotes(reader, reach, input.words, pageSize(input)));
    const notes = await presentNotes(context, reach, found.notes);
    return { notes, total: found.total, total_is_exact: found.isWhole };
  },
  text: ({ notes, total, total_is_exact }: NotesFound): string =>
    lines(
      notes.map(noteLines),
      total_is_exact ? moreRows(notes.length, total) : `… of ${total} or more. Add a rarer word, or use --all.`,
    ) || "No note has any of these words. See them all with: pawl note list",
});
