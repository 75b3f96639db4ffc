import { Graph, layout } from "@dagrejs/dagre";
import { curveBasis, line } from "d3-shape";
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { GraphNode, GraphPage } from "../../src/operations/pages/todos.ts";
import { t } from "../lib/language.ts";
import { Empty, hrefOf, Link, Scroller, Section } from "./basics.tsx";
import { claimClass, TodoMark } from "./todos.tsx";
import { todoWords } from "./words.ts";

const SIZE = { width: 216, height: 58 };

/** The layout's time grows quickly with edges, and nobody can follow more. */
const MOST_EDGES = 200;

type Edge = [from: number, to: number];
type Point = { x: number; y: number };

interface Drawing {
  width: number;
  height: number;
  places: Map<number, Point>;
  paths: string[];
}

/** Nodes go by their place in the list, since a step's id is anybody's text. */
function draw(edges: readonly Edge[]): Drawing {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 44, marginx: 16, marginy: 16 });
  for (const node of edges.flat()) graph.setNode(String(node), { ...SIZE });
  for (const [from, to] of edges) graph.setEdge(String(from), String(to), {});
  layout(graph);
  const curve = line<Point>(
    ({ x }) => x,
    ({ y }) => y,
  ).curve(curveBasis);
  const side = (node: string, by: number): Point[] => {
    const { x, y } = graph.node(node);
    return [0, 14].map((out) => ({ x: x + by * (SIZE.width / 2 + out + Number(by < 0)), y }));
  };
  return {
    ...(graph.graph() as { width: number; height: number }),
    places: new Map(graph.nodes().map((node) => [Number(node), graph.node(node)])),
    paths: graph.edges().map((edge) => {
      const between: Point[] = graph.edge(edge).points.slice(1, -1);
      return curve([...side(edge.v, 1), ...between, ...side(edge.w, -1).reverse()]) ?? "";
    }),
  };
}

function Node({ node, at, after = [] }: { node: GraphNode; at?: Point; after?: string[] }): VNode {
  const style = at && { left: `${at.x - SIZE.width / 2}px`, top: `${at.y - SIZE.height / 2}px` };
  return (
    <li class={`todo node linked ${claimClass(node)}`} style={style} title={node.title} data-row>
      <TodoMark todo={node} />
      <div class="grow">
        {node.queue === null ? (
          <span class="cut">{node.title}</span>
        ) : (
          <Link href={hrefOf("todo", node.id)} class="cover cut">
            {node.title}
          </Link>
        )}
        <span class="note cut">
          {[todoWords(node)[0], node.step && t`Step ${node.step}`].filter(Boolean).join(" · ")}
        </span>
        {after.length > 0 && <span class="unseen">{t`Comes after: ${after.join("; ")}`}</span>}
      </div>
    </li>
  );
}

export function GraphView({ graph, hasLoose = true }: { graph: GraphPage; hasLoose?: boolean }): VNode {
  // In an order that no change of status disturbs, so that the drawing holds still while work goes on.
  const nodes = [...graph.rows, ...graph.before].sort((a, b) =>
    (a.step ?? a.id).localeCompare(b.step ?? b.id, "en", { numeric: true }),
  );
  const numbers = new Map(nodes.map(({ id }, i) => [id, i]));
  const all = nodes.flatMap(({ after }, to) => after.map((id): Edge => [numbers.get(id) ?? -1, to]));
  const edges = all.filter(([from, to]) => from >= 0 && from !== to).slice(0, MOST_EDGES);
  const drawing = useMemo(() => (edges.length > 0 ? draw(edges) : undefined), [String(edges)]);
  const alone = nodes.filter((_, i) => !drawing?.places.has(i));
  const titlesBefore = (i: number): string[] =>
    edges.flatMap(([from, to]) => (to === i ? (nodes[from]?.title ?? []) : []));
  if (nodes.length === 0) return <Empty>{t`It has no todos yet.`}</Empty>;
  return (
    <>
      {drawing && (
        <Scroller label={t`The dependency graph`} class="panel graph">
          <div style={{ width: `${drawing.width}px`, height: `${drawing.height}px` }}>
            <svg width={drawing.width} height={drawing.height} aria-hidden="true">
              <marker id="arrow" viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto">
                <polygon points="0,0 6,3 0,6" />
              </marker>
              {drawing.paths.map((path) => (
                <path d={path} marker-end="url(#arrow)" />
              ))}
            </svg>
            <ul>
              {nodes.map((node, i) => {
                const at = drawing.places.get(i);
                return at && <Node key={i} node={node} at={at} after={titlesBefore(i)} />;
              })}
            </ul>
          </div>
        </Scroller>
      )}
      {edges.length < all.length && (
        <p class="note">{t`Some dependencies are not drawn. A todo's own page lists them.`}</p>
      )}
      {hasLoose && alone.length > 0 && (
        <Section title={t`Not linked to the others here`} count={alone.length}>
          <ul class="loose">
            {alone.map((node) => (
              <Node node={node} />
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
