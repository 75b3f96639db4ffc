import { badInput } from "../../kernel/errors.ts";
import { isGoalId, slug } from "../../kernel/goal.ts";
import type { Backlog } from "../../kernel/import/backlog.ts";
import { type IdOf, titleKey, wordsOf } from "../../kernel/import/identify.ts";
import { SIZE } from "../../kernel/limits.ts";
import { quoted } from "../../kernel/text.ts";
import { importsInto } from "../../store/imports.ts";
import type { Reader } from "../../store/reader.ts";
import { derivedId, digest } from "../../store/rows.ts";
import { freeId } from "../goal/add.ts";

/** Where the backlogs of one source are to go. */
export interface Destination {
  format: string;
  project: string;
  branches: string[];
  /** From `--id`. */
  id: string | undefined;
  /** From `--goal`, which names a goal that exists. */
  goal: string | null;
}

export interface Target {
  backlog: Backlog;
  id: string;
  isNew: boolean;
  /** The id of the record of this import, and the terms that it has offered before. */
  record: { id: string; terms: string[] };
}

const SAMPLE = 20;

/** Room is left for a number, should the id be taken. */
function idFrom(name: string): string {
  return isGoalId(name) && name.length < SIZE.id - 4 ? name : slug(name);
}

export function rowIds(format: string, goalId: string): IdOf {
  return (kind, key, twin = 0): string => derivedId(kind, goalId, format, key, twin);
}

/** A source that was moved or copied is known by its todos. */
async function holdsMostOf(reader: Reader, { items }: Backlog, idOf: IdOf): Promise<boolean> {
  const sample = items.slice(0, SAMPLE);
  const titles = new Map(sample.map((item) => [idOf("todo", item.key ?? titleKey(item)), wordsOf(item).title]));
  const todos = await reader.rows("todo", [...titles.keys()]);
  return todos.filter(({ id, title }) => titles.get(id) === title).length * 2 > titles.size;
}

async function requireJoinable(reader: Reader, id: string, to: Destination, isImported: boolean): Promise<boolean> {
  const goal = await reader.goal(id);
  if (!goal && to.goal !== null)
    throw badInput("unknown_goal", `There is no goal ${quoted(id)}.`, `To make it, use: --id ${id}`);
  if (!goal || (goal.project === to.project && (isImported || to.goal !== null))) return goal !== undefined;
  if (goal.project !== to.project)
    throw badInput("duplicate_id", `The goal ${id} belongs to the project ${goal.project}.`, "Choose another --id.");
  const hint = `Choose another --id, or add the todos to that goal with: --goal ${id}`;
  throw badInput("duplicate_id", `There is already a goal ${quoted(id)}.`, hint);
}

/** Each backlog's goal: the one that is named, or that it was imported into before, or else a new one. */
export async function targetsOf(
  reader: Reader,
  backlogs: readonly Backlog[],
  to: Destination,
  warnings: string[],
): Promise<Target[]> {
  const records = await importsInto(reader, to.project);
  const isImported = (id: string): boolean => records.some(({ goal }) => goal === id);
  const targets: Target[] = [];
  const isTaken = (id: string): boolean => targets.some((target) => target.id === id);
  const named = to.goal ?? to.id;
  for (const backlog of backlogs) {
    const origin = digest(to.format, backlog.origin);
    const earlier = records.filter(({ id }) => id === origin).map(({ goal }) => goal);
    const name = idFrom(backlog.name);
    const isWhole = backlogs.length === 1 || earlier.includes(named ?? "") || (backlog.isMain && !isTaken(named ?? ""));
    let id = named === undefined ? earlier[0] : isWhole ? named : idFrom(`${named}-${name}`);
    if (id === undefined && isImported(name) && (await holdsMostOf(reader, backlog, rowIds(to.format, name))))
      id = name;
    if (id !== undefined && isTaken(id)) id = undefined;
    const isNew = id === undefined || !(await requireJoinable(reader, id, to, isImported(id)));
    if (isNew) {
      const branches = [...to.branches, ...targets.map((target) => `pawl/${target.id}`)];
      const free = await freeId(reader, branches, { id, name, objective: backlog.objective });
      if (free !== (id ?? name)) warnings.push(`The id ${name} is taken, so its goal is called ${free}.`);
      id = free;
    }
    const terms = records.find((record) => record.id === origin && record.goal === id)?.terms ?? [];
    targets.push({ backlog, id: id ?? name, isNew, record: { id: origin, terms } });
  }
  return targets;
}
