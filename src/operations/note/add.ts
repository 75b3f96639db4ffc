import { refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { masked } from "../../providers/masking.ts";
import { keepNote } from "../../store/memory/keep.ts";
import { lines } from "../../views/layout.ts";
import { type NoteJson, noteJson } from "../../views/note-json.ts";
import { noteLines } from "../../views/note-text.ts";
import { readSettings } from "../config/settings.ts";
import type { Context } from "../context.ts";
import { glob, repeated, text, toggle } from "../fields.ts";
import { findReach } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { seenNow } from "./files.ts";

const fields = {
  text: text("TEXT", "What later turns should know", SIZE.note),
  path: repeated(
    glob(
      "Files that it is about, from the project's root. It goes to todos there, and is marked stale when they change",
    ),
  ),
  pin: toggle("Put it in every brief. Only the owner may"),
};

export interface NoteAdded {
  note: NoteJson;
  /** The note was there already. */
  duplicate: boolean;
}

export const noteAdd = defineOperation({
  summary: "Keep a note for the project's later turns, or with --goal for one goal's",
  who: "anyone",
  writes: true,
  fields,
  positional: ["text"],
  example: 'pawl note add "Run the migration before the lease tests" --path src/store',
  async run(context: Context, input: Parsed<typeof fields>): Promise<NoteAdded> {
    const { caller, store, turn, key } = context;
    if (input.pin && caller.role !== "owner")
      throw refusal("owner_only", "Only the owner may pin a note.", "Add it without --pin.");
    const { project, goal } = await findReach(context);
    await readSettings(context);
    // Masked before it is stored, or a search could confirm a guess at the secret.
    const text = await masked(input.text.trim(), context.env);
    const paths = [...new Set(input.path)];
    const seen = await seenNow(context, project, paths);
    return store.register(
      caller,
      async (registry) => {
        const { db, now } = registry;
        const [own] = await registry.rows("turn", turn === null ? [] : [turn]);
        await registry.connect(project);
        const { note, isNew } = await keepNote(db, {
          ...{ project, goal: context.goal, kind: "lesson", text, by: caller.role, paths, seen },
          source: { agent: caller.agent ?? own?.agent ?? null, goal, turn: own?.id ?? null, finding: null },
          ...{ taughtIn: own?.goalId ?? null, pinned: input.pin ?? false, at: now, uses: 0, usedAt: now },
        });
        await registry.emit("note.added", { note: note.id });
        return { note: noteJson(note, null, now), duplicate: !isNew };
      },
      key,
    );
  },
  text: ({ note, duplicate }: NoteAdded): string => lines(duplicate ? "Already noted:" : "Noted:", noteLines(note)),
});
