import fc from "fast-check";
import { expect, test } from "vitest";
import { breakCycles } from "../../src/kernel/import/cycles.ts";

function isInCycle(node, waitsOf) {
  const behind = new Set(waitsOf(node));
  for (const other of behind) for (const next of waitsOf(other)) behind.add(next);
  return behind.has(node);
}

test("only a cycle of firm waits is refused, and every other is broken at a wait that is not firm", () => {
  const others = (maxLength) => fc.array(fc.nat(7), { maxLength });
  const property = fc.property(fc.array(fc.tuple(others(1), others(2)), { minLength: 8, maxLength: 8 }), (rows) => {
    const nodes = rows.map(([firm]) => ({ waits: [], firm: firm.length }));
    for (const [i, row] of rows.entries()) nodes[i].waits = row.flat().map((other) => nodes[other]);
    const firmOf = (node) => rows[nodes.indexOf(node)][0].map((other) => nodes[other]);
    const cycle = breakCycles(nodes, () => undefined);
    expect(cycle !== undefined).toBe(nodes.some((node) => isInCycle(node, firmOf)));
    if (cycle) return;
    expect(nodes.some((node) => isInCycle(node, ({ waits }) => waits))).toBe(false);
    expect(nodes.every((node) => firmOf(node).every((other) => node.waits.includes(other)))).toBe(true);
  });
  fc.assert(property, { seed: 7, numRuns: 500 });
});
