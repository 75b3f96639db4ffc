import { messageOf } from "../kernel/errors.ts";
import { passed } from "../kernel/evidence.ts";
import { bearsOnAsking, fingerprintOf, type Gate } from "../kernel/gate.ts";
import type { Goal } from "../kernel/goal.ts";
import { chargeOf } from "../kernel/quota.ts";
import type { Shared } from "../kernel/shared.ts";
import type { Changes } from "../kernel/slice.ts";
import { queueOf, type Todo } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { saveEntries } from "./entries.ts";
import { ChargeFailed } from "./faults.ts";
import { insert, update } from "./insert.ts";
import { execute } from "./plain-sql.ts";
import { projectName, storedGoal } from "./projects.ts";
import { digest, passKey } from "./rows.ts";
import type { Db, Tables } from "./schema.ts";

type Keyed = { gates: "id"; turns: "id"; monitors: "id"; drafts: "id"; charges: "turn_id" };

/** More than any gate names. */
const WHOLE_GOAL = 1_000_000_000;

function put<Table extends keyof Keyed>(db: Db, table: Table, row: Tables[Table], isNew: boolean): Promise<void> {
  return isNew ? insert(db, table, [row]) : update(db, table, table === "charges" ? "turn_id" : "id", row);
}

function goalRow(db: Db, here: Goal): Tables["goals"] {
  const goal = storedGoal(db, here);
  const { id, project, status, leaseUntil, pollAt, createdAt, doneAt } = goal;
  const times = { lease_until: leaseUntil, poll_at: pollAt, created_at: createdAt, done_at: doneAt };
  return { id, project, status, ...times, last_event: goal.seq.event, data: JSON.stringify(goal) };
}

export function addGoal(db: Db, goal: Goal): Promise<void> {
  return insert(db, "goals", [goalRow(db, goal)]);
}

/** Only the columns that changed, since SQLite writes a page for each index that a statement names. */
async function change<Table extends "goals" | "todos">(
  db: Db,
  table: Table,
  row: Tables[Table],
  old: Tables[Table],
): Promise<void> {
  const changed: Partial<Tables[Table]> = {};
  for (const column in row) if (column === "id" || row[column] !== old[column]) changed[column] = row[column];
  if (Object.keys(changed).length > 1) await update(db, table, "id", changed);
}

function todoRow(todo: Todo): Tables["todos"] {
  const { id, goalId, seq, priority, restUntil, closedAt, step } = todo;
  const [queue, data] = [queueOf(todo), JSON.stringify(todo)];
  return { id, goal_id: goalId, seq, queue, priority, rest_until: restUntil, closed_at: closedAt, step, data };
}

async function saveTodos(db: Db, todos: Changes["todos"]): Promise<void> {
  const [rows, waits]: [Tables["todos"][], Tables["waits"][]] = [[], []];
  for (const { todo, before } of todos) {
    if (before) await change(db, "todos", todoRow(todo), todoRow(before));
    else rows.push(todoRow(todo));
    const ended = new Set(before?.waitsOn);
    for (const other of todo.waitsOn) if (!ended.delete(other)) waits.push({ waits_on: other, todo_id: todo.id });
    for (const other of ended)
      await execute(db, "delete from waits where waits_on = $1 and todo_id = $2", [other, todo.id]);
  }
  await insert(db, "todos", rows);
  await insert(db, "waits", waits);
}

function gateRow(gate: Gate, project: string): Tables["gates"] {
  const { id, goalId, seq, status, cause, stakes } = gate;
  const held = gate.holds === "goal" ? WHOLE_GOAL : gate.todos.length;
  const times = { opened_at: gate.openedAt, snoozed_until: gate.snoozedUntil, decided_at: gate.decidedAt };
  const standing = gate.standing ? digest(project, fingerprintOf(gate)) : null;
  const row = { id, goal_id: goalId, seq, status, cause, standing, stakes, held, ...times };
  const fingerprint = bearsOnAsking(gate) ? digest(fingerprintOf(gate)) : "";
  return { ...row, fingerprint, data: JSON.stringify(gate) };
}

