import { h } from "preact";
import { renderToString } from "preact-render-to-string";
import { expect, test } from "vitest";
import { IsReport } from "../../web/parts/basics.tsx";
import { Decision } from "../../web/parts/card.tsx";

const GATE = { id: "gate_1", goal: "g", title: "Which port?", opened_at: "2026-01-01T00:00:00.000Z" };
const drawn = (gate: object) =>
  renderToString(h(IsReport.Provider, { value: true }, h(Decision, { gate: { ...GATE, ...gate } })));

test("a question that was withdrawn says why, and not that its default was taken", () => {
  const withdrawn = drawn({ answer: null, via: null, why: "The todo has ended." });
  expect(withdrawn).toContain(">The todo has ended.<");
  expect(withdrawn).not.toContain("its default");
  expect(drawn({ answer: "80", via: "default", why: "It is reversible." })).toContain("its default");
});
