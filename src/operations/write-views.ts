import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";

import { SIZE } from "../kernel/limits.ts";
import { UNFINISHED_QUEUES } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { isFolder, writeWhole } from "../providers/files.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { safeJson } from "../views/plain.ts";
import { stateFile } from "../views/state-file.ts";
import { todoJson } from "../views/todo-json.ts";
import { evidenceJson, turnJson } from "../views/turn-json.ts";
import { runReport } from "../views/turn-text.ts";
import type { Context } from "./context.ts";
import { firstHeadlines } from "./inbox/cards.ts";
import { presentGoal, presentQuota } from "./present.ts";

const TURNS_SHOWN = 10;

export function stateFileOf(project: string, goalId: string): string {
  return join(project, ".pawl", "goals", goalId, "STATE.md");
}

function runsFolderOf(project: string, goalId: string): string {
  return join(project, ".pawl", "goals", goalId, "runs");
}

function reportOf(project: string, turn: Turn, ending: "md" | "json"): string {
  return join(runsFolderOf(project, turn.goalId), `${String(turn.seq).padStart(4, "0")}-${turn.id}.${ending}`);
}

/** Each turn that has ended has two files, unless someone deleted them. */
export function hasAllReports({ id, project, seq, liveTurns }: Goal): boolean {
  const folder = runsFolderOf(project, id);
  const reports = isFolder(folder) ? readdirSync(folder).filter((name) => /^\d+-turn_\w+\.(md|json)$/.test(name)) : [];
  return reports.length === 2 * (seq.turn - liveTurns.length);
}

/** The store has the truth, so failing to write a view only warns. */
export function warnOfViews(context: Context, error: unknown): void {
  context.report({ type: "warning", text: `The files in .pawl/ are not up to date: ${messageOf(error)}` });
}

/** Makes `.pawl/`, which ignores itself so that git never shows it. */
export function prepareViews(project: string): void {
  const folder = join(project, ".pawl");
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) throw new Error(`${folder} is a link.`);
  if (!existsSync(join(folder, ".gitignore"))) writeWhole(join(folder, ".gitignore"), "*\n");
}

/** Writes `STATE.md`, and a report for each of `turns` that has ended. */
export async function writeViews(context: Context, goalId: string, turns: readonly Turn[]): Promise<void> {
  const { store, caller, env } = context;
  try {
    const { row, ...shown } = await store.consider(goalId, caller, (state) => ({
      row: state.goal,
      ...presentGoal(state),
      ...presentQuota(state),
    }));
    if (!isFolder(row.project)) return;
    prepareViews(row.project);
    const { todos, ...lists } = await store.read(async (reader) => ({
      todos: (await reader.todos(row, [...UNFINISHED_QUEUES, "done"], SIZE.page)).map((todo) =>
        todoJson(todo, row.contract, reader.now),
      ),
      cards: await firstHeadlines(reader, row, SIZE.page),
      turns: (await reader.turns({ goal: goalId }, TURNS_SHOWN)).map(({ id, resultKind, title }) => ({
        id,
        result_kind: resultKind,
        title,
      })),
    }));
    // Of a todo the page shows only its title, and masking all the rest would slow every write.
    const { titles, ...page } = quicklyMasked({ ...shown, ...lists, titles: todos.map(({ title }) => title) }, env);
    const listed = todos
      .map((todo, i) => ({ ...todo, title: titles[i] ?? "" }))
      .filter(({ errand, status }) => !errand || status !== "done");
    writeWhole(stateFileOf(row.project, goalId), stateFile({ ...page, todos: listed }));

    for (const turn of turns.filter(({ endedAt }) => endedAt !== null)) {
      const evidence = (await store.read((reader) => reader.evidence(turn.evidence))).map(evidenceJson);
      const report = quicklyMasked({ ...turnJson(turn), evidence }, env);
      writeWhole(reportOf(row.project, turn, "json"), `${safeJson(report, 2)}\n`);
      writeWhole(reportOf(row.project, turn, "md"), runReport(report, report.evidence));
    }
  } catch (error) {
    warnOfViews(context, error);
  }
}
