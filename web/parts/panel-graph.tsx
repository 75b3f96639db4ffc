import { Circle, CircleCheck, CircleDot, CircleX } from "lucide-preact";
import type { JSX, VNode } from "preact";
import { t } from "../lib/language.ts";
import { Canvas, useDrawing } from "./graph-canvas.tsx";
import { type Of, Table } from "./panel-table.tsx";

type GraphNode = Of<"graph">["nodes"][number];

const ICONS = { good: CircleCheck, bad: CircleX, active: CircleDot, plain: Circle };

function toneWords({ tone }: GraphNode): string {
  return { good: t`Succeeded`, bad: t`Failed`, active: t`Under way`, plain: "" }[tone];
}

function Node({ node, at }: { node: GraphNode; at?: JSX.CSSProperties }): VNode {
  const Icon = ICONS[node.tone];
  return (
    <li class={`todo node toned is-${node.tone}`} style={at} title={node.label}>
      <Icon class="mark" />
      <span class="grow clamp">{node.label}</span>
      <span class="unseen">{toneWords(node)}</span>
    </li>
  );
}

export function PanelGraph({ title, nodes, edges }: Of<"graph">): VNode {
  const drawing = useDrawing(edges.map(({ from, to, label }) => [from, to, label]));
  const alone = nodes.filter((_, i) => !drawing?.places.has(i));
  const before = (place: number): string[] =>
    edges.flatMap(({ from, to, label }) => (to === place ? `${nodes[from]?.label}${label && ` (${label})`}` : []));
  return (
    <>
      {drawing && (
        <Canvas drawing={drawing} label={title}>
          {nodes.map((node, i) => drawing.places.has(i) && <Node key={i} node={node} at={drawing.places.get(i)} />)}
        </Canvas>
      )}
      {alone.length > 0 && (
        <ul class="loose">
          {alone.map((node) => (
            <Node node={node} />
          ))}
        </ul>
      )}
      <details class="more">
        <summary>{t`The same as a table`}</summary>
        <Table
          title={title}
          columns={[t`Node`, t`State`, t`Comes from`]}
          rows={nodes.map((node, i) => [node.label, toneWords(node) || null, before(i).join("\n") || null])}
        />
      </details>
    </>
  );
}
