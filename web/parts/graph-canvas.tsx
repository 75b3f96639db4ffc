import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import type { JSX, VNode } from "preact";
import { useId, useMemo } from "preact/hooks";
import { type Parent, Scroller } from "./basics.tsx";

const SIZE = { width: 216, height: 58 };
const LABEL = { height: 18, letter: 6.5, widest: 140 };

/** Nodes go by their place in a list, since an id is anybody's text. */
export type Edge = [from: number, to: number, label?: string];
type Point = { x: number; y: number };

interface Drawing {
  width: number;
  height: number;
  /** Of the nodes that have an edge. */
  places: Map<number, JSX.CSSProperties>;
  paths: string[];
  labels: [text: string, place: JSX.CSSProperties][];
}

function boxOf({ x, y, width, height }: Point & typeof SIZE): JSX.CSSProperties {
  return { left: `${x - width / 2}px`, top: `${y - height / 2}px`, width: `${width}px`, height: `${height}px` };
}

/** A Chinese character is as wide as two letters. */
function roomFor(text: string): object {
  const letters = text.replace(/[\u2e80-\uffff]/g, "xx").length;
  return { text, labelpos: "c", height: LABEL.height, width: Math.min(LABEL.widest, 14 + LABEL.letter * letters) };
}

function draw(edges: readonly Edge[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 44, marginx: 16, marginy: 16 });
  for (const node of edges.flatMap(([from, to]) => [String(from), String(to)])) graph.setNode(node, { ...SIZE });
  for (const [from, to, label] of edges) graph.setEdge(String(from), String(to), label ? roomFor(label) : {});
  layout(graph);
  const curve = line<Point>(
    ({ x }) => x,
    ({ y }) => y,
  ).curve(curveBasis);
  const side = (node: string, by: number, gap: number): Point[] => {
    const { x, y } = graph.node(node);
    return [0, 14].map((out) => ({ x: x + by * (SIZE.width / 2 + out + gap), y }));
  };
  const drawn = graph.edges().map((edge) => ({ ...edge, ...graph.edge(edge) }));
  return {
    ...(graph.graph() as { width: number; height: number }),
    places: new Map(graph.nodes().map((node) => [Number(node), boxOf(graph.node(node))])),
    paths: drawn.map(({ v, w, points }) => {
      // The edge that closes a cycle runs backwards.
      const way = Math.sign(graph.node(w).x - graph.node(v).x);
      return curve([...side(v, way, 0), ...points.slice(1, -1), ...side(w, -way, 1).reverse()]) ?? "";
    }),
    labels: drawn.flatMap((edge): Drawing["labels"] => (edge.text ? [[edge.text, boxOf(edge)]] : [])),
  };
}

/** Nothing where there is no edge, or the layout gives up on a tangle. The nodes are then shown loose. */
export function useDrawing(edges: readonly Edge[]): Drawing | undefined {
  return useMemo(() => {
    try {
      return edges.length > 0 ? draw(edges) : undefined;
    } catch {
      return undefined;
    }
  }, [JSON.stringify(edges)]);
}

/** Its children are the nodes, as items of a list. */
export function Canvas({ drawing, label, children }: Parent & { drawing: Drawing; label: string }): VNode {
  const [{ width, height, paths, labels }, arrow] = [drawing, useId()];
  return (
    <Scroller label={label} class="panel graph">
      <div style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id={arrow} viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
            <polygon points="0,0 6,3 0,6" />
          </marker>
          {paths.map((path) => (
            <path d={path} marker-end={`url(#${arrow})`} />
          ))}
        </svg>
        {labels.map(([text, place]) => (
          <span class="edge cut" style={place} title={text} aria-hidden="true">
            {text}
          </span>
        ))}
        <ul>{children}</ul>
      </div>
    </Scroller>
  );
}
