// A scripted stand-in for two reviewers and a fixer. Its argument says whose words it uses.
import { readFileSync, writeFileSync } from "node:fs";

const brief = JSON.parse(readFileSync(process.env.PAWL_BRIEF, "utf8"));
const voice = Number(process.argv[2] ?? 0);

/** A fault is there while its file has the text of `wrong`. Each reviewer has other words for it, or misses it. */
const FAULTS = [
  {
    ...{ file: "src/cart.js", wrong: "let i = 1", right: "let i = 0", severity: ["high", "medium"] },
    words: ["Off-by-one: total() skips the first item", "The loop in total() starts at index 1, an off-by-one error"],
    test: "assert.equal(total([{ cents: 5 }]), 5)",
  },
  {
    ...{ file: "src/cart.js", wrong: "return total(items) / items.length", severity: ["medium", "medium"] },
    right: "return items.length === 0 ? 0 : total(items) / items.length",
    words: ["average() divides by zero for an empty cart", null],
    test: "assert.equal(average([]), 0)",
  },
  {
    ...{ file: "src/search.js", wrong: "`select *", severity: ["high", "high"] },
    words: ["SQL injection: word is pasted into the query", "拼接 word 导致 SQL 注入"],
  },
  {
    ...{ file: "src/search.js", wrong: "PAGE = 20", severity: ["low", "low"] },
    words: [null, "PAGE is a magic number"],
    declined: "It is a named constant, and the page size was chosen on purpose.",
  },
];

const read = (file) => readFileSync(file, "utf8");
const lineOf = ({ file, wrong }) =>
  read(file)
    .split("\n")
    .findIndex((row) => row.includes(wrong)) + 1;
const faultOf = ({ summary }) => FAULTS.find(({ words }) => words.includes(summary));

function review() {
  const seen = FAULTS.filter((fault) => fault.words[voice] && lineOf(fault) > 0);
  const told = (fault) => ({
    severity: fault.severity[voice],
    file: `${voice ? "./" : ""}${fault.file}`,
    line: lineOf(fault),
    summary: fault.words[voice],
  });
  return { findings: seen.map(told) };
}

function verify() {
  const pass = lineOf(faultOf(brief.findings[0])) === 0;
  return { pass, reason: pass ? "The word is now a bound value." : "The word is still pasted into the query." };
}

function fix() {
  const triage = [];
  for (const finding of brief.findings) {
    const { file, wrong, right, test, declined } = faultOf(finding);
    if (declined) triage.push({ finding: finding.id, class: "intended", reason: declined });
    else if (test) {
      writeFileSync(file, read(file).replace(wrong, right));
      const imports = 'import assert from "node:assert";\nimport { average, total } from "../src/cart.js";';
      writeFileSync(`test/${finding.id}.test.js`, `${imports}\n\n${test};\n`);
    } else if (finding.last_failure === null) writeFileSync(file, read(file).replace("{word}", "{word.trim()}"));
    else writeFileSync(file, read(file).replace(/`.*`/, '"select * from products where name = ?", [word]'));
  }
  return { outcome: "done", triage };
}

const answer = { review, verify, work: fix }[brief.role]();
const usage = { input_tokens: 9_000, output_tokens: 400, cost_usd: 0.03 };
writeFileSync(process.env.PAWL_RESULT, JSON.stringify({ ...answer, usage }));
