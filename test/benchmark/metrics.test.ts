import fc from "fast-check";
import { expect, test } from "vitest";
import { readAllMetrics, readMetrics } from "../../src/formats/metrics/read-metrics.ts";
import { PawlError } from "../../src/kernel/errors.ts";

const CLEAN = [1204.5, 998.25, -3];
const hyperfine = (...results) => JSON.stringify({ results }, null, 2);

function faultOf(text, options?) {
  try {
    return readMetrics(text, options);
  } catch (error) {
    expect(error).toMatchObject({ name: "PawlError", exitCode: 2, hint: expect.stringMatching(/\w/) });
    return `${error.code} ${error.message}`;
  }
}

test.each([
  ["one number a line", "1204.5\n998.25\n-3\n"],
  ["a BOM, CRLF and blank rows", "\ufeff1204.5\r\n\r\n 998.25 \r\n-3"],
  ["lone carriage returns", "1204.5\r998.25\r−3\r"],
  ["exponents and signs", "1.2045e3\n+998.25\n-3.0"],
  ["a header", "ms\n1204.5\n998.25\n-3"],
  ["a title, padding and a header", 'Nightly report\n""\nms\n1204.5\n998.25\n-3'],
  ["CSV with a counter and labels", 'run,name,ms\r\n1,"a, b",1204.5\r\n2,"c\nd",998.25\r\n3,,"-3"\r\n'],
  ["a title with a number, and empty rows", "Build,7,\n,,\nrun,name,ms\n1,a,1204.5\n,,\n2,a,998.25\n3,a,-3"],
  ["a Chinese counter", "序号,耗时\n1,1204.5\n2,998.25\n3,-3"],
  ["TSV", "run\tms\n1\t1204.5\n2\t998.25\n3\t-3"],
  ["semicolons and decimal commas", "sep=;\nrun;ms\n1;1204,5\n2;998,25\n3;-3"],
  ["points between thousands", "run;ms\n1;1.204,50\n2;998,250\n3;-3"],
  ["commas between thousands", 'run,ms\n1,"1,204.5"\n2,998.25\n3,-3'],
  ["spaces between thousands", "ms\n1\u202f204,5\n998,25\n-3"],
  ["bare decimal commas", "1204,5\n998,25\n-3"],
  ["a JSON list", '[1204.5, "998.25", -3]'],
  ["a list under a key", '{"unit": "ms", "times": [1204.5, 998.25, -3]}'],
  ["counted records under a key", JSON.stringify({ samples: CLEAN.map((ms, run) => ({ run, ms })) })],
  ["JSON records", '[{"t":{"ms":1204.5},"note":null},{"t":{"ms":998.25},"note":"x"},{"t":{"ms":-3},"note":"y"}]'],
  ["fenced JSON Lines", '```json\n{"run":1,"ms":1204.5}\n\n{"run":2,"ms":998.25}\n{"run":3,"ms":-3}\n```\n'],
  ["hyperfine's JSON", hyperfine({ command: "a", mean: 7, times: CLEAN, exit_codes: [0, 0, 0] })],
  [
    "hyperfine's second format",
    hyperfine({
      command: "a",
      measurements: CLEAN.map((value) => ({ time_wall_clock: { value, unit: "second" }, exit_code: 0 })),
    }),
  ],
])("%s reads as the clean file does", (_, text) => {
  expect(readMetrics(text)).toEqual(CLEAN);
});

test.each(["NaN", "nan", "null", "Infinity", "-inf", "N/A", "#DIV/0!", "1e999", "0x10", "12 ms", "1.2.3", "-", '""'])(
  "%s is refused by its line, wherever it stands",
  (bad) => {
    expect(faultOf(`${bad}\n1\n2`)).toMatch(/^bad_metric Line 1\b/);
    expect(faultOf(`ms\n\n1\n${bad}`)).toMatch(/^bad_metric Line 4\b/);
    expect(faultOf(`run;ms\n1;${bad}\n2;${bad}`)).toMatch(/^bad_metric Line 2\b/);
    expect(faultOf(`[\n1,\n${bad}\n]`)).toMatch(/^bad_metric Line 3\b/);
    expect(faultOf(`{"ms":1}\n{"ms":${bad}}`)).toMatch(/^bad_metric Line 2\b/);
  },
);

