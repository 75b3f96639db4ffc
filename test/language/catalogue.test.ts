import { expect, test } from "vitest";
import { catalogueIn } from "../../src/operations/language.ts";
import { HOLE, SHAPES } from "../../src/views/recognise.ts";
import pageWords from "../../web/zh.json";
import noEntry from "./no-entry.json";
import { sentences } from "./sentences.ts";

const catalogue = catalogueIn("src/zh");
const { exact, known } = catalogue;
const source = sentences();
const keys = new Set(source.map(({ key }) => key));
const excused = Object.values(noEntry).flat();
/** Those of a proposal's terms that are names in the source, and not literals. */
const LABELS = ["Objective", "Checks", "Setup", "Scope", "Probe", "Protects", "Guards", "Targets", "Dimensions"];
LABELS.push("Sources", "Format", "Audience", "Changes");
const piecesOf = (key: string) => key.split(/\{\d+\}/).filter(Boolean);
const holesOf = (text: string) => [...text.matchAll(HOLE)].map(([, hole]) => Number(hole));

function expectNone(missing: typeof source, section: string) {
  const rows = [...new Set(missing.map(({ key }) => `    ${JSON.stringify(key)}: "",`))];
  const files = [...new Set(missing.map(({ file }) => file))].join(", ");
  if (rows.length > 0)
    expect.fail(`From ${files}. Add to "${section}" in their part of src/zh/:\n${rows.join("\n")}\n`);
}

test("every t`…` and t.count has an entry", () => {
  const has = (key) => Object.hasOwn(exact, key) || Object.hasOwn(known, key);
  expectNone(
    source.filter(({ key, isExact, isNeeded }) => isExact && isNeeded && !has(key)),
    "exact",
  );
});

test("every sentence that may reach an error, a reason or a gate has an entry, or is listed in no-entry.json", () => {
  const has = (key) => Object.hasOwn(known, key) || excused.includes(key);
  expectNone(
    source.filter(({ key, isExact, isNeeded }) => !isExact && isNeeded && !has(key)),
    "known",
  );
});

test("no entry is dead: it is a literal of the source, or literals put together", () => {
  const pieces = new Set([...[...keys].flatMap(piecesOf), ...LABELS]);
  const isPutTogether = (text: string) => {
    const ends = [0];
    for (let end = 1; end <= text.length; end++) {
      if (ends.some((start) => pieces.has(text.slice(start, end)))) ends.push(end);
    }
    return ends.includes(text.length);
  };
  expect(Object.keys(exact).filter((key) => !keys.has(key))).toEqual([]);
  expect(Object.keys(known).filter((key) => !keys.has(key) && !piecesOf(key).every(isPutTogether))).toEqual([]);
  expect(excused.filter((key) => !keys.has(key) || Object.hasOwn(known, key))).toEqual([]);
});

test("the dashboard's page has an entry for each of its words, and no other", () => {
  const needed = sentences("web").filter(({ isExact, isNeeded }) => isExact && isNeeded);
  expect(Object.keys(pageWords).sort()).toEqual([...new Set(needed.map(({ key }) => key))].sort());
});

test("a translation has each hole of its template once, and no unknown mark", () => {
  const marks = [undefined, "own", "known", "lines", "first", "choices", ...Object.keys(SHAPES)];
  for (const [english, chinese] of [exact, known, pageWords].flatMap(Object.entries)) {
    const holes = holesOf(english);
    expect(chinese, english).not.toBe("");
    expect(holes, english).toEqual(holes.map((_, i) => i));
    expect(holesOf(chinese).sort(), english).toEqual(holes);
    for (const [, , mark] of chinese.matchAll(HOLE)) expect(marks, english).toContain(mark);
  }
});

test("a translation keeps its template's flags and variables", () => {
  for (const [english, chinese] of [exact, known, pageWords].flatMap(Object.entries)) {
    for (const word of english.match(/--[a-z-]+|\b[A-Z]+_[A-Z_]+\b/g) ?? []) expect(chinese, english).toContain(word);
  }
});
