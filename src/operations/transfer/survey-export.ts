import { damagedExport, type ExportFile, type NumberedRecord, readExport } from "../../formats/export-file.ts";
import { COMMIT } from "../../formats/export-shapes.ts";
import type { Entry } from "../../kernel/capability/capability.ts";
import { commitsOfGate, commitsOfGoal, commitsOfTodo } from "../../kernel/commits-in-use.ts";
import type { Gate } from "../../kernel/gate.ts";
import { type Goal, newGoal } from "../../kernel/goal.ts";
import { type CarriedGoal, carriedGoal, eventMark, type RowType } from "../../kernel/import/export-record.ts";
import { noteCommands } from "../../kernel/import/imported.ts";
import { dueAt, isLive, type Monitor } from "../../kernel/monitor.ts";
import { isClosed, queueOf, type Todo } from "../../kernel/todo.ts";

/** What must be known of a goal in an export before any of its rows is stored. */
export interface Surveyed {
  /** With its counts and times worked out from its rows. */
  goal: Goal;
  ids: Record<RowType, string[]>;
  /** In the order of their ids. */
  todos: Pick<Todo, "title" | "status" | "priority">[];
  history: string[];
  /** A card's line for each command. */
  commands: Set<string>;
  checks: Set<string>;
  commits: Set<string>;
  openGates: Gate[];
  /** Among them are the ids of those that the goal calls live, or that an answer could start again. */
  monitorsInReach: Set<string>;
}

export interface Survey {
  goals: Surveyed[];
  entries: (Entry & { summary?: unknown })[];
}

function begin(carried: CarriedGoal, project: string): Surveyed {
  const blank = newGoal(carried.id, project, carried.contract, carried.quota, carried.createdAt);
  const goal = {
    ...blank,
    ...carriedGoal({ ...blank, ...carried, seq: blank.seq }),
    seq: { ...carried.seq, event: 0 },
  };
  const ids = { todo: [], gate: [], turn: [], monitor: [], draft: [], evidence: [] };
  const commands = new Set<string>();
  noteCommands(commands, { ...goal, standings: null });
  const sets = { checks: new Set<string>(), commits: new Set<string>(), monitorsInReach: new Set(goal.liveMonitors) };
  return { goal, ids, todos: [], history: [], commands, openGates: [], ...sets };
}

function earliest(known: number | null, other: number | null): number | null {
  return known === null || other === null ? (known ?? other) : Math.min(known, other);
}

/** Returns the commits that the goal needs for this record's sake. */
function take(found: Surveyed, { type, data }: NumberedRecord): string[] {
  const { goal, commands } = found;
  if (type === "goal") return commitsOfGoal(goal);
  if (type === "event") goal.seq.event = found.history.push(eventMark(data));
  if (type === "draft" && data.id === goal.drafting?.draft) noteCommands(commands, data);
  if (type === "turn" && data.endedAt === null) goal.leaseUntil = earliest(goal.leaseUntil, data.expiresAt);
  if (type === "monitor" && (isLive(data as Monitor) || found.monitorsInReach.has(data.id))) {
    if (data.command !== goal.contract.probe) noteCommands(commands, data, "Monitor");
    goal.pollAt = earliest(goal.pollAt, dueAt(goal, data as Monitor));
  }
  // A gate that the owner has not answered can still be, and a request's subject is a command of Pawl's own.
  if (type === "gate" && data.status !== "withdrawn" && data.via !== "owner") {
    noteCommands(commands, data.cause === "request" ? { grants: [data.subject] } : data);
    found.monitorsInReach.add(data.subject);
  }
  if (type === "gate" && data.status === "open") {
    goal.tally.openGates = found.openGates.push(data as Gate);
    goal.tally.blockingGates += Number(data.holds !== "nothing");
    return commitsOfGate(data as Gate);
  }
  if (type !== "todo") return [];
  const todo = data as Todo;
  found.todos.push({ title: todo.title, status: todo.status, priority: todo.priority });
  noteCommands(commands, todo);
  goal.tally.todos[queueOf(todo)] += 1;
  if (isClosed(todo)) return [];
  if (todo.check !== null) found.checks.add(todo.check);
  return commitsOfTodo(todo);
}

/** Reads an export to its end, so that every fault in it is found before anything changes. */
export async function surveyExport(file: ExportFile, project: string): Promise<Survey> {
  const [goals, entries]: [Surveyed[], Entry[]] = [[], []];
  const seen = new Set<string>();
  // A line that was doubled or lost is told of by the file's end, in better words.
  let misfit: number | undefined;
  for await (const page of readExport(file)) {
    for (const record of page) {
      const { type, data, line } = record;
      if (type === "entry") entries.push(data.entry);
      if (type === "entry" || type === "note") continue;
      if (type === "goal") goals.push(begin(data, project));
      const found = goals.at(-1);
      const commits = found ? take(found, record) : [];
      // A monitor is judged by the gates before it.
      if (type === "gate" && found?.ids.monitor.length) misfit ??= line;
      const isTwice = "id" in data && seen.size === seen.add(type === "goal" ? `/${data.id}` : data.id).size;
      if (!found || isTwice || !commits.every((commit) => COMMIT.test(commit))) misfit ??= line;
      for (const commit of commits) found?.commits.add(commit);
      if (type !== "goal" && "id" in data) found?.ids[type as RowType].push(data.id);
    }
  }
  if (misfit !== undefined) throw damagedExport(file.path, misfit, "it is not a record that Pawl writes");
  return { goals, entries };
}
