import fc from "fast-check";
import { expect, test } from "vitest";
import { goalFileOf, goalFileText, specFrom } from "../../src/formats/goal-file.ts";
import type { Spec } from "../../src/kernel/spec/spec.ts";
import { BASE, parse, SAMPLE } from "./sample.ts";

const clean = await parse(SAMPLE);
const json = JSON.stringify(goalFileOf("thumbnails", clean.spec), null, "\t");
const utf16 = (text: string) => Buffer.from(text, "utf16le");
const swap = (from: string | RegExp, to: string) => SAMPLE.replace(from, to);
const refusalOf = (text) =>
  parse(text).then(
    () => expect.fail("It was read."),
    (error) => error,
  );

test.each(
  Object.entries({
    "JSON with tabs": json,
    "a BOM and CRLF": `\ufeff${SAMPLE.replaceAll("\n", "\r\n")}`,
    "UTF-16": utf16(`\ufeff${SAMPLE}`),
    "UTF-16 with no mark": utf16(json),
    "big-endian UTF-16": utf16(`\ufeff${SAMPLE}`).swap16(),
    "big-endian UTF-16 with no mark": utf16(SAMPLE).swap16(),
    "document marks": `---\n${SAMPLE}---\n`,
    "full-width brackets": swap("[P1, P2]", "［P1，P2］").replace("[lib/**, spec/**]", "［lib/**，spec/**］"),
    "full-width commas": swap("[P1, P2]", "P1、P2").replace("**, ", "**，").replace("C1, C2", "C1，C2"),
    "full-width ids": swap(/P1/g, "Ｐ１"),
    "references in another case": swap("[P1, P2]", "[p1, p2]").replace("review", "Review"),
    "other spellings of keys": swap("depends_on", "dependsOn").replace("plan_steps", "PLAN-STEPS"),
    "a criterion's text": swap("[C1]", "The specs pass"),
    "no ids": swap(/id: C\d, |id: P\d\n +/g, ""),
    "anchors and merges": swap("[C1]", "[&first C1]").replace("covers: [C1, C2]", "<<: { covers: [*first, C2] }"),
    "none for a list": `${SAMPLE}protect: none\n`,
    "a candidate's missing": `${SAMPLE}missing: []\n`,
  }),
)("a file with %s reads as the clean one", async (_, text) => {
  expect(await parse(text)).toEqual(clean);
});

test("scalars stay as they were written", async () => {
  const { id, spec } = await parse(
    "id: 010\ngoal: 1.10\nas_of: 2026-12-01\naudience: no\nscope: docs/一、概述.md\nguards: 别改 API，也别加依赖\nacceptance_criteria: {check: true}",
  );
  expect(id).toBe("010");
  expect(spec.contract).toMatchObject({
    objective: "1.10",
    research: { asOf: "2026-12-01", audience: "no" },
    scope: ["docs/一、概述.md"],
    guards: ["别改 API，也别加依赖"],
    criteria: [{ id: "C1", text: "true passes", check: "true", at: "turn" }],
  });
});

const aliasBomb = Array.from({ length: 30 }, (_, i) => `k${i + 1}: &a${i + 1} [*a${i}, *a${i}, *a${i}]`).join("\n");

test.each<[string | Uint8Array, RegExp]>([
  [swap("depends_on", "depnds_on"), /Line 17: "depnds_on".*Did you mean "depends_on"/],
  [swap("goal: 为", "goal：为"), /Line 2: goal needs an ASCII colon/],
  [swap("id: thumbnails", "id：thumbnails"), /Line 1: id needs/],
  [swap("depends_on: ", "depends_on："), /Line 17: depends_on needs/],
  [swap("check: make", "check：make"), /Line 5: check needs/],
  ["goal: x\nacceptance_criteria:\n  - text：a\n    check：b", /Line 3: text needs/],
  [swap("    goal: Cache", "\tgoal: Cache"), /Line 13: .*a tab/],
  [swap("    covers: [C1]", "\u3000\u3000covers: [C1]"), /Line 11: .*full-width space/],
  [swap("make spec", "! grep x y"), /Line 5: .*drop the !/],
  [swap("make spec", "[ -f x ]"), /Line 5: acceptance_criteria\[1\].check .* in quotes/],
  [swap("make spec", "make, verify: review"), /Line 5: .*has a check, but/],
  [swap("review", "check"), /Line 6: .*has no check/],
  [swap("review", "review, at: turn"), /Line 6: .*judged at the end/],
  [swap("thumbnails", "a b"), /Line 1: "a b" is not a valid id/],
  [swap("Resize images", "x".repeat(501)), /Line 9: .*at most 500/],
  [`${SAMPLE}goal: again`, /Line 20: .*twice/],
  [`${SAMPLE}Goal: again`, /Line 20: .*twice/],
  ['{"goal": "a",\n"goal": "b"}', /Line 2: .*twice/],
  [`${SAMPLE}---\ngoal: other`, /Line 21: A second document/],
  [swap("Cache", "\0"), /Line 13: .*NUL/],
  [Buffer.from([...Buffer.from("id: a\ngoal: "), 0xb1, 0xa8, 0xb8, 0xe6]), /Line 2: .*GBK/],
  [`goal: ${"[".repeat(100_000)}`, /nested too deeply/],
  [`k0: &a0 x\n${aliasBomb}`, /aliases expand/],
  ["guards: &self [*self]", /aliases expand/],
  [`goal: x\nplan_steps: [${"a,".repeat(20_001)}]`, /at most 20000 items/],
  [`\`\`\`yaml\n${SAMPLE}\`\`\``, /Line 1: A Markdown fence/],
  [json.replace("\n", "\n// A note\n"), /Line 2: .* comment/],
  [swap("goal: 为", "goal:\u00a0为"), /Line 2: goal needs/],
  [json.slice(0, -20), /not valid YAML or JSON/],
  ["", /not a goal/],
  ["- goal: x", /not a goal/],
])("refusal %# names the file, the line and the cause", async (text, message) => {
  const error = await refusalOf(text);
  expect(error).toMatchObject({
    exitCode: 1,
    code: "bad_goal_file",
    message: expect.stringMatching(/^goal.yaml .*Line \d/),
  });
  expect(error.message).toMatch(message);
});

