import * as z from "zod/mini";
import { badInput, messageOf, PawlError, refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { type Claims, OUTCOMES, RECEIPT_VERSION } from "../../kernel/receipt.ts";
import { contradictionIn } from "../../kernel/recheck.ts";
import { quoted } from "../../kernel/text.ts";
import { code, fromCode } from "../../views/literal.ts";
import {
  BEFORE_WORDS,
  footer,
  MASKED,
  OUTCOME_WORDS,
  RESULT_WORDS,
  TABLE_HEAD,
  TITLE,
} from "../../views/receipt-markdown.ts";
import { checksumOf, rowsOf } from "./seal.ts";

interface ReadReceipt {
  claims: Claims;
  /** Criteria that did not fit in the Markdown. */
  leftOut: number;
}

const MAKE_ONE =
  "Give the whole output of pawl goal receipt, as Markdown or JSON. From a pull request, copy its source.";

/** Git is given only these, so nothing in a receipt can be an option or a revision's expression. */
const hash = z.string().check(z.regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/));
const snapshot = z.nullable(z.object({ commit: hash, tree: hash }));
const shown = {
  // A mask can be longer than what it hides.
  command: z.string().check(z.maxLength(SIZE.command * 4), z.regex(/^[^\0]+$/)),
  masked: z.boolean(),
};
const criterion = z.object({
  id: z.string().check(z.regex(/^[\p{L}\p{N}._-]{1,64}$/u)),
  ...shown,
  red_before: z.nullable(z.boolean()),
  proof: z.enum(["fresh", "stale", "failing", "none"]),
  tree: z.nullable(z.string().check(z.regex(/^[0-9a-f]{12,64}$/))),
});
const CLAIMS = z.object({
  outcome: z.enum(OUTCOMES),
  start: snapshot,
  head: snapshot,
  setup: z.nullable(z.object(shown)),
  timeout_seconds: z.int().check(z.positive()),
  criteria: z.array(criterion).check(
    z.maxLength(SIZE.list * 10),
    z.refine((all) => new Set(all.map(({ id }) => id)).size === all.length),
  ),
});

function malformed(why: string): PawlError {
  return badInput("bad_receipt", `This is not a receipt that Pawl can read: ${why}.`, MAKE_ONE);
}

function altered(why: string): PawlError {
  return refusal("receipt_altered", `The receipt is not as Pawl wrote it: ${why}.`, "Ask its author for a new one.");
}

function requireSeal(version: unknown, checksum: unknown, content: unknown): void {
  if (typeof version === "number" && version > RECEIPT_VERSION) {
    throw badInput(
      "newer_receipt",
      `The receipt has format ${version}, which is newer than this Pawl.`,
      "Update Pawl.",
    );
  }
  if (version !== RECEIPT_VERSION) throw malformed(`its version is ${quoted(version)}`);
  if (checksum !== checksumOf(content)) throw altered("its checksum does not match");
}

function checked(raw: unknown, leftOut: number): ReadReceipt {
  const { data: claims, error } = z.safeParse(CLAIMS, raw, { jitless: true });
  if (!claims) throw malformed(`${error.issues[0]?.path.join(".")} is not valid`);
  const contradiction = contradictionIn(claims);
  if (contradiction) throw altered(contradiction);
  return { claims, leftOut };
}

function fromJson(json: Record<string, unknown>): ReadReceipt {
  if (typeof json.markdown === "string") fromMarkdown(json.markdown);
  const { checksum, ...receipt } = (json.receipt ?? json) as Record<string, unknown>;
  if (receipt.format !== "pawl-receipt") throw malformed("the JSON holds none");
  requireSeal(receipt.version, checksum, receipt);
  return checked(receipt, 0);
}

function keyOf(words: Record<string, string>, word: string | undefined): string | undefined {
  return Object.keys(words).find((key) => words[key] === word);
}

function commandIn(cell: string, inTable: boolean): object {
  const masked = cell.endsWith(MASKED);
  const span = masked ? cell.slice(0, -MASKED.length) : cell;
  const command = fromCode(span);
  if (code(command, inTable) !== span) throw altered(`the command ${quoted(span)} would show as another`);
  return { command, masked };
}

