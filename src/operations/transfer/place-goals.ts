import { badInput } from "../../kernel/errors.ts";
import { eventMark, ROW_TYPES } from "../../kernel/import/export-record.ts";
import { quoted } from "../../kernel/text.ts";
import { projectName } from "../../store/projects.ts";
import type { Reader } from "../../store/reader.ts";
import { derivedId, digest } from "../../store/rows.ts";
import { historyOf } from "../../store/transfer/read-out.ts";
import { ownersOf } from "../../store/transfer/write-in.ts";
import type { Survey, Surveyed } from "./survey-export.ts";

/** How the file's copy of a goal stands to the store's: there is none, or it is `later`, `known`, or `apart`. */
export type Relation = "new" | "later" | "known" | "apart";

export interface Placed {
  found: Surveyed;
  /** Its id in this store. */
  id: string;
  relation: Relation;
  /** The ids in the file of the rows that this goal has already. */
  known: Set<string>;
}

export interface Placement {
  /** By their ids in the file. */
  goals: Map<string, Placed>;
  /** The ids of rows and entries that mean something else in this store, each with its stand-in. */
  renamed: Map<string, string>;
}

async function relationOf({ db }: Reader, id: string, { history }: Surveyed): Promise<Relation> {
  let shared = 0;
  for await (const events of historyOf(db, id)) {
    for (const event of events) {
      if (shared === history.length) return "known";
      if (eventMark(event) !== history[shared++]) return "apart";
    }
  }
  return shared === history.length ? "known" : "later";
}

/** The first id that is free or is this goal's already. A goal is told by its project and the moment that it was made. */
async function idFor(reader: Reader, { goal }: Surveyed, wanted: string | undefined, used: string[]): Promise<string> {
  for (let number = 1; ; number++) {
    const id = wanted ?? (number === 1 ? goal.id : `${goal.id}-${number}`);
    const other = await reader.goal(id);
    if (other ? other.project === goal.project && other.createdAt === goal.createdAt : !used.includes(id)) return id;
    if (wanted !== undefined)
      throw badInput("duplicate_id", `There is already a goal ${quoted(id)}.`, "Give another --id, or leave it out.");
  }
}

/** Gives a stand-in to each row whose id another goal has. Returns the rows that are this goal's already. */
async function renameRows({ db }: Reader, id: string, { ids }: Surveyed, { renamed }: Placement): Promise<Set<string>> {
  const known = new Set<string>();
  for (const type of ROW_TYPES) {
    const taken = new Map<string, string>();
    for (const [row, owner] of await ownersOf(db, type, ids[type])) {
      if (owner === id) known.add(row);
      else taken.set(derivedId(type, id, row), row);
    }
    for (const [standIn, row] of taken) renamed.set(row, standIn);
    for (const standIn of (await ownersOf(db, type, [...taken.keys()])).keys()) known.add(taken.get(standIn) ?? "");
  }
  return known;
}

/** A finding's number is given by its store, so two stores can give one number to two faults. */
async function renameEntries({ db }: Reader, project: string, survey: Survey, placement: Placement): Promise<void> {
  const again = [...placement.goals.values()].flatMap(({ id, relation }) =>
    relation === "later" || relation === "known" ? id : [],
  );
  for (const { id, summary } of survey.entries.filter(({ id }) => /-\d+$/.test(id))) {
    const rows = await db.selectFrom("entries").selectAll().where("id", "=", id).execute();
    const isSame = ({ goal_id, project: root, data }: (typeof rows)[number]): boolean =>
      root === projectName(db, project) &&
      (JSON.parse(data).summary === summary || (rows.length === 1 && again.includes(goal_id)));
    if (rows.length === 0 || rows.some(isSame) || placement.renamed.has(id)) continue;
    const number =
      1_000_000 + (Number.parseInt(digest(projectName(db, project), id, summary).slice(0, 8), 16) % 9_000_000);
    placement.renamed.set(id, id.replace(/\d+$/, String(number)));
  }
}

/** Finds each goal's place in the store. The same file always gets the same ids, so that a repeat finds its rows. */
export async function placeGoals(reader: Reader, project: string, survey: Survey, wanted?: string): Promise<Placement> {
  const placement: Placement = { goals: new Map(), renamed: new Map() };
  for (const found of survey.goals) {
    const others = survey.goals.flatMap((other) => (other === found ? [] : other.goal.id));
    const id = await idFor(reader, found, wanted, [...others, ...[...placement.goals.values()].map(({ id }) => id)]);
    const relation = (await reader.goal(id)) ? await relationOf(reader, id, found) : "new";
    placement.goals.set(found.goal.id, { found, id, relation, known: await renameRows(reader, id, found, placement) });
  }
  await renameEntries(reader, project, survey, placement);
  return placement;
}

/** A value of the file with the ids that it has in this store, wherever they are named. */
export function withOwnIds<Value>({ renamed }: Placement, value: Value): Value {
  if (renamed.size === 0) return value;
  const own = (text: string): string =>
    text.replace(/(?<![a-z])[a-z]+_\w+|\b[A-Z]+-\d+-\d+/g, (id) => renamed.get(id) ?? id);
  return JSON.parse(JSON.stringify(value), (_key, each: unknown) => (typeof each === "string" ? own(each) : each));
}