test("every fault of shape is listed", async () => {
  const { fields } = await refusalOf("goal: [x]\nprobe_every: soon\nplan_steps: [{priority: 9, for: me}]");
  const named = fields.errors.map(({ field }) => field).sort();
  expect(named).toEqual(["goal", "plan_steps[1].for", "plan_steps[1].priority", "probe_every"]);
});

test("a file of too many bytes or values is not parsed", async () => {
  for (const text of ["#".repeat(8 * 2 ** 20 + 1), `guards: [${"a,".repeat(2_000_000)}]`])
    expect(await refusalOf(text)).toMatchObject({ exitCode: 1, code: "file_too_large" });
});

test("settings and the ids of criteria come from the base, and terms do not", async () => {
  const base = { ...clean.spec.contract, revision: 4, setup: "make", probe: "true", allow: ["web"] };
  const { spec } = await parse("goal: x\nprobe: none\nacceptance_criteria: [New, The specs pass]", base);
  expect(spec.contract).toMatchObject({ revision: 4, setup: "make", probe: null, allow: ["web"], scope: [] });
  expect(spec.contract.criteria.map(({ id }) => id)).toEqual(["C2", "C1"]);
});

test("a candidate may have other keys and nulls, but not wrong types", () => {
  const read = (value: unknown) => specFrom(value, { ...BASE, setup: "make" }, "candidate");
  expect(read({ goal: "x", setup: null, mood: 1 })).toMatchObject({
    faults: [],
    spec: { contract: { setup: "make" } },
  });
  for (const value of [null, "x", [], { mood: 1 }, { goal: 1 }, { plan_steps: [[]] }])
    expect(read(value).faults).not.toEqual([]);
  const isResearch = (keys: object) => read({ goal: "x", ...keys }).spec.contract.research !== null;
  expect([{ as_of: null }, { research: true }, { research: false, targets: ["a"] }].map(isResearch)).not.toContain(
    false,
  );
  expect([{}, { research: false, as_of: null, targets: [] }].map(isResearch)).not.toContain(true);
});

const HOSTILE = [..."\n\r\t \"'\\#&*!|>%@`[]{},:-?~，、：［］\u3000\u00a0\u0085\u2028\ufeff\u001b\u007f\ufffd😀"];
const WORDS = ["null", "no", "010", "1.10", "<<", "---", "\n...\n", ": ", " #", "goal：", "id:x", "a", "中"];
const text = fc
  .string({ unit: fc.constantFrom(...HOSTILE, ...WORDS), minLength: 1, maxLength: 6 })
  .filter((each) => each.trim() !== "");
const texts = fc.array(text, { maxLength: 3 });
const duration = fc.integer({ min: 1_000, max: 10 ** 9 });
const criterion = fc.oneof(
  fc.record({ text, verify: fc.constant("check"), check: text, at: fc.constantFrom("turn", "end") }),
  fc.record({ text, verify: fc.constantFrom("review", "owner"), check: fc.constant(null), at: fc.constant("end") }),
);
const numbered = (prefix: string) => (items) => items.map((item, i) => ({ ...item, id: `${prefix}${i + 1}` }));
const spec = fc.record({
  contract: fc.record({
    ...Object.fromEntries(
      ["scope", "protect", "unprotect", "copy", "allow", "guards", "authoritySources", "agents"].map((key) => [
        key,
        texts,
      ]),
    ),
    revision: fc.constant(1),
    objective: text,
    criteria: fc.array(criterion, { minLength: 1, maxLength: 3 }).map(numbered("C")),
    research: fc.option(
      fc.record({
        targets: texts,
        dimensions: texts,
        asOf: text,
        sourceRequirements: texts,
        deliverableFormat: text,
        audience: fc.constant(""),
      }),
    ),
    setup: fc.option(text),
    probe: fc.option(text),
    probeEveryMs: duration,
    checkTimeoutMs: duration,
    selfRepair: fc.boolean(),
  }),
  steps: fc
    .array(
      fc.record({
        title: text,
        dependsOn: fc.subarray(["P1", "P2", "010"]),
        expectedOutput: text,
        covers: fc.subarray(["C1", "C9"]),
        paths: texts,
        check: fc.option(text),
        priority: fc.nat(4),
        for: fc.constantFrom("agent", "owner"),
      }),
      { maxLength: 3 },
    )
    .map(numbered("P")),
}) as fc.Arbitrary<Spec>;

test("a spec that is written reads back equal, as YAML and as JSON", async () => {
  await fc.assert(
    fc.asyncProperty(spec, async (spec) => {
      expect(await parse(await goalFileText("1e3", spec))).toEqual({ id: "1e3", spec });
      expect(await parse(JSON.stringify(goalFileOf("g", spec)))).toEqual({ id: "g", spec });
    }),
    { seed: 5, numRuns: Number(process.env.RUNS ?? 300) },
  );
});
