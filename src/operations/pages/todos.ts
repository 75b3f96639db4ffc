import { type Goal, isUnconfirmed } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { type Queue, queueOf, type Todo, UNFINISHED_QUEUES } from "../../kernel/todo.ts";
import { todosIn } from "../../store/browse.ts";
import type { Reader } from "../../store/reader.ts";
import type { Context } from "../context.ts";
import { choice } from "../fields.ts";
import { findGoal, findRow } from "../find.ts";
import { nodesOf } from "../goal/graph.ts";
import { defineUnlisted } from "../operation.ts";
import { todoIdField } from "../todo/id-fields.ts";
import { look } from "../write.ts";
import { type Paged, paged, pageField, pageOf } from "./page.ts";
import { type TodoRow, type TurnRow, todoRow, turnRow } from "./rows.ts";

/** The board's columns, each with the queues that it shows. */
const COLUMNS = {
  owner: ["parked", "gated", "owner"],
  waiting: ["after", "watched"],
  ready: ["plan", "ready"],
  running: ["leased"],
  done: ["done"],
  cancelled: ["cancelled"],
} as const satisfies Record<string, readonly Queue[]>;
export type Column = keyof typeof COLUMNS;

const CARDS = 20;

export interface GraphNode {
  id: string;
  title: string;
  after: string[];
  /** Its step of the plan. */
  step: string | null;
  /** Null for a step of a draft, which is no todo yet. */
  queue: Queue | null;
  verified: boolean;
}

export interface GraphPage extends Paged<GraphNode> {
  /** What those come after, where that is on another page. */
  before: GraphNode[];
}

export interface TodoPage {
  todo: TodoRow;
  after: TodoRow[];
  /** Its latest, newest first. */
  turns: TurnRow[];
}

/** The goal is read again beside its todos, since its counts say where each queue's pages start. */
async function readTodos<Row>(
  context: Context,
  { queues, page, size }: { queues: readonly Queue[]; page?: number | undefined; size: number },
  rowOf: (todo: Todo, goal: Goal, reader: Reader) => Row,
): Promise<Paged<Row>> {
  const found = await findGoal(context);
  return context.store.read(async (reader) => {
    const goal = (await reader.goal(found.id)) ?? found;
    const total = queues.reduce((sum, queue) => sum + goal.tally.todos[queue], 0);
    return paged({ page, total, size }, async (stretch) =>
      (await todosIn(reader, goal, queues, stretch)).map((todo) => rowOf(todo, goal, reader)),
    );
  });
}

export function readColumn(context: Context, column: Column, page = 1, size = CARDS): Promise<Paged<TodoRow>> {
  const wanted = { queues: COLUMNS[column], page, size };
  return readTodos(context, wanted, (todo, goal, { now }) => todoRow(todo, goal, now, context.t));
}

export const COLUMN_NAMES = Object.keys(COLUMNS) as Column[];

export const boardPage = defineUnlisted(
  { column: choice("Which column", COLUMN_NAMES), ...pageField },
  (context, input) => readColumn(context, input.column, input.page),
);

function nodeOf(todo: Todo): GraphNode {
  const { id, title, after, step, verified } = todo;
  return { id, title, after: after.slice(0, SIZE.list), step, verified, queue: queueOf(todo) };
}

/** Those that wait for others first, since they are what has edges. */
const GRAPH_ORDER: readonly Queue[] = ["after", ...UNFINISHED_QUEUES.filter((queue) => queue !== "after"), "done"];

/** A goal that is not confirmed has its draft's steps instead. */
export async function readGraph(context: Context, page?: number): Promise<GraphPage> {
  const goal = await findGoal(context);
  if (isUnconfirmed(goal) && goal.seq.todo === 0) {
    const steps = (await look(context, goal.id, nodesOf)).map(
      ({ id, title, after }): GraphNode => ({ id, title, after, step: id, queue: null, verified: false }),
    );
    return { ...(await pageOf(steps, page)), before: [] };
  }
  const shown = await readTodos(context, { queues: GRAPH_ORDER, page, size: SIZE.page }, nodeOf);
  const ids = new Set(shown.rows.map(({ id }) => id));
  const others = [...new Set(shown.rows.flatMap(({ after }) => after))].filter((id) => !ids.has(id));
  const before = await context.store.read((reader) => reader.rows("todo", others.slice(0, SIZE.page)));
  return { ...shown, before: before.map(nodeOf) };
}

export const graphPage = defineUnlisted(pageField, (context, { page }) => readGraph(context, page));

export const todoPage = defineUnlisted({ todo: todoIdField }, async (context, input): Promise<TodoPage> => {
  const todo = await findRow(context, "todo", input.todo);
  const goal = await findGoal(context, todo.goalId);
  return context.store.read(async (reader) => {
    const row = (each: Todo): TodoRow => todoRow(each, goal, reader.now, context.t);
    return {
      todo: row(todo),
      after: (await reader.rows("todo", todo.after.slice(0, SIZE.page))).map(row),
      turns: (await reader.turns({ todo: todo.id }, SIZE.page)).map((turn) => turnRow(turn, context.t, todo)),
    };
  });
});
