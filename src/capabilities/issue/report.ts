import { clip, clipBytes, some } from "../../kernel/text.ts";
import { lines, OUTPUT_LINES, quotation } from "../../views/layout.ts";
import { code } from "../../views/literal.ts";
import { line } from "../../views/plain.ts";
import type { Providers } from "../capability.ts";
import { addressOf, type Case, type Feedback, type Reproduction } from "./case.ts";
import { defused } from "./references.ts";

/** GitHub takes 65,536 characters, and a receipt has at most 60,000 and its footer. */
const EXCERPT_BYTES = 2_500;

const FOLDER = /(?<![\w./:])(file:\/\/)?(\/[^\s/]+){2,}\//g;
const NODES_OWN_FRAME = /^(?=.*\bnode:[a-z_/]+:\d).*\n/gm;

export function subjectOf(data: Case): string {
  return `fix: ${defused(line(data.report?.title ?? "", 150))}`;
}

export function followUpOf({ kind }: Feedback): string {
  return kind === "ci" || kind === "check" ? "fix: mend a failing check" : "fix: follow up on a review";
}

/** The end of the check's output, with none of this machine's folders and no line that leaks. */
async function excerptOf({ output }: Reproduction, providers: Providers): Promise<string[]> {
  const rows = clipBytes(output.replace(NODES_OWN_FRAME, "").replace(FOLDER, "…/"), EXCERPT_BYTES, "end").split(
    /\r\n?|\n/,
  );
  const leaks = await providers.leaks(rows.join("\n"));
  const safe = rows.filter((_, i) => !leaks.some((leak) => leak.line === i + 1));
  return quotation(clipBytes(defused(safe.join("\n")), EXCERPT_BYTES, "end"), "    ", OUTPUT_LINES);
}

/** Of the words only its title is used, and the one reference that closes anything is Pawl's own. */
export async function pullRequestOf(
  data: Case,
  reproduction: Reproduction,
  providers: Providers,
): Promise<{ title: string; body: string }> {
  const { number } = addressOf(data);
  const { edits, command, exitCode, wasRed, files, isAltered } = reproduction;
  const named = (text: string): string => code(defused(clip(text, 100)));
  const without = wasRed ? "fails too, but without this failure" : "passes";
  const subject = subjectOf(data);
  const body = lines(
    `Fixes #${number}.`,
    "",
    "## Reproduction",
    "",
    `Pawl ran ${named(command)} itself, on \`${edits.base.slice(0, 12)}\`. Without the new test it ${without}.`,
    `With the test it exits ${exitCode}, twice. With the test and the fix it passes.`,
    "",
    `The test: ${some(Object.keys(files).map(named), 3) || "removed"}`,
    isAltered && "It has changed since, with the owner's approval. Pawl did not see this version fail.",
    "",
    await excerptOf(reproduction, providers),
    "",
    await providers.receipt(),
  );
  return { title: (await providers.leaks(subject)).length > 0 ? `fix: issue ${number}` : subject, body };
}
