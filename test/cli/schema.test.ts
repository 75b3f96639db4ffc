import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { readReview } from "../../src/capabilities/evolve/read-answers.ts";
import { CRITERION_KEYS, GOAL_KEYS, STEP_KEYS } from "../../src/formats/goal-keys.ts";
import { specFrom } from "../../src/formats/spec-from.ts";
import { readResult } from "../../src/hosts/result.ts";
import { newContract } from "../../src/kernel/contract.ts";
import { specErrors } from "../../src/kernel/spec/spec-errors.ts";
import { readVerdict } from "../../src/kernel/transitions/reviews.ts";
import { schema } from "../../src/operations/reference/schema.ts";
import { REPO, Sandbox } from "../support/sandbox.ts";

async function validator(of) {
  const ajv = new Ajv2020({ strictTypes: false });
  return ajv.compile((await schema.run(undefined, { of })).schema);
}

const read = (path) => readFileSync(join(REPO, path), "utf8");
const DOCS = ["README.md", ...readdirSync(join(REPO, "docs")).flatMap((it) => (it.endsWith(".md") ? `docs/${it}` : []))]
  .map(read)
  .join("\n");

const VALUES = [
  ...[undefined, null, true, 0, 1.5, 7, -1, "", " ", "none", "word", "a b", "90s", "0s", "2030-01-31", "x\ny", "a..b"],
  ...["check", "review", "turn", "end", "owner", "done", "wait", "high", "x".repeat(501), "x".repeat(4_001)],
  ...[[], ["word"], [7], [["word"]], [{}], Array(101).fill("word"), {}, { title: "word" }, [{ title: "word" }]],
];

/** A sample with one or two of its places given any value. */
function changed(sample, places) {
  const change = fc.tuple(fc.constantFrom(...places), fc.constantFrom(...VALUES));
  return fc.array(change, { minLength: 1, maxLength: 2 }).map((changes) => {
    const copy = structuredClone(sample);
    for (const [place, value] of changes) {
      const keys = place.split(".");
      const parent = keys.slice(0, -1).reduce((inner, key) => inner?.[key], copy);
      if (typeof parent === "object" && parent !== null) parent[keys.at(-1)] = structuredClone(value);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}

/** Whatever the schema accepts, Pawl does. It must accept some, and reject some. */
function expectNoLooser(isValid, samples, isRead) {
  const [accepted, rejected] = [true, false].map((wanted) =>
    fc.sample(samples, { seed: 7, numRuns: 2_000 }).filter((sample) => isValid(sample) === wanted),
  );
  expect(accepted.find((sample) => !isRead(sample))).toBeUndefined();
  expect(Math.min(accepted.length, rejected.length)).toBeGreaterThan(50);
}

const GOAL = {
  goal: "Mend the parser",
  acceptance_criteria: [{ check: "make" }, { text: "The guide lists each size" }],
  plan_steps: [{ goal: "Mend", expected_output: "parser.c", covers: ["C1", "C2"] }],
};

test("the goal schema accepts the goal files in the docs and examples", async () => {
  const isValid = await validator("goal");
  const inDocs = Array.from(DOCS.matchAll(/```yaml\n([^`]*plan_steps:[^`]*)```/g), ([, text]) => text);
  expect(inDocs).not.toEqual([]);
  for (const text of [...inDocs, read("examples/coding/goal.yaml"), read("examples/research/goal.yaml")])
    expect(isValid(load(text)), JSON.stringify(isValid.errors)).toBe(true);
});

test("the goal schema rejects what Pawl rejects for its shape", async () => {
  const isValid = await validator("goal");
  const inside = (path, keys) => [path, ...[...keys, "other"].map((key) => `${path}.${key}`)];
  const places = [
    ...[...GOAL_KEYS, "other", ...inside("plan_steps.0", STEP_KEYS)],
    ...[0, 1].flatMap((i) => inside(`acceptance_criteria.${i}`, CRITERION_KEYS)),
  ];
  const readOf = (file) => specFrom(file, newContract("", null), "file");
  expectNoLooser(isValid, changed(GOAL, places), (file) => readOf(file).faults.length === 0);

  const { goal: _, ...noGoal } = GOAL;
  const lacking = [noGoal, { ...GOAL, plan_steps: [] }, { ...GOAL, plan_steps: ["Mend"] }, { ...GOAL, audience: "Us" }];
  for (const file of lacking)
    expect([isValid(file), specErrors(readOf(file).spec)[0]?.code]).toEqual([false, "missing_field"]);
});

test("the result schema accepts the results in the docs, and rejects what is malformed", async () => {
  const isValid = await validator("result");
  const inDocs = Array.from(DOCS.matchAll(/'(\{ ?"outcome".*\})'/g), ([, text]) => JSON.parse(text));
  const sample = {
    outcome: "wait",
    todos: [{ title: "Next", check: "make" }],
    questions: [{ title: "Which?", options: ["a", "b"] }],
    triage: [{ finding: "SR-20300131-001", class: "intended", reason: "It is documented" }],
    usage: { cost_usd: 0.5 },
    mine: "is ignored",
  };
  expect(inDocs).not.toEqual([]);
  for (const result of [sample, ...inDocs]) expect(isValid(result), JSON.stringify(isValid.errors)).toBe(true);
  const places = [
    ...["outcome", "summary", "handoff", "todos", "questions", "notes", "retry_at", "usage", "usage.cost_usd"],
    ...["title", "paths", "after", "covers", "check"].map((key) => `todos.0.${key}`),
  ];
  expectNoLooser(isValid, changed(sample, places), (result) => readResult(result).kind === "result");
});

test("the schemas of a reviewer's answers reject what Pawl cannot read", async () => {
  const review = changed({ findings: [{ summary: "A leak" }] }, ["findings", "findings.0.summary", "findings.0.line"]);
  expectNoLooser(await validator("review"), review, (answer) => typeof readReview(answer, []) !== "string");
  const verdict = changed({ pass: true, reason: "It holds" }, ["pass", "reason"]);
  expectNoLooser(await validator("verify"), verdict, (answer) => readVerdict(answer) !== undefined);
});

test("pawl schema prints the goal file's schema alone, and needs no store", async () => {
  const box = new Sandbox({}, { git: false });
  expect(JSON.parse((await box.text("schema")).stdout)).toEqual((await schema.run(undefined, { of: "goal" })).schema);
  expect(box.read("../data/pawl.db")).toBeUndefined();
});