function criterionIn(row: string): object {
  const [, name = "", command = "", before, result, tree = "", ...rest] = row
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim());
  if (rest.join() !== "") throw altered(`the row ${quoted(row)} has too many cells`);
  return {
    id: name.split(":")[0],
    ...commandIn(command, true),
    red_before: JSON.parse(keyOf(BEFORE_WORDS, before) ?? '"unknown"'),
    proof: keyOf(RESULT_WORDS, result),
    tree: tree === "none" ? null : fromCode(tree),
  };
}

/** The receipt's own rows, from among whatever else a pull request says. */
function sealedRows(text: string): string[] {
  const all = rowsOf(text);
  const [first, ...others] = all.flatMap((row, i) => (row.startsWith(TITLE) ? [i] : []));
  if (first === undefined) throw malformed(`no line starts with "${TITLE.trim()}"`);
  if (others.length > 0) throw malformed("there are several in it");
  const before = all.slice(0, first).join("\n");
  if (before.lastIndexOf("<!--") > before.lastIndexOf("-->")) throw altered("it is hidden in a comment");
  for (let last = first; last < all.length; last++) {
    const [, version, checksum = ""] = /Format (\d+), checksum `(\w+)`\.$/.exec(all[last] ?? "") ?? [];
    if (all[last] !== footer(Number(version), checksum)) continue;
    requireSeal(Number(version), checksum, all.slice(first, last));
    return all.slice(first, last);
  }
  throw malformed("its last line, with the checksum, is missing");
}

/** Every kind of row that Pawl writes. */
const ROW =
  /^(#{2,3} |- |\| |\*\*[\w ]+\.\*\* Criteria that pass: |None\.$|No turns yet\.$|Left out for length: \d+ more\.$)/;

/** The Markdown has no hidden part, so what is checked is what a reader sees. */
function fromMarkdown(text: string): ReadReceipt {
  const rows = sealedRows(text);
  const odd = rows.find((row) => !ROW.test(row) || row.includes("``") || /[`<[\\]/.test(row.replace(/`[^`]+`/g, "")));
  if (odd !== undefined) throw altered(`Pawl writes no line like ${quoted(odd)}`);
  const only = (start: string): string | undefined => {
    const [row, second] = rows.filter((row) => row.startsWith(start));
    if (second !== undefined) throw altered(`it says ${quoted(start)} twice`);
    return row?.slice(start.length);
  };
  const snapshotAt = (start: string): object | null => {
    const row = only(start);
    const [, commit, tree] = /^commit `(\w+)`, tree `(\w+)`$/.exec(row ?? "") ?? [];
    return row === undefined ? null : { commit, tree };
  };
  const [, outcome, passed, total] = /^(.+)\.\*\* Criteria that pass: (\d+) of (\d+)\./.exec(only("**") ?? "") ?? [];
  const table = rows.filter((row) => row.startsWith("|"));
  if (table.slice(0, 2).some((row, i) => row !== TABLE_HEAD[i])) throw altered("its table has other columns");
  const setup = only("- Setup: ");
  const raw = {
    outcome: keyOf(OUTCOME_WORDS, outcome),
    start: snapshotAt("- Start: "),
    head: snapshotAt("- Work: "),
    setup: setup === undefined ? null : commandIn(setup, false),
    timeout_seconds: Number(only("- Time for each command: ")?.slice(0, -1)),
    criteria: table.slice(2).map(criterionIn),
  };
  const read = checked(raw, Number(total) - raw.criteria.length);
  const unseen = Number(passed) - read.claims.criteria.filter(({ proof }) => proof === "fresh").length;
  if (unseen < 0 || unseen > read.leftOut) throw altered("its count of criteria is not that of its table");
  return read;
}

/** A receipt is anybody's text until this has returned. */
export function readReceipt(text: string): ReadReceipt {
  try {
    return /^\s*\{/.test(text) ? fromJson(JSON.parse(text.trim())) : fromMarkdown(text);
  } catch (error) {
    throw error instanceof PawlError ? error : malformed(messageOf(error));
  }
}
