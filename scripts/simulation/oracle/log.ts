import type { GoalEvent } from "../../../src/kernel/slice.ts";
import type { Book, Select, Table } from "./book.ts";
import type { Ledger } from "./ledger.ts";
import { type Invariant, idsOf, mustEqual, type Step } from "./step.ts";

/** The status that each event leaves its subject in. */
const LEAVES: Record<string, string> = {
  ...{ "todo.added": "open", "todo.retried": "open", "todo.reopened": "open", "todo.parked": "blocked" },
  ...{ "todo.done": "done", "todo.cancelled": "cancelled" },
  ...{ "gate.opened": "open", "gate.reopened": "open", "gate.answered": "answered" },
  ...{ "gate.defaulted": "defaulted", "gate.withdrawn": "withdrawn" },
  ...{ "goal.added": "unfinished", "goal.reopened": "unfinished", "goal.done": "done", "goal.cancelled": "cancelled" },
};

/** Each row's status, as the log alone tells it. Returns the ids that the event is about. */
function replay(statuses: Map<string, unknown>, goal: string, { type, data }: GoalEvent): string[] {
  const [id, todo] = [String(data[type.split(".")[0] ?? ""] ?? goal), String(data.todo)];
  const changes: Record<string, unknown> = {};
  if (type in LEAVES) changes[id] = LEAVES[type];
  if (type === "turn.started") Object.assign(changes, { [id]: "live" }, data.todo && { [todo]: "claimed" });
  if (type === "turn.ended") Object.assign(changes, { [id]: data.result_kind }, data.todo && { [todo]: "open" });
  if (type === "goal.started" || type === "goal.moved") changes[`${goal} head`] = data.commit;
  if (type === "base.merged") changes[`${goal} head`] = data.head;
  for (const [key, status] of Object.entries(changes)) statuses.set(key, status);
  return Object.keys(changes);
}

function statusOf({ id: goalId, goal, todos, gates, turns, isFinished }: Book, id: string): unknown {
  if (id === goalId) return isFinished ? goal.status : "unfinished";
  if (id === `${goalId} head`) return goal.head?.commit;
  const turn = turns.all.get(id);
  if (turn) return turn.endedAt === null ? "live" : turn.resultKind;
  return (todos.all.get(id) ?? gates.all.get(id))?.status;
}

/** The goal's row repeats what other rows say, so that no command has to count them. */
function requireTrueCounts({ goal, todos, gates, turns, monitors }: Book): void {
  const { tally } = goal;
  const { done, cancelled, leased, parked, ...open } = tally.todos;
  const having = (status: string): number => todos.open.filter((todo) => todo.status === status).length;
  mustEqual(
    [Object.values(open).reduce((a, b) => a + b), leased, parked, done + cancelled],
    [having("open"), having("claimed"), having("blocked"), todos.all.size - todos.open.length],
    "The tally of todos",
  );
  const blocking = gates.open.filter(({ holds }) => holds !== "nothing");
  mustEqual([tally.openGates, tally.blockingGates], [gates.open.length, blocking.length], "The tally of gates");
  mustEqual(goal.liveTurns.toSorted(), idsOf(turns.open), "The list of live turns");
  mustEqual(goal.liveMonitors.toSorted(), idsOf(monitors.open), "The list of live monitors");
  mustEqual(goal.leaseUntil, Math.min(...turns.open.map(({ expiresAt }) => expiresAt)), "The first lease's end");
}

export function rowsMatchLog(): Invariant {
  const statuses = new Map<string, unknown>();
  return ({ book, caller }: Step): void => {
    const { events, lastEvent, todos, gates, turns } = book;
    for (const [i, { seq, by }] of events.entries())
      mustEqual([seq, by], [lastEvent - events.length + i + 1, caller], "An event's number and caller");
    mustEqual(book.goal.seq.event, lastEvent, "The goal's count of events");
    const logged = events.flatMap((event) => replay(statuses, book.id, event));
    const changed = [todos, gates, turns].flatMap(({ changed }) => changed.map(([{ id }]) => id));
    for (const id of [book.id, `${book.id} head`, ...logged, ...changed])
      mustEqual(statusOf(book, id), statuses.get(id), `By its row, ${id}`);
    requireTrueCounts(book);
  };
}

/** Reads all of a goal: no row changed unseen, and the columns that the store indexes and sums are true. */
export async function audit(select: Select, book: Book, ledger: Ledger): Promise<void> {
  const tables: Pick<Table<{ id: string }>, "name" | "all">[] = [book.todos, book.gates, book.turns, book.monitors];
  for (const { name, all } of tables) {
    const rows = await select<{ id: string; data: string }>(`select id, data from ${name} where goal_id = ?`, book.id);
    mustEqual(rows.length, all.size, `The number of ${name}`);
    for (const { id, data } of rows) mustEqual(JSON.parse(data), all.get(id), id);
  }
  const queues = await select<{ queue: string }>("select queue from todos where goal_id = ?", book.id);
  for (const [name, count] of Object.entries(book.goal.tally.todos))
    mustEqual(queues.filter(({ queue }) => queue === name).length, count, `The length of the queue ${name}`);

  const { costs } = ledger.accountOf(book);
  const charges = await select<{ id: string }>(
    `select turn_id as id, at, slots, coalesce(cost_usd, 0) * 100 as cents,
      coalesce(input_tokens + output_tokens, 0) as tokens from charges where goal_id = ?`,
    book.id,
  );
  mustEqual(charges.length, costs.size, "The number of charges");
  for (const { id, ...cost } of charges) mustEqual(cost, costs.get(id), `The charge for ${id}`);
}
