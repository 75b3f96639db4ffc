import type { JSX, VNode } from "preact";
import type { GraphNode, GraphPage } from "../../src/operations/pages/todos.ts";
import { t } from "../lib/language.ts";
import { Empty, hrefOf, Link, Section } from "./basics.tsx";
import { Canvas, type Edge, useDrawing } from "./graph-canvas.tsx";
import { claimClass, TodoMark } from "./todos.tsx";
import { todoWords } from "./words.ts";

/** The layout's time grows quickly with edges, and nobody can follow more. */
const MOST_EDGES = 200;

function Node({ node, at, after = [] }: { node: GraphNode; at?: JSX.CSSProperties; after?: string[] }): VNode {
  return (
    <li class={`todo node linked ${claimClass(node)}`} style={at} title={node.title} data-row>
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
  const drawing = useDrawing(edges);
  const alone = nodes.filter((_, i) => !drawing?.places.has(i));
  const titlesBefore = (i: number): string[] =>
    edges.flatMap(([from, to]) => (to === i ? (nodes[from]?.title ?? []) : []));
  if (nodes.length === 0) return <Empty>{t`It has no todos yet.`}</Empty>;
  return (
    <>
      {drawing && (
        <Canvas drawing={drawing} label={t`The dependency graph`}>
          {nodes.map((node, i) => {
            const at = drawing.places.get(i);
            return at && <Node key={i} node={node} at={at} after={titlesBefore(i)} />;
          })}
        </Canvas>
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
