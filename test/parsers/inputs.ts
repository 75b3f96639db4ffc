import fc from "fast-check";

/** What parsers split on, count or strip. */
export const MARKS = [..." \n\t/\\.,:;-*#`\"'([{<&$@=a1中"];

export const nested = (open: string, close: string, depth = 10_000) => `${open.repeat(depth)}1${close.repeat(depth)}`;

/** Most are JSON, so that a sample with one in the place of a value is still read past its syntax. */
const ODD = [
  ...["null", "true", "0", "-1", "1.5", "1e300", "1e999", '""', '"\\u0000"', '"\\ud800"', "[]", "{}", "[null]", "[[]]"],
  ...["__proto__", "constructor", "toString"].flatMap((key) => [key, `"${key}"`, `{"${key}":1}`, `[{"${key}":{}}]`]),
  ...[
    nested("[", "]"),
    nested('{"a":', "}"),
    "9".repeat(400),
    "\0",
    "\ud800",
    "\ufeff",
    "\r",
    "\u2028",
    "%",
    "${",
    "$(",
  ],
];

/** Where each string, word and pair of brackets lies. */
function valuesIn(text: string): [start: number, end: number][] {
  const open = [];
  return [...text.matchAll(/"(?:[^"\\\n]|\\.)*"|[\p{L}\d_.-]+|[[\]{}]/gu)].flatMap(({ 0: token, index }) => {
    if (token === "[" || token === "{") return open.push(index) && [];
    return [[token === "]" || token === "}" ? (open.pop() ?? index) : index, index + token.length]];
  });
}

// Without this, fast-check would favour the two ends of a text.
const place = fc.noBias(fc.nat());
const unicode = fc.string({ unit: "binary" });

function replaced(text: string, at: number, odd: string): string {
  const values = valuesIn(text);
  const [start, end] = values[at % values.length] ?? [0, 0];
  return text.slice(0, start) + odd + text.slice(end);
}

function sliced(text: string, from: number, length: number): [before: string, slice: string, after: string] {
  const start = from % (text.length + 1);
  return [text.slice(0, start), text.slice(start, start + length), text.slice(start + length)];
}

/** Any text or bytes, and the samples: cut, spliced, with a part repeated, or with something odd for a value. */
export function inputsLike(samples: readonly string[]): fc.Arbitrary<string | Buffer> {
  const sample = fc.constantFrom(...samples);
  const parts = fc.tuple(sample, place, fc.nat(40)).map((drawn) => sliced(...drawn));
  const withOdd = (texts: fc.Arbitrary<string>) =>
    fc.tuple(texts, place, fc.noBias(fc.constantFrom(...ODD))).map((drawn) => replaced(...drawn));
  const bytes = fc.uint8Array().map((drawn) => Buffer.from(drawn));
  return fc.oneof(
    fc.oneof(unicode, bytes, fc.json(), fc.string({ unit: fc.constantFrom(...MARKS, ..."})]>|!") })),
    parts.map(([before]) => before),
    fc.tuple(parts, parts).map(([[before], [, , after]]) => before + after),
    fc.tuple(parts, fc.nat(50)).map(([[before, slice, after], times]) => before + slice.repeat(times) + after),
    fc.tuple(parts, bytes).map(([[a, , b], put]) => Buffer.concat([Buffer.from(a), put, Buffer.from(b)])),
    { arbitrary: withOdd(sample), weight: 6 },
    withOdd(withOdd(sample)),
  );
}

/** A text that is made as long as it may be by repeating its middle. */
export type Flood = [before: string, unit: string, after: string];

export function flooded([before, unit, after]: Flood, bytes: number): string {
  const room = Math.max(0, bytes - Buffer.byteLength(before + after));
  return before + unit.repeat(room / Buffer.byteLength(unit)) + after;
}

/** The samples, with a mark or one of their own parts repeated at some place. */
export function floodsLike(samples: readonly string[]): fc.Arbitrary<Flood> {
  return fc
    .noBias(fc.tuple(fc.constantFrom(...samples), place, fc.nat(24), fc.constantFrom(...MARKS), fc.nat(3)))
    .map(([sample, at, length, mark, kind]) => {
      const [before, slice, after] = sliced(sample, at, length);
      return [before, (kind < 2 && slice) || mark, kind % 2 === 0 ? slice + after : "!"];
    });
}
