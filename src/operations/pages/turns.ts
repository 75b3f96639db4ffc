import { join } from "node:path";
import { HOST_LOG } from "../../hosts/host-log.ts";
import { loadHost } from "../../hosts/load-host.ts";
import { AGENT_CLIS } from "../../hosts/names.ts";
import { SIZE } from "../../kernel/limits.ts";
import { type FileWindow, readWindow } from "../../providers/file-window.ts";
import { turnsOf } from "../../store/browse.ts";
import { type EvidenceJson, evidenceJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { choice, id, number, optional } from "../fields.ts";
import { findGoal, findRow } from "../find.ts";
import { BRIEF_FILE, turnFolderOf } from "../turn-folder.ts";
import { definePage, type Paged, paged, pageField } from "./page.ts";
import { type GateRow, gateRow, type TurnRow, turnRow } from "./rows.ts";

export const turnField = id("TURN", "The turn's id, from pawl history");

const WINDOW_BYTES = 65_536;

export interface TurnPage {
  turn: TurnRow;
  evidence: EvidenceJson[];
  /** Those that it asked. */
  gates: GateRow[];
}

export interface FilePage {
  /** Null for a turn by hand or on another machine, and once `pawl gc` has removed its files. */
  window: FileWindow | null;
  /** What the agent did in that window, for a host whose log is events. */
  activities: string[] | null;
}

export async function readTurns(context: Context, page?: number, size: number = SIZE.page): Promise<Paged<TurnRow>> {
  const goal = await findGoal(context);
  return paged({ page, size, total: goal.seq.turn }, async (stretch) => {
    const turns = await context.store.read((reader) => turnsOf(reader, goal, stretch));
    return turns.map((turn) => turnRow(turn, context.t));
  });
}

export const turnsPage = definePage(pageField, (context, { page }) => readTurns(context, page));

export async function readTurn(context: Context, input: { turn: string }): Promise<TurnPage> {
  const turn = await findRow(context, "turn", input.turn);
  const goal = await findGoal(context, turn.goalId);
  return context.store.read(async (reader) => ({
    turn: turnRow(turn, context.t),
    evidence: (await reader.evidence(turn.evidence)).map(evidenceJson),
    gates: (await reader.rows("gate", turn.gates)).map((gate) => gateRow(gate, goal, context.t)),
  }));
}

export const turnPage = definePage({ turn: turnField }, readTurn);

const offset = optional(number("N", "A place in the file, in bytes", { min: 0, max: 2 ** 40, whole: true }));

/** With neither `from` nor `to`, the end of the file. */
export const filePage = definePage(
  { turn: turnField, file: choice("Which file", ["brief", "output"]), from: offset, to: offset },
  async (context, { file, ...input }): Promise<FilePage> => {
    const turn = await findRow(context, "turn", input.turn);
    const path = join(turnFolderOf(context.home, turn.id), file === "brief" ? BRIEF_FILE : HOST_LOG);
    const window = readWindow(path, input, WINDOW_BYTES) ?? null;
    const cli = file === "output" ? AGENT_CLIS.find((name) => name === turn.host) : undefined;
    const { activitiesIn } = cli ? await loadHost(cli) : {};
    return { window, activities: window && activitiesIn ? window.text.split("\n").flatMap(activitiesIn) : null };
  },
);
