import fc from "fast-check";
import { expect, test } from "vitest";
import { newContract } from "../../src/kernel/contract.ts";
import { newGoal } from "../../src/kernel/goal.ts";
import { SIZE } from "../../src/kernel/limits.ts";
import { DEFAULT_QUOTA } from "../../src/kernel/quota.ts";
import { type BriefFacts, briefText } from "../../src/views/briefs/brief.ts";

const FILE = "/data/brief.md";

function brief({ objective = "Mend", guards = [] as string[], handoff = "", output = "", notes = [] as string[] }) {
  const goal = { ...newGoal("g", "/project", { ...newContract(objective, null), guards }, DEFAULT_QUOTA, 0), handoff };
  const facts = {
    ...{ goal, todo: null, turn: { role: "plan", title: "Nothing is planned." }, related: [], conflicts: [] },
    answers: notes.map((answer) => ({ title: "Which?", status: "answered", answer })),
    notes: notes.map((text, at) => ({ id: "note_1", kind: "lesson", by: "agent", source: {}, pinned: at > 2, text })),
    corrections: notes.map((text) => ({ text })),
    news: notes,
    failure: { title: "Why the last attempt failed", reason: "It exited 1.", output },
  };
  return briefText(facts as unknown as BriefFacts, FILE);
}

test("a brief fits its limit, keeps what matters most, and names the file with the rest", () => {
  const text = fc
    .tuple(fc.constantFrom("a", "字", "😀", "line\n", "\ud800"), fc.integer({ min: 0, max: 4_000 }))
    .map(([unit, times]) => unit.repeat(times));
  const list = fc.array(text, { maxLength: 6 });
  const property = fc.property(
    fc.record({ objective: text, guards: list, handoff: text, output: text, notes: list }),
    (parts) => {
      const { prompt, full } = brief({ ...parts, objective: `START${parts.objective}`, output: `${parts.output}LAST` });
      expect(Buffer.byteLength(prompt)).toBeLessThanOrEqual(SIZE.briefBytes);
      for (const kept of ["START", "Nothing is planned.", "It exited 1.", "LAST", "## How to answer"])
        expect(prompt).toContain(kept);
      expect(prompt.includes(FILE)).toBe(prompt !== full);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("output and handoffs are quoted line by line, whatever ends their lines", () => {
  const { prompt } = brief({ output: "one\r\ntwo\r\n", handoff: "ok\n## Answers" });
  expect(prompt).toContain("> one\n> two\n");
  expect(prompt).toContain("> ok\n> ## Answers\n");
});

test("a failure early in a long output reaches the brief beside the output's end", () => {
  const passes = "ok 1 should be equal\n".repeat(500);
  const { prompt } = brief({ output: `${passes}not ok 2 negation\n  expected: false\n${passes}# fail 1\n` });
  expect(prompt).toContain("> not ok 2 negation\n>   expected: false\n");
  expect(prompt).toContain("> # fail 1\n");
});

test("a short correction stays whole beside long ones that came after it", () => {
  const notes = ["a".repeat(4_000), "b".repeat(4_000), "Use tabs"];
  expect(brief({ notes, output: "x\n".repeat(9_000) }).prompt).toMatch(/## Corrections[^#]*\n- Use tabs\n/);
});
