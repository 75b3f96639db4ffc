import { createHash } from "node:crypto";
import type { Edits } from "../../kernel/capability/capability.ts";
import { couldNotStart, type Evidence, howItEnded, passed } from "../../kernel/evidence.ts";
import { belongsToTests } from "../../kernel/protection/names.ts";
import { clipBytes, quoted, some } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import { plain } from "../../views/plain.ts";
import type { CheckRun, Files, Offer, Providers } from "../capability.ts";
import type { Reproduction } from "./case.ts";

const OUTPUT_BYTES = 4_000;

export const ALTERS = "It changes or removes the reproduction. Leave these files as they were given:";

/** What interpreters and compilers say of a file that never came to run. */
const UNLOADED =
  /(Syntax ?|Indentation|ModuleNotFound|Import)Error(?!.*JSON)|Syntax error|Cannot find (module|package)|\[build failed\]|could not compile|COMPILATION ERROR/i;
const FAILURE = /fail|error|assert|panic|expected|^not ok|[✖✗×]/i;
const SUCCESS = /^(ok\b|[✔✓√]|(--- )?PASS|# Subtest|=== RUN)|\b(PASSED|ok)\b(\s+\[.*\])?$/;

export function digestOf(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** The lines that a patch adds and removes. They are sorted, since git may place the same hunk in several ways. */
function changedLines(patch: string): string[] {
  const hunks = patch.indexOf("\n@@");
  if (hunks < 0) return patch.split("\n").filter((row) => /^(index|deleted|rename|new mode) /.test(row));
  return patch
    .slice(hunks)
    .split("\n")
    .filter((row) => /^[+-]/.test(row))
    .sort();
}

/** What a change does to each file, in a form that stays the same when the base moves under it. */
export async function digestsOf(project: Files, from: string, to: string): Promise<Record<string, string>> {
  const patches = await project.patches(from, to);
  return Object.fromEntries(Array.from(patches, ([file, patch]) => [file, digestOf(changedLines(patch).join("\n"))]));
}

export function alteredIn(digests: Record<string, string>, { files }: Reproduction): string[] {
  return Object.keys(files).filter((file) => digests[file] !== files[file]);
}

export async function patchOf(project: Files, from: string, to: string, files: readonly string[]): Promise<string> {
  const patches = await project.patches(from, to);
  return lines(files.map((file) => patches.get(file)));
}

export async function objectToTest({ from, to }: Offer, project: Files): Promise<string | undefined> {
  const others = (await project.changed(from, to)).filter((file) => !belongsToTests(file));
  if (others.length > 0) return `A reproduction may only add tests, and this changes: ${some(others)}`;
  const takesAway = (patch: string): boolean => changedLines(patch).some((row) => /^(-|deleted|rename)/.test(row));
  const cut = [...(await project.patches(from, to))].filter(([, patch]) => takesAway(patch)).map(([file]) => file);
  return cut.length > 0
    ? `A reproduction may only add lines, and this changes or removes some in: ${some(cut)}`
    : undefined;
}

export async function objectToFix(
  held: Reproduction,
  { from, to }: Offer,
  project: Files,
): Promise<string | undefined> {
  const digests = await digestsOf(project, from, to);
  const altered = alteredIn(digests, held);
  if (altered.length > 0) return `${ALTERS} ${some(altered)}`;
  return Object.keys(digests).every(belongsToTests) ? "It changes only tests, so it fixes nothing." : undefined;
}

/** The lines of a run that another lacks. Times, counts and places differ from run to run, and are left aside. */
function newLines(run: CheckRun, before: CheckRun): string[] {
  const rowsOf = ({ output }: CheckRun): string[] =>
    plain(output)
      .split("\n")
      .map((row) => row.trim());
  const shapeOf = (row: string): string => row.replace(/(?<!\S)\S*\/|[\d.]+/g, "");
  const known = new Set(rowsOf(before).map(shapeOf));
  return rowsOf(run).filter((row) => !known.has(shapeOf(row)));
}

/** Why a run with the new tests does not show the fault. `told` is the text, whose fault may be a failure to load. */
export function doubtAbout(run: CheckRun, before: CheckRun, told: string): string | undefined {
  const check = quoted(run.command);
  if (passed(run)) return `With the test, ${check} passes.`;
  if (run.purpose === "setup" || run.timedOut || run.exitCode === null || couldNotStart(run as Evidence))
    return `With the test, ${check} did not run to its end: it ${howItEnded(run)}.`;
  const added = newLines(run, before);
  if (added.some((row) => UNLOADED.test(row)) && !UNLOADED.test(told))
    return `With the test, ${check} fails because some code does not load.`;
  if (passed(before) || added.some((row) => FAILURE.test(row) && !SUCCESS.test(row))) return undefined;
  return `${check} fails without the test too, and prints no new failure with it.`;
}

/** Runs the owner's checks without the new tests and twice with them. Gives what that shows, or why it shows nothing. */
export async function tryOut(
  edits: Edits,
  checks: readonly string[],
  told: string,
  providers: Providers,
): Promise<Reproduction | string> {
  const doubts: string[] = [];
  for (const command of checks) {
    const first = await providers.check(edits.commit, command);
    const before = passed(first) ? first : await providers.check(edits.base, command);
    const output = clipBytes(first.output, OUTPUT_BYTES, "end");
    const doubt = doubtAbout(first, before, told);
    if (doubt) doubts.push(lines(doubt, "", output));
    else if (doubtAbout(await providers.check(edits.commit, command), before, told))
      doubts.push(`With the test, ${quoted(command)} failed once and not a second time.`);
    else {
      const files = await digestsOf(providers, edits.base, edits.commit);
      return { edits, command, exitCode: first.exitCode, output, wasRed: !passed(before), files };
    }
  }
  return doubts.join("\n\n") || "The goal has no check to run the test.";
}
