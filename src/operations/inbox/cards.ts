import { inOrderOfNeed } from "../../kernel/attention.ts";
import type { Gate } from "../../kernel/gate.ts";
import { workHeld } from "../../kernel/gate.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { isClosed } from "../../kernel/todo.ts";
import { type Among, contenders, countOpen, dependentsBelow } from "../../store/gates.ts";
import type { Reader } from "../../store/reader.ts";
import { type Card, type CardFacts, cardOf } from "../../views/gate-json.ts";

/** Each gate with its goal and the work that waits behind it now. */
export async function cardFacts(reader: Reader, gates: readonly Gate[]): Promise<CardFacts[]> {
  const goals = new Map<string, Goal | undefined>();
  for (const { goalId } of gates) if (!goals.has(goalId)) goals.set(goalId, await reader.goal(goalId));
  const named = await reader.rows("todo", [...new Set(gates.flatMap(({ todos }) => todos))]);
  const unfinished = new Map(named.filter((todo) => !isClosed(todo)).map((todo) => [todo.id, todo]));
  const dependents = await dependentsBelow(reader, [...unfinished.keys()]);
  return gates.flatMap((gate) => {
    const goal = goals.get(gate.goalId);
    const todos = gate.todos.flatMap((id) => unfinished.get(id) ?? []);
    const ids = todos.map(({ id }) => id);
    return goal ? [{ gate, goal, todos, held: workHeld(gate, goal, ids, dependents) }] : [];
  });
}

/** The open gates that matter most, and how many are open. */
export async function firstGates(
  reader: Reader,
  among: Among,
  limit: number,
): Promise<{ first: CardFacts[]; total: number }> {
  const total = await countOpen(reader, among);
  const gates = total === 0 ? [] : await contenders(reader, among, Math.min(total + 1, Math.max(limit, SIZE.page)));
  const waiting = (await cardFacts(reader, gates)).map((facts) => {
    const { stakes, openedAt, seq, holds } = facts.gate;
    // A goal that waits is work held, though it has no todo yet.
    return { facts, stakes, openedAt, seq, held: Math.max(facts.held, Number(holds !== "nothing")) };
  });
  const first = inOrderOfNeed(waiting, reader.now).slice(0, limit);
  return { first: first.map(({ facts }) => facts), total };
}

/** The same as cards, and how many more there are. */
export async function firstCards(
  reader: Reader,
  t: Translator,
  among: Among,
  limit: number,
): Promise<{ cards: Card[]; overflow: number }> {
  const { first, total } = await firstGates(reader, among, limit);
  return { cards: first.map((facts) => cardOf(facts, t, reader.now)), overflow: total - first.length };
}

/** A goal's first open gates, by the todos that each names. Every write lists them, so none walks what comes after those. */
export async function firstHeadlines(
  reader: Reader,
  goal: Goal,
  limit: number,
): Promise<Pick<Card, "id" | "headline">[]> {
  const gates =
    goal.tally.openGates === 0 ? [] : await contenders(reader, { goals: [goal.id], withSnoozed: true }, limit);
  const waiting = gates.map((gate) => ({ ...gate, held: workHeld(gate, goal, gate.todos, new Map()) }));
  return inOrderOfNeed(waiting, reader.now)
    .slice(0, limit)
    .map(({ id, title }) => ({ id, headline: title }));
}
