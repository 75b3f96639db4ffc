import { hasOwnWords } from "../kernel/contract.ts";
import type { Snapshot } from "../kernel/evidence.ts";
import type { Proof } from "../kernel/proof.ts";
import type { Receipt, ShownCommand } from "../kernel/receipt.ts";
import { byteLength, clip, count, some } from "../kernel/text.ts";
import { costFacts } from "./cost-text.ts";
import { type Lines, lines } from "./layout.ts";
import { code, words } from "./literal.ts";

/** The words that `pawl verify` reads. They belong to the format's version. */
export const TITLE = "## Pawl receipt: ";
export const MASKED = " (masked)";
export const TABLE_HEAD = ["| Criterion | Command | Before | Result | Tree |", "| --- | --- | --- | --- | --- |"];
export const OUTCOME_WORDS: Record<Receipt["outcome"], string> = {
  done: "Done",
  closed: "Closed by the owner",
  cancelled: "Cancelled",
  unfinished: "Not done",
};
export const RESULT_WORDS: Record<Proof, string> = {
  fresh: "✅ passed",
  stale: "stale",
  failing: "❌ failed",
  none: "not run",
};
export const BEFORE_WORDS = { true: "red", false: "not red", null: "not run" };

/** GitHub takes 65,536 characters. Bytes are never fewer, and the rest is for line ends and the author's own words. */
const MOST_BYTES = 60_000;
const MOST_ROWS = 100;

export function footer(version: number, checksum: string): string {
  return `Check it again in any clone with \`pawl verify FILE\`. Format ${version}, checksum \`${checksum}\`.`;
}

function short(hash: string): string {
  return hash.slice(0, 12);
}

function shown({ command, masked }: ShownCommand, inTable = false): string {
  return code(command, inTable) + (masked ? MASKED : "");
}

function names(list: readonly string[]): string {
  return some(
    list.map((name) => code(clip(name, 100))),
    10,
  );
}

/** In a pull request, all that a goal lacks may be what no check can show, such as being merged. */
function leftOf({ goal, criteria, only_claimed }: Receipt): string {
  const isChecked = (id: string | null): boolean => criteria.some((criterion) => criterion.id === id);
  const unchecked = only_claimed.some(({ kind, id }) => kind === "criterion" && !isChecked(id));
  return unchecked && goal.todos_left + goal.open_gates === 0 && criteria.every(({ proof }) => proof === "fresh")
    ? ' No work is left, only what no check can show: see "Only claimed".'
    : ` Left: ${count(goal.todos_left, "todo")}, ${count(goal.open_gates, "open gate")}.`;
}

function heading(receipt: Receipt): Lines {
  const { goal, outcome, criteria, start, head, diff, setup, copied, timeout_seconds } = receipt;
  const snapshot = ({ commit, tree }: Snapshot): string => `commit \`${commit}\`, tree \`${tree}\``;
  const passed = criteria.filter(({ proof }) => proof === "fresh").length;
  const files = diff?.files == null ? "" : `${count(diff.files, "file")}, `;
  return [
    TITLE + (words(goal.objective) || words(goal.id)),
    "",
    `**${OUTCOME_WORDS[outcome]}.** Criteria that pass: ${passed} of ${criteria.length}.${outcome === "unfinished" ? leftOf(receipt) : ""}`,
    "",
    `- Goal: ${code(goal.id)}, revision ${goal.revision} of its contract`,
    start && `- Start: ${snapshot(start)}`,
    head && `- Work: ${snapshot(head)}`,
    diff && `- Change: ${files}\`git diff ${short(diff.from)} ${short(diff.to)}\``,
    setup && `- Setup: ${shown(setup)}`,
    copied.length > 0 && `- Checks also had the owner's ${names(copied)}`,
    `- Time for each command: ${timeout_seconds}s`,
  ];
}

function criterionRow(criterion: Receipt["criteria"][number]): string {
  const { id, text, command, red_before, proof, tree } = criterion;
  const name = hasOwnWords({ text, check: command }) ? `${id}: ${words(text)}` : id;
  const cells = [name, shown(criterion, true), BEFORE_WORDS[`${red_before}`], RESULT_WORDS[proof]];
  return `| ${cells.join(" | ")} | ${tree ? code(short(tree)) : "none"} |`;
}

type Section = [title: string, rows: string[], leftOut?: number];

/** Each row begins with Pawl's own words, so that nobody's text can begin a block. */
function sectionsOf(receipt: Receipt): Section[] {
  const { criteria, left_out } = receipt;
  const red = criteria.filter(({ red_before }) => red_before);
  const brief = (command: string): string => code(clip(command, 200));
  return [
    [
      "Red before the work",
      [
        ...red.map(({ id, command }) => `Criterion ${id}: ${brief(command)}`),
        ...receipt.red_todos.map(
          ({ title, command }) => `Todo "${words(title)}": ${brief(command)}, which then passed`,
        ),
      ],
      left_out.red_todos,
    ],
    [
      "Approved test changes",
      [
        ...receipt.unprotected.map((glob) => `Not protected, by the contract: ${brief(glob)}`),
        ...receipt.test_changes.map(({ files, from, to, at }) => {
          const commits = from && to ? ` (${code(`${short(from)}..${short(to)}`)})` : "";
          return `Accepted by the owner on ${at?.slice(0, 10)}: ${names(files) || "protected files"}${commits}`;
        }),
      ],
      left_out.test_changes,
    ],
    [
      "Decisions",
      receipt.decisions.map(({ title, answer, by }) => {
        const who = by === "owner" ? "The owner answered" : "Nobody answered, and the default was";
        return `Asked "${words(title)}" ${who}: ${words(answer)}`;
      }),
      left_out.decisions,
    ],
    ["Only claimed", receipt.only_claimed.map(({ text }) => words(text)), left_out.only_claimed],
    ["Flaky checks", receipt.flaky.map((command) => `Failed and then passed on one tree: ${brief(command)}`)],
  ];
}

/** The first rows that fit in `room` bytes. */
function fitting(rows: readonly string[], room: number): string[] {
  let used = 0;
  return rows.filter((row) => {
    used += byteLength(row) + 4;
    return used <= room;
  });
}

/** All of the Markdown but its footer. The criteria get most of the room, and the other lists share what is left. */
export function receiptBody(receipt: Receipt): string {
  const more = (amount: number): Lines => [amount > 0 && ["", `Left out for length: ${amount} more.`]];
  const top = lines(heading(receipt));
  const rows = fitting(receipt.criteria.map(criterionRow), MOST_BYTES * 0.8 - byteLength(top));
  const table = receipt.criteria.length === 0 ? "None." : [TABLE_HEAD, rows];
  let body = lines(top, "", "### Criteria", "", table, more(receipt.criteria.length - rows.length));
  const sections = sectionsOf(receipt);
  for (const [i, [title, all, leftOut = 0]] of sections.entries()) {
    const sharers = sections.slice(i).filter(([, list]) => list.length > 0).length;
    const kept = fitting(all.slice(0, MOST_ROWS), (MOST_BYTES - byteLength(body)) / sharers);
    const list = all.length === 0 ? "None." : kept.map((row) => `- ${row}`);
    body = lines(body, "", `### ${title}`, "", list, more(all.length - kept.length + leftOut));
  }
  const cost = Object.entries(costFacts(receipt.cost)).map(([label, value]) => `- ${label}: ${value}`);
  return lines(body, "", "### Cost", "", receipt.cost.turns === 0 ? "No turns yet." : cost);
}
