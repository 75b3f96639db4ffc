import { SIZE } from "../limits.ts";
import { quoted } from "../text.ts";
import { badSource, type Item, placed, type Ref } from "./backlog.ts";
import { breakCycles, type Waits } from "./cycles.ts";
import { append, type Known } from "./identify.ts";

/** A todo as it will stand: an item's, one that the goal has already, or both. */
export interface Node extends Waits<Node> {
  id: string;
  item: Item | undefined;
  known: Known | undefined;
}

export interface Graph {
  /** In the order of the source. */
  nodes: Node[];
  /** The todos that each open gate holds. */
  held: Map<Item, Node[]>;
  /** Todos that were there already, and that the source now makes wait for others that were too. */
  reordered: Set<Node>;
}

const CYCLE_SHOWN = 10;

export function isOpenGate({ gate, status }: Item): boolean {
  return gate !== undefined && status === "open";
}

export function statusOf({ known, item }: Node): string | undefined {
  return (known ?? item)?.status;
}

export function isUnfinished(node: Node): boolean {
  return statusOf(node) !== "done" && statusOf(node) !== "cancelled";
}

function nameOf({ id, item }: Node): string {
  return item ? (item.key ?? quoted(item.title, 40)) : id;
}

/** The parts of work that was put aside must not go ahead without it. */
function parkWith({ item: whole, known }: Node, part: Node): void {
  const { item } = part;
  if (known || whole?.status !== "open" || whole.parked === undefined || !item || item.gate) return;
  part.item = { ...item, parked: item.parked ?? `It is part of ${quoted(whole.title)}, which is parked.` };
}

/** Gives children what their parents wait for, at any depth. One that follows a sibling has it through that. */
function inherit(parents: Map<Node, Node>, stated: Map<Node, Node[]>, add: (node: Node, other: Node) => void): void {
  const handed = new Map<Node, readonly Node[]>();
  for (const start of parents.keys()) {
    const line: Node[] = [];
    for (let node: Node | undefined = start; node && !handed.has(node); node = parents.get(node)) {
      handed.set(node, []);
      line.push(node);
    }
    for (const node of line.reverse()) {
      const parent = parents.get(node);
      const [above, own] = [(parent && handed.get(parent)) ?? [], stated.get(node)?.filter(isUnfinished) ?? []];
      const followsSibling = own.some((other) => parents.get(other) === parent);
      if (!followsSibling && isUnfinished(node)) for (const other of above) if (other !== node) add(node, other);
      if (parent) parkWith(parent, node);
      const outside = own.filter((other) => parents.get(other) !== node);
      handed.set(node, followsSibling || above.length === 0 ? outside : above.concat(outside));
    }
  }
}

/** Resolves what the items wait for, beside what the goal's todos wait for already. It throws for a stated cycle. */
export function graphOf(
  items: readonly Item[],
  ids: ReadonlyMap<Item, string>,
  known: ReadonlyMap<string, Known>,
  warnings: string[],
): Graph {
  const byId = new Map<string, Node>();
  for (const [id, todo] of known) byId.set(id, { id, item: undefined, known: todo, waits: [], firm: 0 });
  const [nodes, byKey] = [[] as Node[], new Map<string, Node>()];
  for (const item of items) {
    const id = ids.get(item);
    if (id === undefined) continue;
    const node = byId.get(id) ?? { id, item, known: undefined, waits: [], firm: 0 };
    node.item = item;
    byId.set(id, node);
    nodes.push(node);
    if (item.key !== undefined && !byKey.has(item.key)) byKey.set(item.key, node);
  }
  const resolve = (item: Item, refs: readonly Ref[] = []): Node[] =>
    refs.flatMap((ref) => {
      const node =
        typeof ref === "string" ? byKey.get(ref) : (byId.get(ids.get(ref) ?? "") ?? byKey.get(ref.key ?? ""));
      if (node && node.item !== item) return node;
      const fault = node ? "itself" : `${quoted(ref)}, which is not among the imported todos`;
      warnings.push(placed(item, `${quoted(item.title, 40)} refers to ${fault}. That link is left out.`));
      return [];
    });

  const graph: Graph = { nodes, held: new Map(), reordered: new Set() };
  let room: number = SIZE.importedDependencies;
  const add = (node: Node, other: Node): void => {
    if (!node.item || !other.item) return;
    if (--room < 0) throw badSource(node.item, `There are more than ${SIZE.importedDependencies} dependencies.`);
    if (isOpenGate(other.item) && !other.known) append(graph.held, other.item, node);
    else if (node.known && other.known) return;
    // A list that is pushed to takes room for seventeen, and most have one.
    else if (node.waits.length === 0) node.waits = [other];
    else node.waits.push(other);
  };
  const hasParents = items.some(({ parent }) => parent !== undefined);
  const [parents, stated] = [new Map<Node, Node>(), new Map<Node, Node[]>()];
  for (const node of byId.values()) {
    const { item, known } = node;
    node.waits = known && isUnfinished(node) ? known.waitsOn.flatMap((id) => byId.get(id) ?? []).slice() : [];
    const after = item?.after?.length ? resolve(item, item.after) : undefined;
    if (after && hasParents) stated.set(node, after);
    if (!known) for (const other of after ?? []) add(node, other);
    node.firm = node.waits.length;
    if (!known || !after) continue;
    const had = new Set(known.after);
    for (const other of after) add(node, other);
    if (after.some((other) => other.known && !had.has(other.id))) graph.reordered.add(node);
  }
  for (const node of nodes) {
    const item = node.item as Item;
    for (const other of resolve(item, item.inferred)) add(node, other);
    for (const parent of item.parent === undefined ? [] : resolve(item, [item.parent])) {
      parents.set(node, parent);
      if (statusOf(node) !== "cancelled") add(parent, node);
    }
    if (item.gate && item.gate.holds !== "goal" && isOpenGate(item))
      for (const other of resolve(item, item.gate.holds)) append(graph.held, item, other);
  }
  inherit(parents, stated, add);
  requireNoCycle(byId, warnings);
  return graph;
}

/** What has ended waits for nothing, so it is in no cycle. Any other cycle has a new todo in it. */
function requireNoCycle(byId: ReadonlyMap<string, Node>, warnings: string[]): void {
  const ended = new Map<Node, Node[]>();
  for (const node of byId.values()) {
    if (isUnfinished(node) || node.waits.length === 0) continue;
    ended.set(node, node.waits);
    node.waits = [];
  }
  const fresh = [...byId.values()].filter(({ known }) => !known);
  const cycle = breakCycles(fresh, (node, other) => {
    const sentence = `${nameOf(node)} does not wait for ${nameOf(other)}, since that would make a cycle.`;
    warnings.push(node.item ? placed(node.item, sentence) : sentence);
  });
  for (const [node, waits] of ended) node.waits = waits;
  const first = cycle?.find(({ item }) => item)?.item;
  if (!cycle || !first) return;
  const names = cycle.slice(0, CYCLE_SHOWN).map(nameOf);
  const path = [...names, ...(cycle.length > CYCLE_SHOWN ? ["…"] : []), names[0]].join(" → ");
  throw badSource(first, `These wait for each other in a cycle: ${path}.`, "dependency_cycle");
}
