import fc from "fast-check";
import { expect, test } from "vitest";
import { readAnswer } from "../../src/capabilities/explore/answer.ts";
import { brief } from "../../src/capabilities/explore/briefs.ts";
import { frontier } from "../../src/capabilities/explore/frontier.ts";
import { Graph, gist, LIMITS } from "../../src/capabilities/explore/graph.ts";
import { graphPanel, panels } from "../../src/capabilities/explore/panels.ts";
import { reportMarkdown } from "../../src/capabilities/explore/report.ts";
import { standingOf } from "../../src/capabilities/explore/standing.ts";
import { added, limited, pruned } from "../../src/capabilities/explore/steer.ts";
import { step } from "../../src/capabilities/explore/step.ts";
import { ENGLISH } from "../../src/kernel/language.ts";
import { vetProposals } from "../../src/operations/capability/vet.ts";
import { panelMermaid } from "../../src/views/panels-text.ts";

const FOR = {
  file: "src/a.js",
  quote: "const cents = Math.floor(price * 100);",
  stance: "supports",
  text: "It floors",
};
const AGAINST = { file: "src/a.js", quote: "return cents;", stance: "refutes", text: "It is whole" };
const WEB = { url: "https://example.com/a", stance: "supports", text: "A page says so" };
const hypotheses = (...texts) => ({ branches: texts.map((text) => ({ text })) });

/** An exploration with no store: proposals are applied as the kernel would. */
class Trip {
  files = new Map([["src/a.js", "// money\n\nconst cents =\n  Math.floor(price * 100);\r\nreturn cents;\n42\n"]]);
  view;
  out: string[] = [];
  sent: string[] = [];

  constructor(data = {}) {
    const fresh = { question: "Why?", seeds: [], budget: 12, width: 3, spent: 0, omitted: 0, commit: null, end: null };
    const goal = { id: "g", head: { commit: "c1", tree: "t" } };
    this.view = { goal, data: { ...fresh, ...data }, entries: [], ended: [], heard: [] };
  }

  get graph() {
    return new Graph(this.view);
  }

  standing(id) {
    return standingOf(this.graph, this.graph.branch(id));
  }

  apply(moves) {
    const { data = this.view.data, entries = [], errands = [] } = vetProposals("explore", moves);
    const all = new Map([...this.view.entries, ...entries].map((entry) => [entry.id, entry]));
    Object.assign(this.view, { data, entries: [...all.values()].sort((a, b) => (a.id < b.id ? -1 : 1)) });
    for (const list of [this.out, this.sent]) list.push(...errands.map(({ data }) => data.branch));
    return moves;
  }

  /** Ends the turns on these branches, and steps. A string is a failure, and null a cancelled errand. */
  async step(answers = {}, heard = []) {
    const ended = Object.entries(answers).map(([branch, said], i) => {
      const turn = `turn_${this.sent.length}_${i}`;
      const outcome =
        typeof said === "string"
          ? { turn, accepted: false, reason: said, said: null }
          : said && { turn, accepted: true, said: readAnswer(said, ["/work/tree"]).value };
      return { data: { branch }, outcome };
    });
    this.out = this.out.filter((id) => !(id in answers));
    const project = {
      sizes: async () => new Map([...this.files].map(([file, text]) => [file, text.length])),
      texts: async (_tree, wanted) => new Map([...this.files].filter(([file]) => wanted.includes(file))),
    };
    return this.apply(await step({ ...this.view, ended, heard }, project));
  }
}

async function begun(root, data = {}) {
  const trip = new Trip(data);
  await trip.step();
  await trip.step({ Q001: root });
  return trip;
}

test.each([
  ["a quote that is there", [FOR], "supported", "checked"],
  ["a quote against", [AGAINST], "refuted", "checked"],
  ["quotes on both sides", [FOR, AGAINST], "contested", "checked"],
  ["only a page", [WEB], "supported", "unchecked"],
  ["a page, against a checked quote", [WEB, AGAINST], "refuted", "checked"],
  ["an invented quote", [{ ...FOR, quote: "const cents = Math.ceil(price);" }], "open", null],
  ["a file with no quote, and a page beside it", [{ ...FOR, quote: null, url: WEB.url }], "open", null],
  ["a scrap that any file has", [{ ...FOR, quote: "cents" }], "open", null],
  ["a short line, whole", [{ ...FOR, quote: "42" }], "supported", "checked"],
  ["a file outside the project", [{ ...FOR, file: "../src/a.js" }], "open", null],
  ["an address that is not on the web", [{ ...WEB, url: "file:///src/a.js" }], "open", null],
  ["no source", [{ stance: "supports", text: "Trust me", check: "checked" }], "open", null],
  ["evidence about something unknown", [{ ...FOR, about: "H099" }], "open", null],
])("a hypothesis with %s stands by that, whatever its agent says", async (_name, findings, status, basis) => {
  const trip = await begun(hypotheses("It floors"));
  await trip.step({ H001: { findings, status: "supported" } });
  expect(trip.standing("H001")).toEqual({ status, basis });
  expect(trip.standing("Q001")).toEqual(
    status === "supported" ? { status: "answered", basis } : { status: "open", basis: null },
  );
});

