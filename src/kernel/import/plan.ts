import type { Transition } from "../decide.ts";
import type { Gate } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import { DEFAULT_PRIORITY, SIZE } from "../limits.ts";
import { count, quoted, some } from "../text.ts";
import { addImported, askImported, gateOrphans, type ImportedGate, waitAlso } from "../transitions/imports.ts";
import { type Backlog, badSource, type Item, placed } from "./backlog.ts";
import { type Graph, graphOf, isOpenGate, isUnfinished, type Node, statusOf } from "./graph.ts";
import { append, type IdOf, identify, type Known, likenessOf, titleKey, wordsOf } from "./identify.ts";

/** What a goal has already. */
interface Existing {
  todos: ReadonlyMap<string, Known>;
  gates: ReadonlyMap<string, Pick<Gate, "status">>;
}

/** What a backlog adds to a goal. */
export interface Additions {
  todos: Item[];
  /** How many of its todos the goal has already. */
  known: number;
  gates: number;
  /** To be applied in order, in one transaction. */
  steps: Transition<void>[];
}

/** Rows to a transition, which holds them all in memory. */
const STEP = 500;

export function inSteps<Row>(rows: readonly Row[], apply: (state: GoalState, rows: Row[]) => void): Transition<void>[] {
  return Array.from(
    { length: Math.ceil(rows.length / STEP) },
    (_, i) =>
      (state: GoalState): void =>
        apply(state, rows.slice(i * STEP, (i + 1) * STEP)),
  );
}

export function gateIdOf(item: Item, idOf: IdOf): string {
  return idOf("gate", item.key ?? titleKey(item));
}

function vet(items: readonly Item[], warnings: string[]): void {
  const past = items[SIZE.importedTodos];
  if (past) throw badSource(past, `There are more than ${SIZE.importedTodos} todos.`);
  for (const item of items) {
    if (!/[^\s\0]/.test(item.title)) throw badSource(item, "It has no title.");
    if (item.title.length + item.detail.length > SIZE.detail)
      warnings.push(placed(item, `The details are cut to ${SIZE.detail} characters.`));
    else if (item.title.length > SIZE.title)
      warnings.push(placed(item, `The title is cut to ${SIZE.title} characters, and is whole in the details.`));
  }
}

/** Another title is always told, since the source may have given the id to other work. */
function differs(node: Node, { reordered }: Graph): boolean {
  const { item, known } = node;
  if (!item || !known) return false;
  const { title, details } = likenessOf(wordsOf(item), item.status);
  const isSame = details === known.details && (item.priority ?? DEFAULT_PRIORITY) === known.priority;
  return title !== known.title || (isUnfinished(node) && (item.status !== "open" || !isSame || reordered.has(node)));
}

/** An approval covers one asking, so todos that come after it was decided are asked about again. A fact stays true. */
function gatesOf({ nodes, held }: Graph, existing: Existing, idOf: IdOf): ImportedGate[] {
  const gates = new Map<string, ImportedGate>();
  for (const { item, known } of nodes) {
    if (!item || !isOpenGate(item) || known) continue;
    const id = gateIdOf(item, idOf);
    const status = existing.gates.get(id)?.status;
    const isHeld = (node: Node): boolean => isUnfinished(node) && !(node.known ? status : node.item?.gate);
    const todos = (held.get(item) ?? []).filter(isHeld).map((node) => node.id);
    if (status && todos.length === 0) continue;
    const isSpent = status === "withdrawn" || (status !== undefined && status !== "open" && item.gate?.isApproval);
    const own = isSpent ? idOf("gate", `${id} ${todos[0]}`) : id;
    const all = [...new Set([...(gates.get(own)?.todos ?? []), ...todos])];
    gates.set(own, { id: own, item, todos: all, isNew: !status || own !== id });
  }
  return [...gates.values()];
}

/** Nothing that the goal has is changed, but that a todo also waits for a new one. */
export function additionsOf(
  { items }: Backlog,
  existing: Existing,
  { idOf, tool, goal }: { idOf: IdOf; tool: string; goal: string },
  warnings: string[],
): Additions {
  vet(items, warnings);
  const graph = graphOf(items, identify(items, existing.todos, idOf, warnings), existing.todos, warnings);
  const [fresh, widened, changed]: [Node[], Node[], string[]] = [[], [], []];
  const orphans = new Map<Node, string[]>();
  let known = 0;
  for (const node of graph.nodes) {
    const item = node.item as Item;
    const gate = item.gate && existing.gates.get(gateIdOf(item, idOf));
    if (gate?.status === "open" && item.status !== "open") changed.push(gateIdOf(item, idOf));
    if (!node.known && (gate || isOpenGate(item))) continue;
    if (node.known) known++;
    else fresh.push(node);
    if (differs(node, graph)) changed.push(node.id);
    if (!isUnfinished(node)) continue;
    const added = node.known ? node.waits.slice(node.firm) : node.waits;
    if (node.known?.status === "claimed" && added.length > 0) {
      warnings.push(placed(item, `${quoted(item.title, 40)} is leased, so it does not wait for the new todos.`));
      continue;
    }
    if (node.known && added.length > 0) widened.push(node);
    for (const other of added) if (statusOf(other) === "cancelled") append(orphans, other, node.id);
  }
  if (changed.length > 0) {
    const amount = count(changed.length, "entry differs", "entries differ");
    warnings.push(
      `${goal}: ${amount} from the source, and nothing that was imported is changed: ${some(changed, 20)}.`,
    );
  }

  const isTodo = new Set(fresh);
  const orderOf = (node: Node): { id: string; after: string[]; waitsOn: string[] } => {
    const all = [...new Set(node.waits.slice(node.known ? node.firm : 0))];
    const others = all.filter((other) => other.known || isTodo.has(other));
    const waited = isUnfinished(node) ? others.filter((other) => statusOf(other) !== "done") : [];
    return { id: node.id, after: others.map(({ id }) => id), waitsOn: waited.map(({ id }) => id) };
  };
  const gates = gatesOf(graph, existing, idOf);
  const parked = fresh.filter(({ item }) => item?.status === "open" && item.parked !== undefined).length;
  const cancelled = [...orphans].map(([{ id, known }, todos]) => ({ id, isNew: !known, todos: [...new Set(todos)] }));
  return {
    todos: fresh.map(({ item }) => item as Item),
    known,
    gates: parked + cancelled.length + gates.filter(({ isNew }) => isNew).length,
    steps: [
      ...inSteps(fresh, (state, nodes) => {
        for (const node of nodes) addImported(state, node.item as Item, orderOf(node));
      }),
      ...inSteps(widened, (state, nodes) => waitAlso(state, nodes.map(orderOf))),
      ...inSteps(cancelled, gateOrphans),
      ...inSteps(gates, (state, asked) => askImported(state, asked, tool)),
    ],
  };
}
