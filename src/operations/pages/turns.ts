import { join } from "node:path";
import { HOST_LOG } from "../../hosts/host-log.ts";
import { loadHost } from "../../hosts/load-host.ts";
import { AGENT_CLIS } from "../../hosts/names.ts";
import { type Evidence, passed } from "../../kernel/evidence.ts";
import { SIZE } from "../../kernel/limits.ts";
import { BRIEF_FILE, turnFolderOf } from "../../providers/data-folder.ts";
import { type FileWindow, readWindow } from "../../providers/file-window.ts";
import { turnsOf } from "../../store/browse.ts";
import { type EvidenceJson, evidenceJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { choice, number, optional } from "../fields.ts";
import { findGoal, findRow } from "../find.ts";
import { defineUnlisted } from "../operation.ts";
import { turnIdField } from "../overview/turn-show.ts";
import { findSite } from "../site.ts";
import { type Paged, paged, pageField } from "./page.ts";
import { type GateRow, gateRow, type TurnRow, turnRow, turnRows } from "./rows.ts";

const WINDOW_BYTES = 65_536;

/** The turn's work, that with the protected files as approved, what it began on, or an earlier try. Null is unknown. */
export type RanOn = "change" | "approved" | "before" | "earlier" | null;

export interface TurnPage {
  turn: TurnRow;
  evidence: (EvidenceJson & { ran_on?: RanOn })[];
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
  return context.store.read((reader) =>
    paged({ page, size, total: goal.seq.turn }, async (stretch) =>
      turnRows(reader, await turnsOf(reader, goal, stretch), context.t),
    ),
  );
}

export const turnsPage = defineUnlisted(pageField, (context, { page }) => readTurns(context, page));

export async function readTurn(context: Context, input: { turn: string }): Promise<TurnPage> {
  const turn = await findRow(context, "turn", input.turn);
  const goal = await findGoal(context, turn.goalId);
  const repo = turn.commit === null ? undefined : (await findSite(context, turn.goalId, [turn.commit]))?.repo;
  const tree = (await repo?.resolve(`${turn.commit}`))?.tree;
  return context.store.read(async (reader) => {
    const runs = await reader.evidence(turn.evidence);
    return {
      turn: turnRow(turn, context.t, ...(await reader.rows("todo", turn.todo === null ? [] : [turn.todo]))),
      evidence: runs.map((run) => ({ ...evidenceJson(run), ran_on: ranOn(runs, run, tree) })),
      gates: (await reader.rows("gate", turn.gates)).map((gate) => gateRow(gate, goal, context.t)),
    };
  });
}

/**
 * One check may pass and fail in one turn, and then what it ran on says why. After its run with the change, it is run
 * elsewhere for two reasons only: a pass again with the approved files, and a failure again without the change.
 */
function ranOn(runs: readonly Evidence[], run: Evidence, tree: string | undefined): RanOn {
  if (tree === undefined || run.tree === null) return null;
  if (run.tree === tree) return "change";
  const own = runs
    .slice(0, runs.indexOf(run))
    .findLast((other) => other.tree === tree && other.command === run.command);
  if (own) return passed(own) ? "approved" : "before";
  return run.purpose === "check" ? "earlier" : null;
}

export const turnPage = defineUnlisted({ turn: turnIdField }, readTurn);

const offset = optional(number("N", "A place in the file, in bytes", { min: 0, max: 2 ** 40, whole: true }));

/** With neither `from` nor `to`, the end of the file. */
export const filePage = defineUnlisted(
  { turn: turnIdField, file: choice("Which file", ["brief", "output"]), from: offset, to: offset },
  async (context, { file, ...input }): Promise<FilePage> => {
    const turn = await findRow(context, "turn", input.turn);
    const path = join(turnFolderOf(context.home, turn.id), file === "brief" ? BRIEF_FILE : HOST_LOG);
    const window = readWindow(path, input, WINDOW_BYTES) ?? null;
    const cli = file === "output" ? AGENT_CLIS.find((name) => name === turn.host) : undefined;
    const { activitiesIn } = cli ? await loadHost(cli) : {};
    return { window, activities: window && activitiesIn ? window.text.split("\n").flatMap(activitiesIn) : null };
  },
);
