import fs from "node:fs";
import { Sandbox } from "../support/sandbox.ts";

export const [NULL, TIMER, QUERY] = [
  "Missing null check on input",
  "Timer is never cleared",
  "Query is built from raw text",
];

/** A line that the scripted reviewers report, until it no longer starts with FAULT. */
export const fault = (summary, severity = "high") => `FAULT ${severity} ${summary}\n`;

export const FILES = { "src/a.txt": fault(NULL) + fault(TIMER), "src/b.txt": fault(QUERY) };
export const ONE = { "src/b.txt": fault(QUERY) };

const PRELUDE = `import fs from "node:fs";
import path from "node:path";
const brief = JSON.parse(fs.readFileSync(process.env.PAWL_BRIEF, "utf8"));
const [role, prompt] = [brief.role, fs.readFileSync(0, "utf8")];
const earlier = fs.readFileSync(LOG, "utf8").split("\\n").filter(Boolean).map(JSON.parse);
const n = earlier.filter((call) => call.role === role).length + 1;
fs.appendFileSync(LOG, JSON.stringify({ role, brief, prompt }) + "\\n");
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, "utf8") : "");
const write = (file, text) => (fs.mkdirSync(path.dirname(file), { recursive: true }), fs.writeFileSync(file, text));
const faults = (files = brief.files) => files.flatMap((file) => read(file).split("\\n").flatMap((row, i) => {
  const [, severity, summary] = /^FAULT (\\S+) (.*)/.exec(row) ?? [];
  return summary ? [{ severity, file, line: i + 1, summary }] : [];
}));
const mend = (findings = brief.findings) => {
  for (const { file, summary } of findings) write(file, read(file).split("\\n").map((row) => (row.endsWith(summary) ? "mended" : row)).join("\\n"));
};
const decline = (kind, reason = "The caller sees to it.") => ({ outcome: "done", triage: brief.findings.map(({ id }) => ({ finding: id, class: kind, reason })) });
const until = async (isSo) => { while (!isSo()) await new Promise((go) => setTimeout(go, 20)); };
const meet = async (name, count) => {
  write(ROOT + "/" + name + "/" + process.pid, "");
  await until(() => fs.readdirSync(ROOT + "/" + name).length >= count);
};
const usual = {
  review: () => ({ findings: faults() }),
  verify: () => ({ pass: !faults(brief.findings[0].files).some(({ summary }) => summary === brief.findings[0].summary), reason: "I read it." }),
  work: () => mend(),
};`;

let scripts = 0;

/** A shell host for any role. Each of `roles` is an expression that replaces what it usually does in that role. */
export function scripted(box, roles: Record<string, string> = {}) {
  const log = box.write(`../script-${++scripts}.jsonl`, "");
  const own = Object.entries(roles).map(([role, code]) => `${role}: async () => (${code})`);
  const file = box.write(
    `../script-${scripts}.mjs`,
    `const [LOG, ROOT] = ${JSON.stringify([log, box.root])};\n${PRELUDE}
const answer = await { ...usual, ${own} }[role]();
if (answer) fs.writeFileSync(process.env.PAWL_RESULT, typeof answer === "string" ? answer : JSON.stringify(answer));`,
  );
  const calls = (role?) =>
    fs
      .readFileSync(log, "utf8")
      .split("\n")
      .filter(Boolean)
      .map((row) => JSON.parse(row))
      .filter((call) => call.role === (role ?? call.role));
  return { command: `node '${file}'`, calls };
}

/** A project with two reviewers and a fixer, and the command that evolves it. */
export function evolving(
  files = FILES,
  { first = {}, second = first, fixer: work = undefined, check = "true", box = new Sandbox(files) } = {},
) {
  const [one, two, fixer] = [scripted(box, first), scripted(box, second), scripted(box, work ? { work } : {})];
  const reviewers = ["--reviewer-command", one.command, "--reviewer-command", two.command];
  const hosts = [...reviewers, "--host-command", fixer.command];
  const command = ["evolve", "--id", "g", "--path", "src/**", "--check", check, ...hosts];
  const cards = async () => (await box.ok("inbox", "--all")).cards;
  const answer = async (value) => box.ok("inbox", "answer", (await cards())[0].id, value);
  return {
    box,
    one,
    two,
    fixer,
    reviewers,
    hosts,
    command,
    cards,
    answer,
    evolve: (code, ...flags) => box.exits(code, ...command, ...flags),
  };
}

export const statuses = ({ findings }) => findings.map(({ status }) => status);
