import { EVOLVE, type Finding } from "../../capabilities/evolve/finding.ts";
import type { Gate } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, oneLine } from "../../kernel/text.ts";
import type { Todo } from "../../kernel/todo.ts";
import { quicklyMasked } from "../../providers/masking.ts";
import { allGoals } from "../../store/browse.ts";
import { contenders } from "../../store/gates.ts";
import { searchNotes } from "../../store/memory/find.ts";
import type { Reader } from "../../store/reader.ts";
import { searchRows } from "../../store/search.ts";
import { gateJson } from "../../views/gate-json.ts";
import type { Context } from "../context.ts";
import { text } from "../fields.ts";
import { defineUnlisted } from "../operation.ts";

/** Of each kind. */
const HITS = 8;
const MOST_WORDS = 8;

export interface Hit {
  kind: "goal" | "todo" | "turn" | "gate" | "finding" | "note";
  id: string;
  goal: string;
  title: string;
}

/** A note of the whole project is shown among those of the goal that it came from, or else of the newest. */
async function noteHits(reader: Reader, goals: readonly Goal[], query: string): Promise<Hit[]> {
  const hits: Hit[] = [];
  for (const [project, newest] of new Map(goals.map(({ project, id }) => [project, id]))) {
    if (hits.length >= HITS) break;
    const { notes } = await searchNotes(reader, { project, goal: null }, query, HITS - hits.length);
    for (const { id, goal, source, text } of notes)
      hits.push({ kind: "note", id, goal: goal ?? source.goal ?? newest, title: text });
  }
  return hits;
}

/** Every word must be in the title or the id, in any case. A turn is found by its id, and a note as `note search` does. */
async function search({ t, env }: Context, reader: Reader, query: string): Promise<Hit[]> {
  const words = oneLine(query).toLowerCase().split(" ").slice(0, MOST_WORDS);
  const isIn = (all: string): boolean => words.every((word) => all.toLowerCase().includes(word));
  // What the page masks must not be found out by asking for it a letter at a time.
  const has = (...texts: string[]): boolean => isIn(texts.join(" ")) && isIn(quicklyMasked(texts, env).join(" "));
  const goals = await allGoals(reader);
  const todos = await searchRows<Todo>(reader, "todos", words, ({ id, title }) => has(id, title), HITS);
  const gates = await searchRows<Gate>(reader, "gates", words, ({ id, title }) => has(id, title), HITS);
  // Pawl's own gates are stored in English, and read in the reader's language.
  const translated = (t.language === "en" ? [] : await contenders(reader, { withSnoozed: true }, SIZE.page))
    .filter((gate) => !has(gate.id, gate.title) && has(gateJson(gate, t).title))
    .map((row) => ({ goal: row.goalId, row }));
  // Other capabilities keep entries too, which are no findings.
  const evolving = new Set(goals.flatMap(({ id, capability }) => (capability?.name === EVOLVE ? id : [])));
  const isHit = ({ id, summary }: Finding, goal: string): boolean => evolving.has(goal) && has(id, summary);
  const findings = await searchRows<Finding>(reader, "entries", words, isHit, HITS);
  const hit = (kind: Hit["kind"], id: string, goal: string, title: string): Hit => ({ kind, id, goal, title });
  return [
    ...goals
      .filter(({ id, contract }) => has(id, contract.objective))
      .slice(-HITS)
      .reverse()
      .map(({ id, contract }) => hit("goal", id, id, contract.objective)),
    ...(await reader.rows("turn", words)).map(({ id, goalId, title }) => hit("turn", id, goalId, title)),
    ...[...translated, ...gates]
      .slice(0, HITS)
      .map(({ goal, row }) => hit("gate", row.id, goal, gateJson(row, t).title)),
    ...todos.map(({ goal, row }) => hit("todo", row.id, goal, row.title)),
    ...findings.map(({ goal, row }) => hit("finding", row.id, goal, row.summary)),
    ...(await noteHits(reader, goals, query)),
  ];
}

export const searchPage = defineUnlisted(
  { q: text("WORDS", "What to look for, in any language", SIZE.title) },
  async (context, { q }): Promise<{ hits: Hit[] }> => {
    const hits = await context.store.read((reader) => search(context, reader, q));
    const shown = (title: string): string => clip(oneLine(quicklyMasked(title, context.env)), SIZE.title);
    return { hits: hits.map((each) => ({ ...each, title: shown(each.title) })) };
  },
);
