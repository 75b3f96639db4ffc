import type { Cell, Panel, Series, Tone } from "../kernel/capability/panel.ts";
import { mermaidLabel } from "./graph.ts";
import { columns, type Lines, lines, quotation } from "./layout.ts";
import { fenced, inline } from "./markdown.ts";
import { line } from "./plain.ts";

type Of<Kind> = Extract<Panel, { kind: Kind }>;

const MARKS: Record<Tone, string> = { good: "✓", bad: "✗", active: "▶", plain: "○" };
const BARS = "▁▂▃▄▅▆▇█";
const [CELL_LENGTH, LAST_POINTS, DEEPEST] = [100, 60, 20];

/** Six digits tell two measurements apart. The JSON has them all. */
export function cellText(cell: Cell): string {
  if (typeof cell !== "number") return cell ?? "-";
  return String(Number.isInteger(cell) ? cell : Number(cell.toPrecision(6)));
}

function sparklines({ series }: Of<"chart">): string[][] {
  const shown = series
    .filter(({ points }) => points.length > 0)
    .map((each) => ({ ...each, points: each.points.slice(-LAST_POINTS) }));
  const range = (ys: number[]): [number, number] => [Math.min(...ys), Math.max(...ys)];
  const [low, high] = range(shown.flatMap(({ points }) => points.map(({ y }) => y)));
  const bar = (y: number): string => BARS[Math.round(((y - low) / (high - low || 1)) * (BARS.length - 1))] ?? "";
  return shown.map(({ name, points }: Series) => {
    const ys = points.map(({ y }) => y);
    return [line(name), ys.map(bar).join(""), [...new Set(range(ys).map(cellText))].join(" … ")];
  });
}

/** Each node once, under the first that leads to it. */
function outline({ nodes, edges }: Of<"graph">): string[] {
  const [rows, left] = [[] as string[], new Map(nodes.map((node) => [node.id, node]))];
  const followers = new Map(nodes.map(({ id }) => [id, [] as typeof edges]));
  for (const edge of edges) followers.get(edge.from)?.push(edge);
  const led = new Set(edges.flatMap(({ from, to }) => (left.has(from) && from !== to ? to : [])));
  const stack = [...nodes.filter(({ id }) => !led.has(id)), ...nodes]
    .map(({ id }) => ({ id, depth: 0, by: "" }))
    .reverse();
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { id, depth, by } = next;
    const node = left.get(id);
    if (!node) continue;
    left.delete(id);
    rows.push(
      `${"  ".repeat(Math.min(depth, DEEPEST))}${MARKS[node.tone ?? "plain"]} ${line(node.label)}${by && ` (${line(by)})`}`,
    );
    for (const { to, label = "" } of followers.get(id)?.toReversed() ?? [])
      stack.push({ id: to, depth: depth + 1, by: label });
  }
  return rows;
}

export function panelMermaid({ nodes, edges }: Of<"graph">): string {
  const names = new Map(nodes.map(({ id }, i) => [id, `n${i + 1}`]));
  return lines(
    "flowchart TD",
    nodes.map(({ label, tone = "plain" }, i) => `  n${i + 1}["${MARKS[tone]} ${mermaidLabel(label)}"]`),
    edges
      .filter(({ from, to }) => names.has(from) && names.has(to))
      .map(
        ({ from, to, label }) =>
          `  ${names.get(from)} -->${label ? `|"${mermaidLabel(label)}"|` : ""} ${names.get(to)}`,
      ),
  );
}

function bodyText(panel: Panel): Lines {
  if (panel.kind === "text") return quotation(panel.text);
  if (panel.kind === "chart") return columns(sparklines(panel), "  ");
  if (panel.kind === "graph") return outline(panel).map((row) => `  ${row}`);
  const [rows, most] = panel.kind === "facts" ? [panel.facts, 1_000] : [[panel.columns, ...panel.rows], CELL_LENGTH];
  const cells = rows.map((row: Cell[]) => row.map((cell) => line(cellText(cell), most)));
  return columns(cells, "  ");
}

function bodyMarkdown(panel: Panel): string {
  const cell = (value: Cell): string => inline(cellText(value), 1_000);
  if (panel.kind === "text") return fenced(panel.text);
  if (panel.kind === "chart") return fenced(lines(columns(sparklines(panel))));
  if (panel.kind === "graph") return `\`\`\`mermaid\n${panelMermaid(panel)}\n\`\`\``;
  if (panel.kind === "facts") return lines(panel.facts.map(([label, value]) => `- ${cell(label)}: ${cell(value)}`));
  const row = (cells: Cell[]): string => `| ${cells.map((each) => cell(each).replaceAll("|", "&#124;")).join(" | ")} |`;
  return lines([panel.columns, panel.columns.map(() => "---"), ...panel.rows].map(row));
}

/** A panel with nothing in it is left out, wherever it is drawn. */
export function isBlank(panel: Panel): boolean {
  if (panel.kind === "text") return panel.text.trim() === "";
  if (panel.kind === "chart") return panel.series.every(({ points }) => points.length === 0);
  return (panel.kind === "facts" ? panel.facts : panel.kind === "table" ? panel.rows : panel.nodes).length === 0;
}

export function panelsText(panels: readonly Panel[]): string {
  return panels.flatMap((panel) => (isBlank(panel) ? [] : lines(line(panel.title), bodyText(panel)))).join("\n\n");
}

export function panelsMarkdown(title: string, panels: readonly Panel[]): string {
  const shown = panels.filter((panel) => !isBlank(panel));
  return `${[`# ${inline(title)}`, ...shown.map((panel) => `## ${inline(panel.title)}\n\n${bodyMarkdown(panel)}`)].join("\n\n")}\n`;
}
