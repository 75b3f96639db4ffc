import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { iso } from "../../kernel/duration.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { Language, Translator } from "../../kernel/language.ts";
import { forReport } from "../../kernel/leaks/exemptions.ts";
import { SIZE } from "../../kernel/limits.ts";
import { builtFile } from "../../providers/built.ts";
import { isFolder, writeWhole } from "../../providers/files.ts";
import type { Context } from "../context.ts";
import { optional, text, toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { goalIdField } from "../goal/contract-fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { type CapabilityPage, readCapability } from "../pages/capability.ts";
import { type ContractPage, readContract } from "../pages/contract.ts";
import { type CostPage, readCost } from "../pages/cost.ts";
import { type DiffPage, readGoalDiff } from "../pages/diff.ts";
import { type GoalPage, readGoal } from "../pages/goals.ts";
import { type InboxPage, inboxPage, readDecisions } from "../pages/inbox.ts";
import {
  type FindingsPage,
  type MonitorRow,
  type NotesPage,
  readFindings,
  readMonitors,
  readNotes,
} from "../pages/lists.ts";
import type { Paged } from "../pages/page.ts";
import type { GateRow, TodoRow, TurnRow } from "../pages/rows.ts";
import { COLUMN_NAMES, type Column, type GraphPage, readColumn, readGraph } from "../pages/todos.ts";
import { readTurn, readTurns, type TurnPage } from "../pages/turns.ts";
import { prepareViews, stateFileOf } from "../write-views.ts";
import { cannotWrite, forStrangers, requireOwnerToWrite, writeOut } from "./sending.ts";

const fields = {
  id: goalIdField,
  out: optional(
    text(
      "FILE",
      "Write it to this file (default: report.html in the goal's folder in .pawl/)",
      SIZE.path,
      (name) => name !== "-",
      "a file's name",
    ),
  ),
  no_diff: toggle("Leave the goal's changes to the code out"),
};

/** Only the latest turns bring their checks' output, which is most of a report's size. */
const TURNS_WITH_EVIDENCE = 20;

/** The first page of each of the goal's views. */
export interface ReportData extends GoalPage {
  language: Language;
  written_at: string;
  project: string;
  cards: InboxPage["cards"];
  board: { column: Column; todos: Paged<TodoRow> }[];
  graph: GraphPage;
  history: Paged<TurnRow>;
  latest: TurnPage[];
  cost: CostPage;
  decisions: Paged<GateRow>;
  shown: CapabilityPage;
  findings: FindingsPage;
  notes: NotesPage;
  monitors: Paged<MonitorRow>;
  contract: ContractPage;
  diff: DiffPage | null;
}

export interface Report {
  goal: string;
  file: string;
  bytes: number;
}

async function gather(context: Context, { id, project }: Goal, withDiff: boolean): Promise<ReportData> {
  const history = await readTurns(context, 1, SIZE.list);
  const [latest, board]: [TurnPage[], ReportData["board"]] = [[], []];
  for (const turn of history.rows.slice(0, TURNS_WITH_EVIDENCE))
    latest.push(await readTurn(context, { turn: turn.id }));
  for (const column of COLUMN_NAMES) board.push({ column, todos: await readColumn(context, column, 1, SIZE.list) });
  const notes = await readNotes(context, 1, SIZE.entries);
  // What other goals have taught the project is not this one's to give away.
  const own = notes.rows.filter(({ goal, source }) => (goal ?? source.goal) === id);
  return {
    ...(await readGoal(context)),
    ...{ language: context.t.language, written_at: iso(Date.now()), project: basename(project) },
    ...{
      history,
      latest,
      board,
      notes: { ...notes, rows: own.slice(0, SIZE.list), size: SIZE.list, total: own.length },
    },
    cards: (await inboxPage.run(context, { limit: SIZE.page, snoozed: "show" })).cards,
    graph: await readGraph(context),
    cost: await readCost(context),
    decisions: await readDecisions(context, 1, SIZE.list),
    shown: await readCapability(context, SIZE.list),
    findings: await readFindings(context, 1, SIZE.list),
    monitors: await readMonitors(context),
    contract: await readContract(context),
    diff: withDiff ? await readGoalDiff(context, { size: SIZE.page }) : null,
  };
}

/** Beside the goal's other views, where git does not see it and no turn takes it for its own change. */
function writeView({ id, project }: Goal, html: string): string {
  const file = join(dirname(stateFileOf(project, id)), "report.html");
  try {
    if (!isFolder(project)) throw new Error(`${project} is not a folder.`);
    prepareViews(project);
    writeWhole(file, html);
    return file;
  } catch (error) {
    throw cannotWrite(file, error);
  }
}

export const report = defineOperation({
  summary: "Write a goal as one read-only HTML file to send, with secrets and private paths masked",
  who: "anyone",
  writes: false,
  fields,
  positional: ["id"],
  example: "pawl report --out parser.html",
  async run(context: Context, { id, out, no_diff }: Parsed<typeof fields>): Promise<Report> {
    requireOwnerToWrite(context, out, "Leave out --out, and it goes among the goal's views in .pawl/.");
    const goal = await findGoal(context, id);
    const whole = await gather({ ...context, goal: goal.id }, goal, !no_diff);
    const data = await forStrangers(context, goal.project, whole, forReport);
    // The dashboard's own components, built for Node.
    const { render } = createRequire(import.meta.url)(builtFile("report.cjs")) as { render(data: ReportData): string };
    const html = render(data);
    const file = out === undefined ? writeView(goal, html) : writeOut(context, out, html);
    return { goal: goal.id, file, bytes: Buffer.byteLength(html) };
  },
  text: ({ file }: Report, t: Translator): string =>
    `✓ ${t`Wrote ${file}`}\n${t`Masking goes by patterns, so read it before you send it.`}`,
});
