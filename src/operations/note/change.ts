import { badInput } from "../../kernel/errors.ts";
import { type KeptNote, requireMayForget } from "../../kernel/memory/note.ts";
import { quoted } from "../../kernel/text.ts";
import { changeNote, withdraw } from "../../store/memory/keep.ts";
import { lines } from "../../views/layout.ts";
import { type NoteJson, noteJson } from "../../views/note-json.ts";
import { noteLines } from "../../views/note-text.ts";
import type { Context } from "../context.ts";
import { id } from "../fields.ts";
import { findReach } from "../find.ts";
import { defineOperation, type Operation, type Parsed } from "../operation.ts";

const fields = { note: id("NOTE", "The note's id, from pawl note list") };

interface Change {
  summary: string;
  who: Operation["who"];
  done: "Pinned" | "Unpinned" | "Forgotten";
  change: (note: KeptNote, context: Context, now: number) => KeptNote | undefined;
}

function changing({ summary, who, done, change }: Change): Operation<typeof fields, { note: NoteJson }> {
  return defineOperation({
    ...{ summary, who, writes: true, fields, positional: ["note"] },
    async run(context: Context, { note: id }: Parsed<typeof fields>): Promise<{ note: NoteJson }> {
      const { project } = await findReach(context);
      return context.store.register(
        context.caller,
        async (registry) => {
          const { db, now } = registry;
          const note = await changeNote(db, { project, id }, (current) => change(current, context, now));
          if (!note)
            throw badInput("unknown_note", `This project has no note ${quoted(id)}.`, "See them with: pawl note list");
          if (done === "Forgotten" && note.kind === "correction") await withdraw(registry, note);
          await registry.emit(`note.${done.toLowerCase()}`, { note: id });
          return { note: noteJson(note, null, now) };
        },
        context.key,
      );
    },
    text: ({ note }: { note: NoteJson }): string => lines(`${done}:`, noteLines(note)),
  });
}

export const notePin = changing({
  summary: "Put a note in every brief that it can reach, so that it never fades",
  who: "owner",
  done: "Pinned",
  change: (note) => ({ ...note, pinned: true }),
});

export const noteUnpin = changing({
  summary: "Let a pinned note go only to the turns that it bears on",
  who: "owner",
  done: "Unpinned",
  change: (note, _, now) => (note.pinned ? { ...note, pinned: false, usedAt: now } : note),
});

export const noteForget = changing({
  summary: "Delete a note. An agent may delete only its own",
  who: "anyone",
  done: "Forgotten",
  change: (note, { caller }) => void requireMayForget(note, caller),
});
