import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type Described, likeness } from "../../src/capabilities/evolve/likeness.ts";

function finding(summary: string, rest: Partial<Described> = {}): Described {
  return { files: ["src/a.ts"], line: 10, summary, detail: "", suggestion: "", code: null, ...rest };
}

/** Model-labelled, and tuned on: its scores guard against regression and do not measure the matcher. */
const TUNING: { same: boolean; a: Described; b: Described }[] = JSON.parse(
  readFileSync(new URL("pairs-tuning.json", import.meta.url), "utf8"),
).map((pair: { same: boolean; a: Partial<Described>; b: Partial<Described> }) => ({
  same: pair.same,
  a: finding("", { files: [], line: null, ...pair.a }),
  b: finding("", { files: [], line: null, ...pair.b }),
}));

test.each([
  ["Timer is never cleared", "Timer is never cleared"],
  ["problem 1", "Problem 1."],
  ["Unchecked cast at line 40", "Unchecked cast at line 55"],
  ["第 40 行的类型转换不安全", "第 55 行的类型转换不安全"],
])("a fault that moved by hundreds of lines is one: %s / %s", (a, b) => {
  expect(likeness(finding(a), finding(b, { line: 480 }))).toBeGreaterThan(0);
});

test.each([
  ["Missing null check on input", "input can be undefined and is dereferenced"],
  ["Timer is never cleared", "setInterval leaks"],
  ["Query is built from raw text", "SQL injection via string concatenation"],
  ["Query is built from raw text", "拼接 SQL 导致注入"],
  ["SQL injection via string concatenation", "拼接 SQL 导致注入"],
])("other words for a fault at the same or a near line are one: %s / %s", (a, b) => {
  for (const line of [10, 12]) expect(likeness(finding(a), finding(b, { line }))).toBeGreaterThan(0);
});

test.each([
  ["Missing null check on `user`", "Missing null check on `config`"],
  ["Missing null check on `value`", "Missing null check on `result`"],
  ["problem 1", "problem 2"],
  ["Fault number 17", "Fault number 18"],
  ["Fault 1 of round 2", "Fault 2 of round 1"],
  ["Fault 1 of round 1", "Fault 2 of round 1"],
  ["Unused variable x", "Unused variable y"],
  ["Unused variable a", "Unused variable b"],
  ["Finding A", "Finding B"],
  ["订单金额未校验", "收货地址未校验"],
])("the same words about different things are two: %s / %s", (a, b) => {
  for (const line of [10, 11, 300, null]) expect(likeness(finding(a), finding(b, { line }))).toBe(0);
});

test.each([
  ["SQL injection in `search`", "Cursor in `search` is never closed"],
  ["`parseDate` ignores the time zone", "`parseDate` accepts February 30"],
  ["No test for the null case of `load`", "`load` dereferences null"],
  ["Request has no timeout", "响应体没有关闭"],
])("different faults on one line are two: %s / %s", (a, b) => {
  expect(likeness(finding(a), finding(b))).toBe(0);
});

test("a stock phrase said of two different source lines is two faults", () => {
  const first = finding("Missing null check", { code: "return user.name;" });
  expect(likeness(first, finding(first.summary, { line: 95, code: "listen(config.port);" }))).toBe(0);
  expect(likeness(first, { ...first, line: 95 })).toBeGreaterThan(0);
});

test("the same words in different files are two, unless one names the other's file or no file", () => {
  const at = (...files: string[]): Described => finding("Timer is never cleared", { files });
  expect(likeness(at("a.ts"), at("b.ts"))).toBe(0);
  expect(likeness(at("a.ts", "c.ts"), at("b.ts", "c.ts"))).toBe(0);
  expect(likeness(at("a.ts"), at("b.ts", "a.ts"))).toBeGreaterThan(0);
  expect(likeness(at("a.ts"), at())).toBeGreaterThan(0);
});

test("a repeat scores above a paraphrase, and a near repeat above a far one", () => {
  const first = finding("Timer is never cleared");
  const far = likeness(first, { ...first, line: 400 });
  expect(likeness(first, { ...first })).toBeGreaterThan(far);
  expect(far).toBeGreaterThan(likeness(first, finding("setInterval leaks")));
});

test("the score is symmetric, finite and not negative, and a finding is like its copy", () => {
  const known = fc.constantFrom(...TUNING.flatMap(({ a, b }) => [a, b]));
  const text = fc.oneof(
    known.map(({ summary }) => summary),
    fc.string({ unit: "binary" }),
  );
  const any = fc.record({
    files: fc.subarray(["a.ts", "b.ts"]),
    line: fc.option(fc.integer({ min: 1, max: 15 })),
    summary: text,
    detail: text,
    suggestion: text,
    code: fc.option(text),
  });
  const property = fc.property(any, any, (a, b) => {
    const score = likeness(a, b);
    expect(likeness({ ...b }, { ...a })).toBe(score);
    expect(Number.isFinite(score) && score >= 0).toBe(true);
    expect(likeness(a, { ...a })).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
  for (const { a, b } of TUNING) expect(likeness(a, b)).toBe(likeness(b, a));
});

test("precision and recall on the tuning pairs stay above their floors", () => {
  const merged = TUNING.filter(({ a, b }) => likeness(a, b) > 0);
  const right = merged.filter(({ same }) => same).length;
  expect(right / merged.length).toBeGreaterThanOrEqual(0.98);
  expect(right / TUNING.filter(({ same }) => same).length).toBeGreaterThanOrEqual(0.85);
});