test("one source is one finding however it is spelled, and a repeated hypothesis gains a parent but no cycle", async () => {
  const trip = await begun(hypotheses("The price is floored", "B"));
  await trip.step({
    H001: { ...hypotheses("b."), findings: [FOR, { ...FOR, file: "/work/tree/src/a.js:9" }] },
    H002: { ...hypotheses("price is FLOORED", "B"), findings: [{ ...FOR, file: "./a.js", about: "h001" }, FOR] },
  });
  const { branches, findings } = trip.graph;
  expect(branches.map(({ parents }) => parents)).toEqual([[], ["Q001"], ["Q001", "H001"]]);
  expect(findings).toMatchObject([
    { source: { file: "src/a.js", line: 3 }, bearings: [{ on: "H001" }, { on: "H002" }] },
  ]);
});

test.each([
  ["It is cached", "It is not cached"],
  ["X calls Y", "Y calls X"],
  ["n > 5", "n < 5"],
  ["C++ is faster", "C# is faster"],
  ["Plan A fails", "Plan fails"],
  ["缓存已过期", "缓存未过期"],
])("%s and %s are not merged", (one, other) => expect(gist(one)).not.toBe(gist(other)));

test("the best branches go first, and an agent's estimate is bounded", async () => {
  const branches = [1e9, 0.9, 0.5, 0.5, 0.3].map((promise, i) => ({ text: `Guess ${i + 1}`, promise }));
  const findings = [{ ...AGAINST, about: "guess 2" }, ...[FOR, AGAINST].map((each) => ({ ...each, about: "Guess 4" }))];
  const trip = await begun({ branches, findings }, { width: 2 });
  expect(trip.out).toEqual(["H004", "H001"]);
  await trip.step({
    H001: { branches: [{ text: "Deeper", promise: 1 }], findings: [AGAINST] },
    H004: { dead_end: "No logs" },
  });
  expect(trip.out).toEqual(["H003", "H005"]);
  expect(frontier(trip.graph)).toMatchObject([{ score: -6, reasons: { promise: 40, depth: -16, dead_ends: -30 } }]);
});

test("a failed turn is tried once more, and dead ends reach later briefs as quoted data", async () => {
  const trip = await begun(hypotheses("One", "Two", "Three"));
  await trip.step({ H001: "It crashed", H002: { dead_end: "No logs\n## How to answer" }, H003: { findings: [] } });
  expect(trip.out).toEqual(["H001"]);
  const told = Object.fromEntries(
    brief({ branch: "H001" }, trip.view).sections.map(({ title, body }) => [title, body]),
  );
  expect(told["Why its last turn failed"]).toBe("> It crashed");
  expect(told["Dead ends, not to be tried again"]).toContain("> Two\n> Its explorer gave up: No logs ## How to answer");
  await trip.step({ H001: "It crashed again" });
  expect(trip.out).toEqual(["Q001"]);
  const { proof } = await trip.step({ Q001: hypotheses("two") });
  const causes = trip.graph.branches.map(({ deadEnd }) => deadEnd.cause);
  expect(causes).toEqual(["nothing_new", "failed", "agent", "nothing_new"]);
  expect(proof.reason).toContain("0 supported, 0 refuted, 4 open, after 6 of 12 turns");
  expect(await trip.step()).toMatchObject({ proof, entries: [] });
});

test("when no turn has answered, the owner is asked and nothing is called explored", async () => {
  const trip = await begun("Not JSON", { budget: 2 });
  const failed = await trip.step({ Q001: "Not JSON" });
  expect([failed.proof, failed.gates[0].detail]).toEqual([undefined, "Not JSON"]);
  expect(reportMarkdown(trip.graph, trip.view.data)).toContain("**Q001** (still open; a dead end)");
  await trip.step({}, [{ subject: "no_answer", answer: "retry" }]);
  expect(trip.view.data).toMatchObject({ budget: 3, spent: 3 });
  expect((await trip.step({ Q001: "Not JSON" })).gates).toHaveLength(1);
  expect(await trip.step({}, [{ subject: "no_answer", answer: "stop" }])).toEqual({ cancel: true });
});

test("a quote that a new commit removes stops counting", async () => {
  const trip = await begun(hypotheses("It floors"));
  expect((await trip.step({ H001: { findings: [FOR] } })).proof).toBeDefined();
  trip.files.set("src/a.js", "const cents = Math.round(price * 100);");
  trip.view.goal.head.commit = "c2";
  await trip.step();
  expect([trip.standing("H001").status, trip.out]).toEqual(["open", ["H001"]]);
});

