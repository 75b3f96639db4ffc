import { expect, test } from "vitest";
import type { Panel } from "../../src/kernel/capability/panel.ts";
import { boundedPanels, MOST } from "../../src/operations/pages/panel-bounds.ts";
import { cellText, panelMermaid, panelsMarkdown, panelsText } from "../../src/views/panels-text.ts";

const chart = (...all: number[][]): Panel => ({
  ...{ kind: "chart", title: "Chart", x: "run", y: "score" },
  series: all.map((ys, i) => ({ name: `s${i}`, points: ys.map((y, x) => ({ x, y })) })),
});
const graph = (ids: string[], edges: string[]) => ({
  ...{ kind: "graph" as const, title: "Graph" },
  nodes: ids.map((id) => ({ id, label: id })),
  edges: edges.map((edge) => edge.split(" ")).map(([from = "", to = "", label]) => ({ from, to, label })),
});
const bounded = (panel, rows = 10) => boundedPanels([panel], rows, (text) => text.replaceAll("secret", "[masked]"))[0];

test("a panel with nothing in it is left out everywhere", () => {
  const blank: Panel[] = [
    { kind: "facts", title: "A", facts: [] },
    { kind: "text", title: "B", text: " \n" },
    { kind: "table", title: "C", columns: ["x"], rows: [] },
    chart([], []),
    graph([], ["a b"]),
  ];
  expect(panelsText(blank)).toBe("");
  expect(panelsMarkdown("Goal", blank)).toBe("# Goal\n");
  expect(blank.map((panel) => bounded(panel)).filter(Boolean)).toEqual([]);
});

test("a missing value is no zero, and a whole number keeps every digit", () => {
  expect([null, 0, 0.1 + 0.2, 1234567890, ""].map(cellText)).toEqual(["-", "0", "0.3", "1234567890", ""]);
});

test("series share one scale, and one point or equal values are drawn too", () => {
  expect(panelsText([chart([0, 7], [], [3])])).toBe("Chart\n  s0  ▁█  0 … 7\n  s2  ▄   3");
  expect(panelsText([chart([2, 2])])).toBe("Chart\n  s0  ▁▁  2");
});

test("an outline has each node once, through cycles and edges that lead nowhere", () => {
  const tangle = graph(["b", "a", "c", "d"], ["a b why", "ghost a", "b ghost", "c d", "d c", "a a"]);
  expect(panelsText([tangle])).toBe("Graph\n  ○ a\n    ○ b (why)\n  ○ c\n    ○ d");
  expect(panelMermaid(tangle).match(/-->/g)).toHaveLength(4);
});

test("a cell cannot pose as a row, a column, a link or a terminal code", () => {
  const table: Panel = { kind: "table", title: "T", columns: ["x"], rows: [["a|b\n\u001b[2J<img> [c](d)"]] };
  expect(panelsText([table])).toBe("T\n  x\n  a|b <img> [c](d)");
  expect(panelsMarkdown("Goal", [table])).toContain("| a&#124;b \\<img> [c\\](d) |\n");
});

test("a long series keeps its ends and its peaks on a page, and says how much it lacks", () => {
  const ys = Array.from({ length: 50_000 }, (_, x) => ({ 777: 9, 30001: -9 })[x] ?? 0);
  const { series, left_out } = bounded(chart(ys, ys));
  expect(series[0].points.map(({ x }) => x)).toEqual(expect.arrayContaining([0, 777, 30_001, 49_999]));
  expect(2 * series[0].points.length).toBeLessThanOrEqual(MOST.points);
  expect(left_out).toBe(100_000 - 2 * series[0].points.length);
});

test("a page's table is square and bounded, and no cut leaves half of a secret", () => {
  const rows = [[1], [1, 2, `${"x".repeat(1_996)}secret`], [3]];
  expect(bounded({ kind: "table", title: "T", columns: ["a", "b"], rows }, 2)).toMatchObject({
    ...{ columns: ["a", "b", ""], left_out: 1 },
    rows: [
      [1, null, null],
      [1, 2, expect.stringMatching(/x\[ma…$/)],
    ],
  });
});

test("a page's graph has no edge twice, to itself or to a node that is not drawn", () => {
  const ids = Array.from({ length: MOST.nodes + 1 }, (_, i) => String(i));
  const shown = bounded(graph(["0", ...ids], ["0 1 for", "0 1 against", "1 0", "1 1", "1 ghost", `1 ${MOST.nodes}`]));
  expect(shown.edges).toEqual([
    { from: 0, to: 1, label: "for, against" },
    { from: 1, to: 0, label: "" },
  ]);
  expect([shown.nodes.length, shown.left_out]).toEqual([MOST.nodes, 2]);
});
