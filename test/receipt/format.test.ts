import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutPrivatePaths } from "../../src/kernel/leaks/private-paths.ts";
import { gapsIn } from "../../src/kernel/recheck.ts";
import { quicklyMasked } from "../../src/providers/masking.ts";
import { readReceipt } from "../../src/verify/receipt/read.ts";
import { checksumOf } from "../../src/verify/receipt/seal.ts";
import { spelled } from "../../src/views/literal.ts";
import { plain } from "../../src/views/plain.ts";
import { forged, gate, HEAD, START, sample, sectionOf, standing, todo } from "./sample.ts";

function codeOf(text) {
  try {
    return readReceipt(text) && "read";
  } catch (error) {
    return error.code;
  }
}

test("a receipt tells proof from claims, and answers from defaults", () => {
  const change = { restored: START.commit, candidate: HEAD.commit, files: ["test/a.test.js"] };
  const { receipt, markdown } = sample({
    checks: ["red", "green", "old", "broken", "new"],
    contract: { unprotect: ["Makefile"] },
    goal: {
      status: "active",
      flaky: ["red"],
      standings: {
        C1: standing(true),
        C2: standing(false),
        C3: standing(true, true, START.tree),
        C4: standing(true, false),
      },
    },
    evidence: [{ id: "e", command: "green", flaky: true, exitCode: 0, at: 0 }],
    doneTodos: [todo("Write docs"), todo("Parse", { verified: true, check: "make parse", redAtStart: true })],
    gates: [
      gate("Which type?", "bigint"),
      gate("Tabs?", "no", { status: "defaulted" }),
      gate("Accept the change?", "accept", { cause: "test_change", change }),
      gate("Accept the other?", "refuse", { cause: "test_change", change }),
      gate("An agent's question about tests", "accept"),
    ],
  });
  expect(markdown).toContain("**Not done.** Criteria that pass: 2 of 5.");
  expect(receipt.criteria.map(({ proof }) => proof)).toEqual(["fresh", "fresh", "stale", "failing", "none"]);
  expect(sectionOf(markdown, "Red before the work")).toMatch(/^.*C1.*\n.*C3.*\n.*C4.*\n.*Parse.*make parse.*$/);
  expect(sectionOf(markdown, "Approved test changes")).toMatch(
    /^.*`Makefile`\n.*1970-01-02: `test\/a.test.js` \(`a+\.\.c+`\)$/,
  );
  expect(sectionOf(markdown, "Decisions")).toMatch(
    /owner answered: bigint\n.*Nobody answered.*: no\n.*refuse\n.*accept$/,
  );
  expect(sectionOf(markdown, "Only claimed")).toMatch(
    /^- C2 .*nothing broke\n- C3 .*older tree.*\n- C4 fails\n- C5 has never run\n- .*no check.*Write docs$/,
  );
  expect(receipt.flaky).toEqual(["red", "green"]);
});

test.each([
  [{ closed: true }, "closed", /Closed by the owner[\s\S]*- The owner closed/],
  [{ status: "cancelled" }, "cancelled", /\*\*Cancelled/],
  [{ standings: { C1: standing(true, true, START.tree) } }, "unfinished", /\*\*Not done/],
  [{ status: "active", start: null, head: null, standings: {} }, "unfinished", /not run \| not run \| none/],
  [{ signedOff: `${HEAD.tree}@1` }, "done", /Only claimed\n\n- The owner signed/],
  [{ signedOff: `${START.tree}@1` }, "done", /Only claimed\n\nNone/],
])("only proof makes a goal done: %j", (goal, outcome, shown) => {
  const { markdown } = sample({ goal });
  expect(markdown).toMatch(shown);
  expect(readReceipt(markdown).claims.outcome).toBe(outcome);
});

