import { some } from "../kernel/text.ts";
import { columns } from "./layout.ts";
import { cut, line } from "./plain.ts";

interface GraphNode {
  id: string;
  title: string;
  after: readonly string[];
  /** Null for a step that is no todo yet. */
  status: string | null;
}

const MARKS = new Map(Object.entries({ done: "✓", claimed: "▶", blocked: "!", cancelled: "✗" }));
const TITLE_COLUMNS = 48;

function markOf({ status }: GraphNode): string {
  return MARKS.get(status ?? "") ?? "○";
}

/** Each stage waits only for earlier ones. What is in a cycle, or waits for one, is in none. */
function stagesOf(nodes: readonly GraphNode[]): { stages: GraphNode[][]; stuck: GraphNode[] } {
  const followers = new Map(nodes.map(({ id }) => [id, [] as { node: GraphNode; at: number; waits: number }[]]));
  const entries = nodes.map((node, at) => ({ node, at, waits: 0 }));
  for (const entry of entries) for (const id of entry.node.after) if (followers.get(id)?.push(entry)) entry.waits++;
  const stages: GraphNode[][] = [];
  for (let stage = entries.filter(({ waits }) => waits === 0); stage.length > 0; ) {
    stages.push(stage.sort((a, b) => a.at - b.at).map(({ node }) => node));
    stage = stage.flatMap(({ node }) => followers.get(node.id)?.splice(0) ?? []).filter((next) => --next.waits === 0);
  }
  return { stages, stuck: entries.filter(({ waits }) => waits > 0).map(({ node }) => node) };
}

/** A row for each node, in numbered stages. A bracket joins those that can run side by side. */
export function graphText(nodes: readonly GraphNode[]): string {
  const ids = new Set(nodes.map(({ id }) => id));
  const row = (node: GraphNode, stage: string, bracket: string): string[] => {
    const after = node.after.map((id) => line(id) + (ids.has(id) ? "" : "?"));
    const title = cut(line(node.title), TITLE_COLUMNS);
    return [
      `${markOf(node)} ${stage}`,
      `${bracket} ${line(node.id)}`,
      title,
      after.length > 0 ? `← ${some(after, 8)}` : "",
    ];
  };
  const bracketAt = (i: number, size: number): string =>
    size === 1 ? "─" : i === 0 ? "┌" : i === size - 1 ? "└" : "├";
  const { stages, stuck } = stagesOf(nodes);
  const rows = stages.flatMap((stage, number) =>
    stage.map((node, i) => row(node, i === 0 ? String(number + 1) : "", bracketAt(i, stage.length))),
  );
  return columns([...rows, ...stuck.map((node) => row(node, "↻", "─"))]).join("\n");
}

/** Every ASCII mark that Mermaid, Markdown or HTML could act on becomes an entity code. */
export function mermaidLabel(text: string): string {
  return line(text).replace(/[^a-zA-Z0-9 ,.?/\u0080-\uffff]/g, (mark) => `#${mark.charCodeAt(0)};`);
}

/** An id that names no node gets no edge. */
export function graphMermaid(nodes: readonly GraphNode[]): string {
  const names = new Map(nodes.map(({ id }, i) => [id, `n${i + 1}`]));
  const boxes = nodes.map(
    (node, i) =>
      `  n${i + 1}["${node.status === null ? "" : `${markOf(node)} `}${mermaidLabel(node.id)} · ${mermaidLabel(node.title)}"]`,
  );
  const edges = nodes.flatMap(({ after }, i) =>
    [...new Set(after)].filter((id) => names.has(id)).map((id) => `  ${names.get(id)} --> n${i + 1}`),
  );
  return ["flowchart TD", ...boxes, ...edges].join("\n");
}