test.each([
  ["1,234\n2,345\n", /^ambiguous_metric Line 1: "1,234"/],
  ["ms\n987\n1,234\n", /^ambiguous_metric Line 3: "1,234"/],
  ["run;ms\n1;1.234\n", /^ambiguous_metric Line 2: "1.234"/],
  ["Some title\n1,12\n2,13\n", /^ambiguous_metric Line 2: "1,12"/],
  ["1 120\n2 130\n", /^ambiguous_metric .*"1", "2"/],
  ["run;ms\n1;1.5\n2;2,5", /^ambiguous_metric Line 2 has "1.5" and line 3 has "2,5"/],
  ["run,ms\n1,10,5\n2,11,5", /^ambiguous_metric Line 2: .* more cells/],
  ["run,ms\n1,10\n2,12\nMean,11", /^ambiguous_metric Line 4: "Mean,11"/],
  ["run,ms\n1,10\n2,12\nstddev,1\nn,2", /^ambiguous_metric Line 4: "stddev,1"/],
  ["run;ms\n0;10\n1;12\n;22", /^ambiguous_metric Line 4: ";22"/],
  ["名称,耗时\n甲,10\n乙,12\n合计,22", /^ambiguous_metric Line 4: "合计,22"/],
  ["Threads,8\nrun,ms\n1,10", /^ambiguous_metric Line 2: "run ms" .* header under a title/],
  ["Report\nThreads;8\nrun;ms\n1;10", /^ambiguous_metric Line 3: "run ms" .* header under a title/],
  ["ms,kb\n1,2\n", /^ambiguous_metric .*"ms", "kb"/],
  ["ms,kb\nNaN,2\n", /^ambiguous_metric .*"ms", "kb"/],
  ["run\n1\n2", /^ambiguous_metric .*"run"/],
  ["ms\ncrashed\n1\n", /^ambiguous_metric Line 2: "crashed"/],
  ['[{"ms":[1,2]},{"ms":[3,4]}]', /^ambiguous_metric .*"ms.1", "ms.2"/],
  ["run,ms\n1,5\n2\n", /^bad_metric Line 3 has no value for "ms"/],
  ['{"ms":1}\n{"note":"x"}\n{"ms":2}', /^bad_metric Line 2 has no value for "ms"/],
  ['[\n{"note":"x"},\n{"ms":2}]', /^bad_metric Line 2 has no value for "ms"/],
  ['[{"ms":1},\n{"ms":true}]', /^bad_metric Line 2: "true"/],
  ['ms\n"1\n2\n', /^bad_metric Line 2 has a quote/],
  [hyperfine({ command: "a", times: [1, 2], exit_codes: [0, null] }), /^bad_metric Run 2 of "a" failed/],
  [hyperfine({ command: "a", times: [1] }, { command: "b", times: [2] }), /^ambiguous_metric .*"a", "b"/],
  ["", /^bad_metric There are no samples/],
  ["ms\n", /^bad_metric There are no samples/],
  ["1\0\n\0", /^bad_metric It is not text/],
  [`${"[".repeat(100)}1${"]".repeat(100)}`, /^metrics_too_large/],
  [`a,b\n${"1,".repeat(2_000)}`, /^metrics_too_large/],
])("%j is not guessed at", (text, message) => {
  expect(faultOf(text)).toMatch(message);
});

