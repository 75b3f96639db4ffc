import fc from "fast-check";
import { expect, test } from "vitest";
import { parseResult } from "../../src/hosts/result.ts";
import { optionsFault } from "../../src/kernel/attention.ts";
import { OUTCOMES } from "../../src/kernel/host-report.ts";
import { SIZE } from "../../src/kernel/limits.ts";

const questionFault = (question) => optionsFault(question.options, question.default);
const read = (value) => parseResult(JSON.stringify(value)).end;
function resultOf(fields) {
  const end = read({ outcome: "done", ...fields });
  if (end.kind !== "result") throw new Error(JSON.stringify(end));
  return end.result;
}

test.for([
  [null, "not a JSON object"],
  [[], "a list"],
  [{}, "outcome is nothing"],
  [{ outcome: "DONE" }, 'Did you mean "done"?'],
  [{ outcome: " done" }, 'outcome is " done"'],
  [{ outcome: { toString: 1 } }, "outcome is an object"],
  [{ outcome: "done", summary: 5 }, "summary must be of type string"],
  [{ outcome: "ask", questions: "Which?" }, "questions must be of type array"],
  [{ outcome: "wait", retry_at: "in 5" }, "ISO 8601"],
  [{ outcome: "done", usage: { cost_usd: -1 } }, "usage.cost_usd"],
  [{ outcome: "done", todos: [{ title: " " }] }, "title"],
])("%j is malformed, and the reason says why", ([value, words]) => {
  expect(read(value)).toEqual({ kind: "malformed", reason: expect.stringContaining(String(words)) });
});

test("JSON nested deeper than the stack is malformed", () => {
  const deep = "[".repeat(200_000) + "]".repeat(200_000);
  expect([deep, `{"outcome":${deep}}`].map((text) => parseResult(text).end.kind)).toEqual(["malformed", "malformed"]);
});

test("a code fence and unknown keys are passed over", () => {
  expect(parseResult('```json\r\n{"outcome":"done","mood":"good"}\r\n```\r\n').end.kind).toBe("result");
});

test("retry_at is read with wait, and cannot spoil another outcome", () => {
  expect(resultOf({ outcome: "wait", retry_at: "2030-01-01T08:00:00+08:00" }).retryAt).toBe(Date.UTC(2030, 0, 1));
  expect(resultOf({ retry_at: "n/a" }).retryAt).toBeNull();
});

test("what a malformed result cost still counts", () => {
  expect(parseResult('{"outcome":"?","usage":{"cost_usd":2}}').usage.costUsd).toBe(2);
});

test.for([
  { default: "c" },
  { stakes: "tiny" },
  { options: ["a", "a"] },
  { options: ["a", " Ａ"] },
  { title: "\0" },
  { title: null },
  { title: {} },
])("a question with %j is still asked, without its default", (fault) => {
  const sound = { title: "Which?", options: ["a", "b"], default: "a", stakes: "low", reversible: true };
  const [first, second] = resultOf({ questions: [sound, { ...sound, ...fault }] }).questions;
  expect(first).toMatchObject(sound);
  expect(second).toMatchObject({ title: expect.stringMatching(/\w/), default: null, reversible: false });
  expect(questionFault(second)).toBeUndefined();
});

test("a question in another shape is kept, and long prose is cut", () => {
  const given = ["Which port?", { question: "Which host?", options: "localhost" }, null];
  const { questions, summary } = resultOf({ questions: given, summary: "x".repeat(50_000) });
  expect(questions).toMatchObject([{ title: "Which port?" }, { title: "Which host?", options: ["localhost"] }]);
  expect(summary).toHaveLength(SIZE.note);
});

test("any JSON gives a result whose questions can be asked, or a malformed end", () => {
  const json = fc.jsonValue({ maxDepth: 2 });
  const mostly = (likely) => fc.oneof({ arbitrary: likely, weight: 9 }, { arbitrary: json, weight: 1 });
  const word = mostly(fc.constantFrom("a", "A", "low", "", "\0", "2030-01-01"));
  const words = mostly(fc.array(word, { maxLength: 3 }));
  const listOf = (fields) => mostly(fc.array(fc.record(fields, { requiredKeys: ["title"] }), { maxLength: 2 }));
  const fields = {
    outcome: mostly(fc.constantFrom(...OUTCOMES)),
    summary: word,
    retry_at: word,
    notes: words,
    usage: mostly(fc.record({ cost_usd: mostly(fc.nat()) })),
    todos: listOf({ title: word, paths: words, check: word }),
    questions: listOf({ title: word, options: words, default: word, stakes: word, reversible: json }),
  };
  const kinds = new Set();
  const property = fc.property(mostly(fc.record(fields, { requiredKeys: ["outcome"] })), (value) => {
    const end = read(value);
    kinds.add(end.kind);
    if (end.kind === "result") expect(end.result.questions.flatMap((one) => questionFault(one) ?? [])).toEqual([]);
  });
  fc.assert(property, { seed: 7, numRuns: 1_000 });
  expect(kinds).toEqual(new Set(["result", "malformed"]));
});