const PIECES = [
  ...["`", "``", "|", "\\", "\\|", '"', " ", "\n", "\r", "\t", "\u001b[2J", "\u202e", "\u200b", "\u00a0", "\ud800"],
  ...["<!--", "<img src=x>", "[a](b)", "@owner", "#1", "GH-1", "https://a.example", "www.a.example", "&lt;", "$x$"],
  ...["## Pawl receipt: ", " (masked)", "- Work: ", "**", "a", "答案", "😀"],
];
const nasty = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 8 }).map((pieces) => pieces.join(""));

test("any text stays text, and any command is read back exactly", () => {
  const holding = (command, text) =>
    sample({
      checks: [command],
      contract: { objective: text, setup: command, unprotect: [text], copy: [text] },
      doneTodos: [todo(text)],
      gates: [gate(text, text)],
    });
  const rows = holding("a", "a").markdown.split("\n").length;
  const property = fc.property(nasty, nasty, (command, text) => {
    const { receipt, markdown } = holding(command, text);
    const printed = Buffer.from(quicklyMasked(plain(markdown), {})).toString();
    for (const saved of [printed, JSON.stringify(receipt)]) {
      const { claims } = readReceipt(saved);
      expect([claims.setup.command, claims.criteria[0].command]).toEqual([command, command]);
    }
    expect(markdown.replace(/`[^`\n]+`/g, "")).not.toMatch(/[`<[@&$\\]|#\d|GH-|:\/\/|www\./);
    expect(markdown.split("\n")).toHaveLength(rows);
    expect(spelled(command)).not.toMatch(/[\p{C}\u00a0]/u);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a secret that only forms on one line is masked before the receipt is sealed", () => {
  const { markdown } = sample({ gates: [gate("Which header?", "Bearer\n\nabcdefgh12345678")] });
  expect(markdown).toContain("answered: Bearer (masked)");
  expect(codeOf(quicklyMasked(markdown, {}))).toBe("read");
});

test("a huge goal fits in a pull request, and says what it leaves out", () => {
  const many = (length, make) => Array.from({ length }, (_, i) => make(`${i} ${"宽 @".repeat(100)}`));
  const { receipt, markdown } = sample({
    checks: many(200, String),
    contract: { objective: "😀".repeat(2_000), setup: "\u0001".repeat(4_000), unprotect: many(100, String) },
    doneTodos: many(1_500, todo),
    gates: many(1_200, (text) => gate(text, text)),
  });
  expect(Buffer.byteLength(markdown.replaceAll("\n", "\r\n"))).toBeLessThan(65_536);
  const decisions = sectionOf(markdown, "Decisions");
  expect(decisions).toContain(`Left out for length: ${1_200 - decisions.match(/^- /gm).length} more.`);
  expect(receipt.left_out).toMatchObject({ decisions: 200, only_claimed: 500 });
  const { claims, leftOut } = readReceipt(markdown);
  expect(claims.criteria.length + leftOut).toBe(200);
  expect(gapsIn(claims, leftOut, [])[0]).toContain("JSON");
  expect(readReceipt(JSON.stringify(receipt)).claims.criteria).toHaveLength(200);
});

const { receipt, markdown } = sample({ checks: ["npm test", "a || b"], gates: [gate("Which?", "this")] });

test.each([
  ["CRLF and a BOM", `\ufeff${markdown.replaceAll("\n", "\r\n")}`],
  ["a pull request around it", `Fixes it.\n<!-- template -->\n<details>\n\n${markdown}\n</details>\n| a |\n- Work: no`],
  ["spaces and blank lines", markdown.replaceAll("\n", "  \n\n ")],
  ["the answer of --json", JSON.stringify({ ok: true, receipt, markdown })],
  ["keys in another order", JSON.stringify(Object.fromEntries(Object.entries(receipt).reverse()), null, 2)],
])("a copy is still the receipt: %s", (_, copy) => {
  expect(readReceipt(copy).claims.criteria.map(({ command }) => command)).toEqual(["npm test", "a || b"]);
});

test("a change to any line of the Markdown, or any value of the JSON, is noticed", () => {
  const rows = markdown.split("\n").filter(Boolean);
  for (const [i, row] of rows.entries()) {
    expect(codeOf(rows.toSpliced(i, 1).join("\n"))).not.toBe("read");
    expect(codeOf(rows.with(i, `${row}!`).join("\n"))).not.toBe("read");
  }
  for (const key of Object.keys(receipt)) expect(codeOf(JSON.stringify({ ...receipt, [key]: "x" }))).not.toBe("read");
  expect(codeOf(JSON.stringify({ receipt, markdown: markdown.replace("this", "that") }))).toBe("receipt_altered");
});

test.each([
  ["✅ passed", "❌ failed"],
  ["2 of 2", "3 of 2"],
  [/\| C2 .*\n([\s\S]*)/, "<!--\n$1"],
  ["`dddddddddddd` |", "`eeeeeeeeeeee` |"],
  ["- Work:", `- Work: commit \`${START.commit}\`, tree \`${START.tree}\`\n- Work:`],
  ["- Work:", "- <!--\n- Work:"],
  ["- Work:", "~~~\n- Work:"],
  ["`npm test` |", '`"npm\\u0020test"` |'],
  ["`npm test` |", "`npm\u200b test` |"],
  ["`npm test` |", "`npm test` or `true` |"],
  ["| Before | Result |", "| Result | Before |"],
  [/- Start: .*/, ""],
])("a new checksum does not let the Markdown show one thing and mean another: %s", (from, to) => {
  expect(codeOf(forged(markdown, from, to))).toBe("receipt_altered");
});

function resealed(change) {
  const { checksum: _, ...changed } = { ...receipt, ...change };
  return JSON.stringify({ ...changed, checksum: checksumOf(changed) });
}

test.each([
  ["", "bad_receipt"],
  ["{", "bad_receipt"],
  ['{"ok":false}', "bad_receipt"],
  [`{"format":"pawl-receipt","version":1,"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}`, "bad_receipt"],
  [markdown + markdown, "bad_receipt"],
  [markdown.slice(0, -40), "bad_receipt"],
  [`<!--\n${markdown}-->`, "receipt_altered"],
  [markdown.replace("Format 1", "Format 2"), "newer_receipt"],
  [resealed({ version: 2 }), "newer_receipt"],
  [resealed({ head: { ...HEAD, commit: "--output=x" } }), "bad_receipt"],
  [resealed({ start: { ...START, commit: "HEAD" } }), "bad_receipt"],
  [resealed({ setup: { command: "a\0b", masked: false } }), "bad_receipt"],
  [resealed({ criteria: [receipt.criteria[0], receipt.criteria[0]] }), "bad_receipt"],
])("what is no receipt is refused: %#", (text, code) => {
  expect(codeOf(text)).toBe(code);
});

test.each(["md", "json"])("a saved receipt of format 1 is still read: %s", (form) => {
  const { claims } = readReceipt(readFileSync(`${import.meta.dirname}/format-1.${form}.txt`, "utf8"));
  expect(claims).toMatchObject({ outcome: "done", setup: { command: "true\ntrue" }, timeout_seconds: 600 });
  expect(claims.criteria).toMatchObject([
    { id: "C1", command: "sh check.sh", red_before: true, proof: "fresh" },
    { id: "C2", command: "cat answer.txt | grep 4", red_before: false, proof: "fresh" },
  ]);
});

test.each([
  ["sh /srv/kim/app/check.sh", "sh ./check.sh"],
  ["/srv/kim/app-2 and /srv/kim.", "~/app-2 and ~."],
  [`cc -I/home/${"ann"}/x, 见/Users/${"李"}/a, C:\\Users\\${"bo"}\\x`, "cc -I~/x, 见~/a, ~\\x"],
  ["src/home/page.js **/home/a ./home/b https://a.example/home/c /srv/kimta", null],
])("private paths are shortened, and no others: %s", (text, shortened) => {
  expect(withoutPrivatePaths(text, { "/srv/kim/app": ".", "/": "." }, "/srv/kim")).toBe(shortened ?? text);
});