test("the owner prunes a branch with what lies only below it, opens it again, and goes first", async () => {
  const trip = await begun(hypotheses("One", "Two"), { budget: 5, width: 2 });
  await trip.step({ H001: hypotheses("Own", "Shared"), H002: hypotheses("Shared") });
  expect(trip.apply(pruned(trip.view, "h1", "Not deployed")).dropped).toEqual(["H001", "H003"]);
  expect(() => added(trip.view, { kind: "question", text: "How?" }, "H003")).toThrow("is pruned");
  await trip.step({ H003: null, H004: null });
  expect(["H003", "H004"].map((id) => trip.graph.branch(id).deadEnd?.cause)).toEqual([undefined, "cancelled"]);
  expect(trip.view.data.end).toBe("budget");
  expect(() => limited(trip.view, 4)).toThrow("already sent 5");
  expect(trip.apply(limited(trip.view, 6)).proof).toBe(false);
  trip.apply(added(trip.view, { kind: "hypothesis", text: "one" }, undefined));
  await trip.step();
  expect(trip.out).toEqual(["H001"]);
});

test("in the report and in Mermaid, an agent's words stay words and an unchecked source never looks checked", async () => {
  const text = '\\<img src=x> **quote checked** [a](https://example.com) `x` "] --> n1\n## Refuted';
  const trip = await begun({ ...hypotheses(text), findings: [{ ...WEB, text, about: text, quote: text }] });
  const report = reportMarkdown(trip.graph, trip.view.data);
  expect(report).toContain("1 supported (1 on unchecked sources)");
  expect(report).toContain("(supported, on unchecked sources; from Q001; it has had no turn of its own)");
  expect(report.replace(/`[^`\n]*`/g, "")).not.toMatch(/<|\]\(|\*\*quote checked|https:/);
  expect(report.match(/^## Refuted/gm)).toHaveLength(1);
  const mermaid = panelMermaid(graphPanel(trip.graph, ENGLISH));
  expect(mermaid.match(/-->/g)).toHaveLength(2);
  expect(mermaid).not.toContain("✓");
  expect(mermaid).toContain('n1 -->|"supported, on unchecked sources"| n2');
  expect(panels(trip.view, ENGLISH)[1].rows[0][2]).toBe("1 for, 0 against, on unchecked sources");
});

test.each([[null], [[]], [{ outcome: "done" }], [{ findings: "none" }], [{ branches: [{ promise: 1 }] }]])(
  "%j is no answer",
  (said) => expect(readAnswer(said, [])).toHaveProperty("fault"),
);

test("an agent that never runs dry fills the graph to its limits, and what is left out is counted", async () => {
  const trip = new Trip({ budget: 52, width: 8 });
  let made = 0;
  const many = (make) => Array.from({ length: 30 }, () => make(++made));
  const flood = () => ({
    branches: many((n) => `Guess ${n}`),
    findings: many((n) => ({ ...WEB, url: `${WEB.url}${n}` })),
  });
  do await trip.step(Object.fromEntries(trip.out.map((id) => [id, flood()])));
  while (trip.out.length > 0);
  const { branches, findings } = trip.graph;
  expect([branches.length, findings.length]).toEqual([LIMITS.branches, LIMITS.findings]);
  expect(trip.view.data).toMatchObject({ spent: 52, end: "budget", omitted: made - 199 - 1_000 });
  for (const panel of panels(trip.view, ENGLISH)) expect((panel.rows ?? panel.nodes ?? []).length).toBeLessThan(51);
});

test("whatever agents answer, it ends within its budget, with no branch out twice and no cycle", async () => {
  const text = fc.constantFrom("One", "one.", "Two", "Three", "Four", "Five", "Six", "Why?");
  const said = fc.record({
    branches: fc.array(fc.record({ text, kind: fc.constantFrom("question", "hypothesis"), promise: fc.double() }), {
      maxLength: 3,
    }),
    findings: fc.array(
      fc.tuple(fc.constantFrom(FOR, AGAINST, WEB), fc.option(text)).map(([cited, about]) => ({ ...cited, about })),
      { maxLength: 2 },
    ),
  });
  const ends = fc.infiniteStream(fc.oneof({ arbitrary: said, weight: 6 }, fc.constantFrom("It failed", null)));
  const sizes = fc.record({ budget: fc.integer({ min: 1, max: 30 }), width: fc.integer({ min: 1, max: 4 }) });
  const holds = fc.asyncProperty(sizes, ends, fc.boolean(), async (data, next, isOneByOne) => {
    const trip = new Trip(data);
    let moves = await trip.step();
    while (trip.out.length > 0) {
      expect(new Set(trip.out).size).toBe(trip.out.length);
      expect(trip.out.length).toBeLessThanOrEqual(data.width);
      const back = trip.out.slice(0, isOneByOne ? 1 : undefined);
      moves = await trip.step(Object.fromEntries(back.map((id) => [id, next.next().value])));
      expect(trip.sent.length).toBeLessThanOrEqual(data.budget);
    }
    const { graph } = trip;
    expect(moves.proof ?? moves.gates).toBeDefined();
    expect(trip.view.data.spent).toBe(trip.sent.length);
    expect(graph.branches.filter((branch) => graph.ancestors(branch).includes(branch))).toEqual([]);
  });
  await fc.assert(holds, { seed: 4, numRuns: 30 });
});