async function saveTurn(db: Db, turn: Turn, isNew: boolean): Promise<void> {
  const { id, goalId, seq, agent, todo, usage } = turn;
  await put(db, "turns", { id, goal_id: goalId, seq, agent, todo_id: todo, data: JSON.stringify(turn) }, isNew);
  if (turn.free) return;
  const { at, slots, wastedSlots } = chargeOf(turn);
  const tokens = { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
  const charge = {
    turn_id: id,
    goal_id: goalId,
    host: turn.host,
    at,
    slots,
    wasted_slots: wastedSlots,
    ...tokens,
    cost_usd: usage.costUsd,
  };
  await put(db, "charges", charge, isNew).catch((cause: unknown) => {
    throw new ChargeFailed(messageOf(cause), { cause });
  });
}

/** No goal's lock covers these, so each is one statement, and the last writer wins. */
export async function saveShared(db: Db, shared: Shared): Promise<void> {
  for (const [name, value] of Object.entries(shared).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const data = JSON.stringify(value);
    const upsert = db
      .insertInto("shared")
      .values({ name, data })
      .onConflict((it) => it.column("name").doUpdateSet({ data }));
    await (value ? upsert.execute() : db.deleteFrom("shared").where("name", "=", name).execute());
  }
}

/** Writes one decision's rows and events. The caller holds the goal's lock. */
export async function save(db: Db, changes: Changes, before: Goal): Promise<void> {
  const { goal } = changes;
  const goal_id = goal.id;
  await change(db, "goals", goalRow(db, goal), goalRow(db, before));
  await saveTodos(db, changes.todos);
  const gates = changes.gates.map((gate) => gateRow(gate, projectName(db, goal.project)));
  const opened = gates.filter(({ seq }) => seq > before.seq.gate);
  for (const gate of gates) if (gate.seq <= before.seq.gate) await put(db, "gates", gate, false);
  await insert(db, "gates", opened);
  for (const turn of changes.turns) await saveTurn(db, turn, turn.seq > before.seq.turn);
  for (const monitor of changes.monitors) {
    const { id, seq } = monitor;
    await put(db, "monitors", { id, goal_id, seq, data: JSON.stringify(monitor) }, seq > before.seq.monitor);
  }
  for (const draft of changes.drafts)
    await put(db, "drafts", { id: draft.id, goal_id, seq: draft.seq, data: JSON.stringify(draft) }, true);
  await saveShared(db, changes.shared);
  const shelf = { capability: goal.capability?.name ?? "", project: goal.project, goal: goal_id };
  if (changes.entries.length > 0) await saveEntries(db, shelf, changes.entries, changes.events[0]?.at ?? 0);

  for (const evidence of changes.evidence) {
    const pass_key =
      passed(evidence) && evidence.tree !== null && evidence.purpose !== "review" ? passKey(evidence) : null;
    const row = { id: evidence.id, goal_id, pass_key, data: JSON.stringify(evidence) };
    // A remembered pass is cited again, not stored again.
    await insert(db, "evidence", [row], { unlessThere: true });
  }
  const approvals = changes.approvedCommands.map(({ purpose, command }) => ({
    goal_id,
    purpose,
    digest: digest(command),
  }));
  await insert(db, "approvals", approvals, { unlessThere: true });
  if (changes.notes.length > 0 || goal.correctionsAfter !== before.correctionsAfter)
    await (await import("./memory/keep.ts")).saveNotes(db, changes, before);
  const events = changes.events.map((event) => ({
    goal_id,
    seq: event.seq,
    revision: /^(contract|draft)\./.test(event.type) ? Number(event.data.revision) : null,
    data: JSON.stringify(event),
  }));
  await insert(db, "events", events);
}
