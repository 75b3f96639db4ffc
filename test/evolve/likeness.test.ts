import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { Described } from "../../src/capabilities/evolve/features.ts";
import { likeness } from "../../src/capabilities/evolve/likeness.ts";

function finding(summary: string, rest: Partial<Described> = {}): Described {
  return { files: ["src/a.ts"], line: 10, summary, detail: "", suggestion: "", code: null, ...rest };
}

function rowsOf(file: string) {
  const rows = readFileSync(new URL(file, import.meta.url), "utf8")
    .trim()
    .split("\n");
  return rows.map((row) => JSON.parse(row));
}

type Pair = { same: boolean; a: Described; b: Described };

/** Both sets are model-labelled, and tuned on: their scores guard against regression and do not measure the matcher. */
const TUNING: Pair[] = rowsOf("pairs-tuning.jsonl").map(({ same, a, b }) => ({
  same,
  a: finding("", { files: [], line: null, ...a }),
  b: finding("", { files: [], line: null, ...b }),
}));
const REVIEWS: Pair[] = rowsOf("reviews-tuning.jsonl").flatMap((a, at, all) =>
  all
    .slice(at + 1)
    .filter((b) => a.reviewer !== b.reviewer && a.files[0] === b.files[0])
    .map((b) => ({ same: a.fault === b.fault, a, b })),
);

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
  ["problem a", "problem b"],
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

test.each([
  ["Discount is applied twice", "Currency symbol is wrong"],
  ["Total omits shipping", "Currency symbol is wrong"],
  ["Total omits shipping", "货币符号显示错误"],
])("plainly different summaries are two, however alike their code: %s / %s", (a, b) => {
  const code = "out.push(format(price, 1));";
  for (const rest of [{ code }, { code: null }, { line: 11, code: "out.push(format(price, 2));" }])
    expect(likeness(finding(a, { code }), finding(b, rest))).toBe(0);
});

test("a paraphrase that cites the next source line is one", () => {
  const first = finding("Timer is never cleared", { code: "start() {" });
  expect(likeness(first, finding("setInterval leaks", { line: 11, code: "every(5, tick);" }))).toBeGreaterThan(0);
});

test.each(["Timer is never cleared", "Missing null check on input", "Query is built from raw text", "problem 1"])(
  "the same words at a line that was moved and edited are one: %s",
  (summary) => {
    for (const code of ["begin(other);", null])
      expect(likeness(finding(summary, { code: "run(a, b);" }), finding(summary, { line: 95, code }))).toBeGreaterThan(
        0,
      );
  },
);

test("the same summary is two faults when the details name different identifiers", () => {
  const at = (line: number, name: string): Described =>
    finding("Missing input validation", { line, detail: `\`${name}\` is used as it comes.` });
  expect(likeness(at(10, "age"), at(95, "email"))).toBe(0);
  expect(likeness(at(10, "age"), at(95, "age"))).toBeGreaterThan(0);
});

test.each([{ line: 12 }, { code: "every(5, tick);" }, { detail: "The timer is never cleared." }])(
  "a finding that is changed in place is read again: %j",
  (change) => {
    const [a, b] = [finding("Timer is never cleared", { code: "every(5, tick);" }), finding("setInterval leaks")];
    const before = likeness(a, b);
    Object.assign(b, change);
    expect(likeness(a, b)).not.toBe(before);
    expect(likeness(a, b)).toBe(likeness(a, { ...b }));
  },
);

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
  fc.assert(property, { seed: 1, numRuns: 200 });
  for (const { a, b } of TUNING) expect(likeness(a, b)).toBe(likeness(b, a));
});

const moved = (rest: Partial<Described>): Pair[] =>
  REVIEWS.map((pair) => ({ ...pair, b: { ...pair.b, line: (pair.b.line ?? 0) + 40, ...rest } }));

test.each([
  ["pairs", 0.87, 0.74, TUNING],
  ["reviews", 0.96, 0.94, REVIEWS],
  ["reviews with moved lines", 0.96, 0.93, moved({})],
  ["reviews with moved and edited lines", 0.95, 0.69, moved({ code: null })],
])("on the tuning %s, precision stays above %d and recall above %d", (_name, precision, recall, pairs) => {
  const merged = pairs.filter(({ a, b }) => likeness(a, b) > 0);
  const right = merged.filter(({ same }) => same).length;
  expect(right / merged.length).toBeGreaterThanOrEqual(precision);
  expect(right / pairs.filter(({ same }) => same).length).toBeGreaterThanOrEqual(recall);
});

test.each([
  ["Unused variable in parse", "Race condition in parse"],
  ["Query error is not handled", "Query result is not cached"],
  ["查询没有超时", "查询没有处理异常"],
  ["Wrong sign in sum()", "sum() mutates its argument"],
  ["Retry count is ignored in fetchUser", "fetchUser returns stale data"],
])("%s and %s stay two, though both cite the function's first line", (one, other) => {
  const at = (summary) => ({ files: ["a.js"], line: 5, summary, detail: "", suggestion: "", code: "function f(x) {" });
  expect(likeness(at(one), at(other))).toBe(0);
});
