// Prints the precision and recall of the matcher of findings on a file of labelled pairs.
// Usage: tsx scripts/match-rate.ts PAIRS.json [--misses]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { type Described, likeness } from "../src/capabilities/evolve/likeness.ts";

interface Pair {
  same: boolean;
  language: "en" | "zh" | "mixed";
  a: Partial<Described>;
  b: Partial<Described>;
}

const EMPTY: Described = { files: [], line: null, summary: "", detail: "", suggestion: "", code: null };

function ratio(part: number, whole: number): string {
  return `${whole === 0 ? "n/a" : (part / whole).toFixed(3)} (${part}/${whole})`;
}

const { values, positionals } = parseArgs({ options: { misses: { type: "boolean" } }, allowPositionals: true });
if (!positionals[0]) throw new Error("Give a JSON file of labelled pairs.");

const pairs: Pair[] = JSON.parse(readFileSync(positionals[0], "utf8"));
const judged = pairs.map((pair) => ({
  ...pair,
  merged: likeness({ ...EMPTY, ...pair.a }, { ...EMPTY, ...pair.b }) > 0,
}));

for (const language of ["all", "en", "zh", "mixed"]) {
  const group = judged.filter((pair) => language === "all" || pair.language === language);
  const merged = group.filter((pair) => pair.merged);
  const right = merged.filter((pair) => pair.same).length;
  const recall = ratio(right, group.filter((pair) => pair.same).length);
  console.log(`${language}: ${group.length} pairs, precision ${ratio(right, merged.length)}, recall ${recall}`);
}

if (values.misses) {
  for (const { same, a, b } of judged.filter((pair) => pair.same !== pair.merged)) {
    console.log(`\n${same ? "Kept apart" : "Wrongly merged"}:\n  ${JSON.stringify(a)}\n  ${JSON.stringify(b)}`);
  }
}
