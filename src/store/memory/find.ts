import { SIZE } from "../../kernel/limits.ts";
import type { KeptNote, Reach } from "../../kernel/memory/note.ts";
import { briefed, type Hits, matches, type Ranked, ranked } from "../../kernel/memory/rank.ts";
import { EVERY, PINNED, placesAsked, type Query, taughtTerm, wordsAsked } from "../../kernel/memory/terms.ts";
import type { NoteKind } from "../../kernel/slice.ts";
import { projectName } from "../projects.ts";
import type { Reader } from "../reader.ts";
import { inBatches } from "../rows.ts";
import type { Db } from "../schema.ts";
import { ALL_GOALS, filedUnder, notesNumbered, shelfOf } from "./shelves.ts";

/** However many notes there are, a query reads this many entries of the index, shared among its words. */
const [ENTRIES, ENTRIES_PER_WORD] = [4_000, 2_000];

/** The best matches by words alone are read whole, and ranked by all that is known of them. */
const CONTENDERS = 200;

/** A goal's latest lessons reach its next turns even with no word in common, as a handoff does. */
const LATEST_LESSONS = 20;

const KINDS: readonly NoteKind[] = ["lesson", "dismissal", "correction"];

/** The shelves that a reader sees and that hold anything, and how many notes are on them. */
interface View {
  project: string;
  shelves: string[];
  total: number;
}

export interface Page {
  notes: KeptNote[];
  total: number;
}

async function viewOf(db: Db, reach: Reach, kinds: readonly NoteKind[], isReviewer = false): Promise<View> {
  const [project, goal] = [projectName(db, reach.project), reach.goal];
  const ids = [...new Set([null, goal])].flatMap((goal) =>
    kinds.map((kind) => shelfOf({ project, goal }, kind, isReviewer)),
  );
  const filled = db.selectFrom("shelves").selectAll().where("id", "in", ids).where("notes", ">", 0);
  const rows = ids.length === 0 ? [] : await filled.execute();
  return { project, shelves: rows.map(({ id }) => id), total: rows.reduce((sum, { notes }) => sum + notes, 0) };
}

/** A person who names no goal sees the notes of all. */
function wholeViewOf(db: Db, { project, goal }: Reach): Promise<View> {
  return viewOf(db, { project, goal: goal ?? ALL_GOALS }, KINDS);
}

/** Those of `seqs` that are filed under a term. */
async function having(db: Db, { shelves }: View, term: string, seqs: readonly number[]): Promise<number[]> {
  const filed = db.selectFrom("note_terms").select("seq").where("shelf", "in", shelves).where("term", "=", term);
  const found: number[] = [];
  for (const batch of inBatches(seqs))
    found.push(...(await filed.where("seq", "in", batch).execute()).map(({ seq }) => seq));
  return found;
}

/**
 * Of a common word only the newest notes are read. An older one is still found if it has a rarer word of the query, is
 * among the `extra`, or is in use: those are looked up under each common word.
 */
async function rank(
  { db, now }: Reader,
  view: View,
  { words, paths, limit }: { words: Map<string, number>; paths: string[]; limit: number },
  extra: readonly number[],
): Promise<{ best: Ranked[]; found: number; isWhole: boolean }> {
  const { project, shelves, total } = view;
  const most = Math.max(limit, Math.min(ENTRIES_PER_WORD, Math.floor(ENTRIES / words.size)));
  const hits: (Hits & { term: string; read: number[] })[] = [];
  for (const [term, weight] of words) {
    const read = await filedUnder(db, shelves, term, most);
    hits.push({ term, weight, read, notes: new Set(read) });
  }
  const common = hits.filter(({ read }) => read.length === most);
  const inUse = db.selectFrom("kept_notes").select("seq").where("project", "=", project).where("used_at", ">", 0);
  const used = (await inUse.orderBy("used_at", "desc").limit(SIZE.page).execute()).map(({ seq }) => seq);
  const oldest = ({ read }: { read: number[] }): number => read.at(-1) ?? 0;
  const rarestFirst = hits.toSorted((a, b) => a.read.length - b.read.length || oldest(a) - oldest(b));
  const pool = [...new Set([...extra, ...used, ...rarestFirst.flatMap(({ read }) => read).slice(0, most)])];
  for (const word of common) {
    const unread = pool.filter((seq) => seq < oldest(word));
    for (const seq of await having(db, view, word.term, unread)) word.notes.add(seq);
  }
  const matched = matches(hits, total);
  const leading = [...matched].sort(([a, first], [b, second]) => second - first || b - a).map(([seq]) => seq);
  const seqs = [...extra, ...used.filter((seq) => matched.has(seq)), ...leading.slice(0, Math.max(limit, CONTENDERS))];
  const best = ranked(await notesNumbered(db, project, seqs), matched, { paths, total, now });
  return { best, found: matched.size, isWhole: common.length === 0 };
}

/** The pinned first, and then the newest. */
export async function listNotes({ db }: Reader, reach: Reach, limit: number): Promise<Page> {
  const { project, shelves, total } = await wholeViewOf(db, reach);
  const seqs = [...(await filedUnder(db, shelves, PINNED, limit)), ...(await filedUnder(db, shelves, EVERY, limit))];
  return { notes: await notesNumbered(db, project, [...new Set(seqs)].slice(0, limit)), total };
}

/** The best first, faded ones too. Unless `isWhole`, more notes match than `total` counts. */
export async function searchNotes(
  reader: Reader,
  reach: Reach,
  text: string,
  limit: number,
): Promise<Page & { isWhole: boolean }> {
  const view = await wholeViewOf(reader.db, reach);
  const pinned = await filedUnder(reader.db, view.shelves, PINNED, SIZE.list);
  const words = wordsAsked({ words: text, paths: [] }, true);
  const { best, found, isWhole } = await rank(reader, view, { words, paths: [], limit }, pinned);
  const notes = best.flatMap(({ note, score }) => (score > 0 ? note : []));
  return { notes: notes.slice(0, limit), total: found, isWhole };
}

/** For a prompt: the pinned notes, the `limit` most relevant others, and the goal's latest lessons. */
export async function rankedFor(
  reader: Reader,
  { project, id }: { project: string; id?: string },
  query: Query & { kinds?: readonly NoteKind[]; isReviewer?: boolean },
  limit: number,
): Promise<Ranked[]> {
  const { db, now } = reader;
  // Corrections have a place of their own in a brief.
  const view = await viewOf(
    db,
    { project, goal: id ?? null },
    query.kinds ?? ["lesson", "dismissal"],
    query.isReviewer,
  );
  if (view.total === 0) return [];
  const latest = id === undefined ? [] : await filedUnder(db, view.shelves, taughtTerm(id), LATEST_LESSONS);
  const extra = [...latest, ...(await filedUnder(db, view.shelves, PINNED, SIZE.list))];
  for (const place of placesAsked(query)) extra.push(...(await filedUnder(db, view.shelves, place, SIZE.page)));
  const { best } = await rank(reader, view, { words: wordsAsked(query, false), paths: query.paths, limit }, extra);
  return briefed(best, latest, limit, now);
}
