/** What a node waits for. The first `firm` of those may not be given up. */
export interface Waits<Node> {
  waits: Node[];
  firm: number;
}

/**
 * Takes out of each cycle a wait that is not firm, and tells `dropped`. It returns the first cycle that has none.
 * The walk has a stack of its own, since a chain may be as long as the graph.
 */
export function breakCycles<Node extends Waits<Node>>(
  nodes: Iterable<Node>,
  dropped: (node: Node, other: Node) => void,
): Node[] | undefined {
  const depths = new Map<Node, number | "left">();
  const path: { node: Node; next: number }[] = [];
  const enter = (node: Node): void => void depths.set(node, path.push({ node, next: 0 }) - 1);
  for (const root of nodes) {
    if (!depths.has(root)) enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const other = top.node.waits[top.next++];
      const depth = other && depths.get(other);
      if (!other) {
        depths.set(top.node, "left");
        path.pop();
      } else if (depth === undefined) enter(other);
      else if (depth !== "left") {
        const at = path.findLastIndex(({ node, next }) => next > node.firm);
        const weak = at >= depth && path[at];
        if (!weak) return path.slice(depth).map(({ node }) => node);
        for (const { node } of path.splice(at + 1)) depths.delete(node);
        for (const given of weak.node.waits.splice(--weak.next, 1)) dropped(weak.node, given);
      }
    }
  }
  return undefined;
}
