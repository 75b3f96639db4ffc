import { expect, test } from "vitest";
import { graphMermaid, graphText } from "../../src/views/graph.ts";

const node = (id: string, after: string[] = [], status: string | null = null, title = `Do ${id}`) => ({
  id,
  title,
  after,
  status,
});

test("a diamond is drawn in stages, with each node once", () => {
  const nodes = [
    node("d", ["b", "c"]),
    node("a", [], "done"),
    node("b", ["a"], "claimed"),
    node("c", ["a"], "blocked"),
  ];
  expect(graphText(nodes).split("\n")).toEqual([
    "✓ 1  ─ a  Do a",
    "▶ 2  ┌ b  Do b  ← a",
    "!    └ c  Do c  ← a",
    "○ 3  ─ d  Do d  ← b, c",
  ]);
});

test("cycles and unknown ids are marked", () => {
  expect(graphText([node("a", ["a"]), node("b", ["gone"])])).toBe("○ 1  ─ b  Do b  ← gone?\n○ ↻  ─ a  Do a  ← a");
});

test("a long chain grows only downwards", () => {
  const rows = graphText(Array.from({ length: 10_000 }, (_, i) => node(`P${i}`, i ? [`P${i - 1}`] : []))).split("\n");
  expect([rows.length, rows.every((row) => row.length < 40)]).toEqual([10_000, true]);
});

test("in Mermaid, ids and titles stay text", () => {
  expect(graphMermaid([node("end", [], "done", '"]\n<b>`#%%'), node("b", ["end", "gone"])]).split("\n")).toEqual([
    "flowchart TD",
    '  n1["✓ end · #34;#93; #60;b#62;#96;#35;#37;#37;"]',
    '  n2["b · Do b"]',
    "  n1 --> n2",
  ]);
});
