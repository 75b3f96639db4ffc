import { turnFolderOf } from "../../providers/data-folder.ts";
import { isFolder } from "../../providers/files.ts";
import { type EvidenceJson, evidenceJson, type TurnJson, turnJson } from "../../views/turn-json.ts";
import { turnText } from "../../views/turn-text.ts";
import type { Context } from "../context.ts";
import { id } from "../fields.ts";
import { findRow } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";

export const turnIdField = id("TURN", "The turn's id, from pawl history");

const fields = { turn: turnIdField };

export interface ShownTurn {
  turn: TurnJson;
  evidence: EvidenceJson[];
  /** The folder with its brief and its host's log, if this machine has it. */
  files: string | null;
}

export const turnShow = defineOperation({
  summary: "Show one turn: its verdict, what it changed, and each check's output",
  who: "anyone",
  writes: false,
  fields,
  positional: ["turn"],
  async run(context: Context, input: Parsed<typeof fields>): Promise<ShownTurn> {
    const turn = await findRow(context, "turn", input.turn);
    const evidence = await context.store.read((reader) => reader.evidence(turn.evidence));
    const folder = turnFolderOf(context.home, turn.id);
    return { turn: turnJson(turn), evidence: evidence.map(evidenceJson), files: isFolder(folder) ? folder : null };
  },
  text: ({ turn, evidence, files }: ShownTurn): string => turnText(turn, evidence, files),
});
