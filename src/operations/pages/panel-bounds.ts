import type { Cell, Panel, Series, Tone } from "../../kernel/capability/panel.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { isBlank } from "../../views/panels-text.ts";

/** What a page can draw at once, and a reader take in. */
export const MOST = { panels: 30, facts: 100, columns: 30, series: 12, points: 2_000, nodes: 120, edges: 200 };
const CELL_LENGTH = 2_000;

/** Edges name nodes by their place, since an id is anybody's text and may be masked. */
interface Graph {
  kind: "graph";
  title: string;
  nodes: { label: string; tone: Tone }[];
  edges: { from: number; to: number; label: string }[];
}

/** `left_out` counts the facts, rows, columns, points, nodes or edges that it lacks. */
export type BoundedPanel = (Exclude<Panel, { kind: "graph" }> | Graph) & { left_out: number };

/** Both ends, and the lowest and highest of each stretch, so that no peak is lost. */
function thinned(points: Series["points"], most: number): Series["points"] {
  if (points.length <= most) return points;
  const size = Math.ceil(points.length / Math.floor(most / 2 - 1));
  const kept = new Set([0, points.length - 1]);
  for (let start = 0; start < points.length; start += size) {
    const stretch = points.slice(start, start + size).map(({ y }, i) => ({ y, place: start + i }));
    kept.add(stretch.reduce((a, b) => (b.y < a.y ? b : a)).place);
    kept.add(stretch.reduce((a, b) => (b.y > a.y ? b : a)).place);
  }
  return points.filter((_, i) => kept.has(i));
}

function pointsIn(series: readonly Series[]): number {
  return series.reduce((sum, { points }) => sum + points.length, 0);
}

/** An edge that repeats another, loops, or names no node is no part of the graph. The first node has an id. */
function boundedGraph({
  nodes,
  edges,
}: Extract<Panel, { kind: "graph" }>): Omit<Graph, "title"> & { left_out: number } {
  const places = new Map<string, number>();
  const own = nodes.filter(({ id }) => !places.has(id) && places.set(id, places.size));
  const pairs = new Map<string, Graph["edges"][number]>();
  for (const { label = "", ...ends } of edges) {
    const [from, to] = [places.get(ends.from), places.get(ends.to)];
    if (from === undefined || to === undefined || from === to) continue;
    const labels = new Set([pairs.get(`${from} ${to}`)?.label, label].filter(Boolean));
    pairs.set(`${from} ${to}`, { from, to, label: [...labels].join(", ") });
  }
  const shown = {
    nodes: own.slice(0, MOST.nodes).map(({ label, tone = "plain" }) => ({ label, tone })),
    edges: [...pairs.values()].filter(({ from, to }) => Math.max(from, to) < MOST.nodes).slice(0, MOST.edges),
  };
  return { kind: "graph", ...shown, left_out: own.length - shown.nodes.length + pairs.size - shown.edges.length };
}

function bounded(panel: Panel, mostRows: number): BoundedPanel {
  const { kind, title } = panel;
  if (kind === "text") return { kind, title, text: panel.text, left_out: 0 };
  if (kind === "graph") return { ...boundedGraph(panel), title };
  if (kind === "facts") {
    const facts = panel.facts.slice(0, MOST.facts);
    return { kind, title, facts, left_out: panel.facts.length - facts.length };
  }
  if (kind === "table") {
    const first = panel.rows.slice(0, mostRows);
    const width = Math.max(panel.columns.length, ...first.map((row) => row.length));
    const columns = Array.from({ length: Math.min(width, MOST.columns) }, (_, i) => panel.columns[i] ?? "");
    const rows = first.map((row) => columns.map((_, i): Cell => row[i] ?? null));
    return { kind, title, columns, rows, left_out: panel.rows.length - rows.length + width - columns.length };
  }
  const drawn = panel.series.filter(({ points }) => points.length > 0).slice(0, MOST.series);
  const series = drawn.map(({ name, isLine, points }) => ({
    ...{ name, isLine: isLine === true },
    points: thinned(points, MOST.points / drawn.length).map(({ x, y, label }) => ({ x, y, label })),
  }));
  return { kind, title, x: panel.x, y: panel.y, series, left_out: pointsIn(panel.series) - pointsIn(series) };
}

/** Those that have something to show, in a size that a page can hold. A text is masked before it is cut. */
export function boundedPanels(
  panels: readonly Panel[],
  mostRows: number,
  mask: (text: string) => string,
): BoundedPanel[] {
  const shown = panels.filter((panel) => !isBlank(panel)).slice(0, MOST.panels);
  return JSON.parse(JSON.stringify(shown.map((panel) => bounded(panel, mostRows))), (key, value: unknown) => {
    const most = key === "text" ? SIZE.detail : CELL_LENGTH;
    return typeof value === "string" && value.length > most ? clip(mask(value), most) : value;
  });
}