test("an option settles each ambiguity", () => {
  expect(readMetrics("1,234\n2,345", { decimal: "comma" })).toEqual([1.234, 2.345]);
  expect(readMetrics("1,234\n2,345", { decimal: "point" })).toEqual([1234, 2345]);
  expect(readMetrics("1,234\n2,345", { metric: "2" })).toEqual([234, 345]);
  expect(readMetrics("Results\nms\n1", { metric: "ms" })).toEqual([1]);
  expect(readMetrics("Threads,8\nrun,ms\n1,10", { metric: "ms" })).toEqual([10]);
  expect(readMetrics("run,ms\n1,5\n2,6\n,7\n4,8", { metric: "ms" })).toEqual([5, 6, 7, 8]);
  expect(readMetrics("MS,kb\n1,NaN", { metric: "ms" })).toEqual([1]);
  expect(readMetrics('{"a":{"ms":1},"kb":2}', { metric: "ms" })).toEqual([1]);
  expect(faultOf("ms,kb\n1,2", { metric: "mb" })).toMatch(/no metric "mb". It has "ms", "kb"/);
  expect(faultOf("1,5\n2.5", { decimal: "comma" })).toMatch(/Line 2: "2.5"/);
});

test("every numeric series is given by name, and a hole in any is an error", () => {
  expect(readAllMetrics("0.5\n")).toEqual({ value: [0.5] });
  expect(readAllMetrics("step,name,loss\n1,a,0.5\n2,b,0.25")).toEqual({ step: [1, 2], loss: [0.5, 0.25] });
  expect(Object.entries(readAllMetrics('{"__proto__":1,"ok":true}'))).toEqual([["__proto__", [1]]]);
  expect(() => readAllMetrics("a,b\n1,2\n3,")).toThrow('Line 3 has no value for "b"');
});

test("a long list of records is read whole, whatever its strings hold, and a fault late in it has its line", () => {
  const values = Array.from({ length: 12_000 }, (_, i) => i / 8);
  for (const note of ["plain text", "},},},},},"]) {
    const text = `[\n${values.map((ms) => JSON.stringify({ ms, note })).join(",\n")}\n]`;
    expect(readMetrics(text).join()).toBe(values.join());
    expect(faultOf(text.replace(":1499.875", ":null"))).toMatch(/Line 12001: "null"/);
  }
});

test("any text gives finite numbers or a PawlError", () => {
  const pieces = [...'0159,.;\t \n\n\r"[]{}:-e#', "ms", "NaN", "null", '"ms"', "1,234", "\ufeff", "```", "sep=;"];
  const texts = fc.oneof(
    fc.array(fc.constantFrom(...pieces), { maxLength: 30 }).map((parts) => parts.join("")),
    fc.string({ unit: "binary" }),
    fc.json(),
    fc.jsonValue().map((value) => hyperfine({ command: value, times: [value], exit_codes: [value] })),
  );
  const check = (text) => {
    for (const read of [() => readMetrics(text), () => Object.values(readAllMetrics(text)).flat()]) {
      try {
        const values = read();
        expect(values.length > 0 && values.every(Number.isFinite)).toBe(true);
      } catch (error) {
        if (!(error instanceof PawlError)) throw error;
      }
    }
  };
  fc.assert(fc.property(texts, check), { seed: 9, numRuns: 500 });
});

test("numbers come back exactly from every format", () => {
  const numbers = fc.array(
    fc.double({ min: -1e20, max: 1e20, noNaN: true }).map((value) => value + 0),
    { minLength: 1 },
  );
  const check = (values) => {
    const rows = (cell, mark) => `name${mark}ms\n${values.map((value) => `a${mark}${cell(value)}`).join("\n")}`;
    const texts = [values.join("\n"), JSON.stringify(values), values.map((ms) => JSON.stringify({ ms })).join("\n")];
    for (const text of [...texts, rows(String, ","), rows(String, "\t")]) expect(readMetrics(text)).toEqual(values);
    const european = rows((value) => String(value).replace(".", ","), ";");
    expect(readMetrics(european, { decimal: "comma" })).toEqual(values);
  };
  fc.assert(fc.property(numbers, check), { seed: 9, numRuns: 100 });
});
