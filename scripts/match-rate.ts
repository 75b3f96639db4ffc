// Prints the precision and recall of the matcher of findings on labelled data.
// Usage: tsx scripts/match-rate.ts FILE.jsonl [--misses]
// Each line is a pair ({ same, language, a, b }), or each is one reviewer's finding ({ fault, reviewer, language, ... }).
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import type { Described } from "../src/capabilities/evolve/features.ts";
import { likeness } from "../src/capabilities/evolve/likeness.ts";

interface Pair {
  same: boolean;
  language: "en" | "zh" | "mixed";
  a: Described;
  b: Described;
}

interface Reported extends Described {
  fault: number | string;
  reviewer: string;
  language: "en" | "zh";
}

const EMPTY: Described = { files: [], line: null, summary: "", detail: "", suggestion: "", code: null };
const SHIFT = 40;

function ratio(part: number, whole: number): string {
  return `${whole === 0 ? "n/a" : (part / whole).toFixed(3)} (${part}/${whole})`;
}

/** Merging never compares two findings of one answer, and different files would be easy marks. */
function pairsOf(findings: readonly Reported[]): Pair[] {
  return findings.flatMap((a, at) =>
    findings
      .slice(at + 1)
      .filter((b) => a.reviewer !== b.reviewer && a.files[0] === b.files[0])
      .map(
        (b): Pair => ({ same: a.fault === b.fault, language: a.language === b.language ? a.language : "mixed", a, b }),
      ),
  );
}

function moved(pairs: readonly Pair[], change: Partial<Described>): Pair[] {
  return pairs.map(({ b, ...pair }) => ({
    ...pair,
    b: { ...b, line: b.line === null ? null : b.line + SHIFT, ...change },
  }));
}

function print(title: string, pairs: readonly Pair[], misses: boolean | undefined): void {
  const judged = pairs.map((pair) => ({ ...pair, merged: likeness(pair.a, pair.b) > 0 }));
  console.log(title);
  for (const language of ["all", "en", "zh", "mixed"]) {
    const group = judged.filter((pair) => language === "all" || pair.language === language);
    const merged = group.filter((pair) => pair.merged);
    const right = merged.filter((pair) => pair.same).length;
    const recall = ratio(right, group.filter((pair) => pair.same).length);
    console.log(`  ${language}: ${group.length} pairs, precision ${ratio(right, merged.length)}, recall ${recall}`);
  }
  if (!misses) return;
  for (const { same, a, b } of judged.filter((pair) => pair.same !== pair.merged)) {
    console.log(`  ${same ? "Kept apart" : "Wrongly merged"}:\n    ${JSON.stringify(a)}\n    ${JSON.stringify(b)}`);
  }
}

const { values, positionals } = parseArgs({ options: { misses: { type: "boolean" } }, allowPositionals: true });
if (!positionals[0]) throw new Error("Give a JSONL file of labelled pairs or labelled findings.");

const rows = readFileSync(positionals[0], "utf8")
  .split("\n")
  .filter((row) => row.trim())
  .map((row) => JSON.parse(row));

if (rows.every((row) => "same" in row)) {
  const pairs = rows.map((pair): Pair => ({ ...pair, a: { ...EMPTY, ...pair.a }, b: { ...EMPTY, ...pair.b } }));
  print("Pairs", pairs, values.misses);
} else if (rows.every((row) => "fault" in row && "reviewer" in row)) {
  const pairs = pairsOf(rows.map((row): Reported => ({ ...EMPTY, ...row })));
  print("As reported", pairs, values.misses);
  print(`One side moved by ${SHIFT} lines`, moved(pairs, {}), values.misses);
  print(`One side moved by ${SHIFT} lines, and its code unknown`, moved(pairs, { code: null }), values.misses);
} else {
  throw new Error("Every line must have `same`, or every line must have `fault` and `reviewer`.");
}
