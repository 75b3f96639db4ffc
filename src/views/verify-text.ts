import type { Snapshot } from "../kernel/evidence.ts";
import type { Recheck } from "../kernel/recheck.ts";
import { lines } from "./layout.ts";
import { spelled } from "./literal.ts";

export interface Verification {
  /** `refuted` stands beside an error. `incomplete`: nothing was refuted, and `gaps` says what is not shown. */
  verdict: "verified" | "incomplete" | "refuted" | "not_run";
  /** The commit of this clone that has the receipt's tree. */
  work: Snapshot | null;
  /** That tree is also HEAD's. */
  is_head: boolean;
  commands: { purpose: "setup" | "check"; command: string }[];
  claims: Recheck[];
  gaps: string[];
}

export function commandsText({ commands, work }: Pick<Verification, "commands" | "work">): string {
  return lines(
    `These commands would run with your rights, on the code of commit ${work?.commit.slice(0, 12)} and of its start:`,
    commands.map(({ purpose, command }) => `  ${purpose}  ${spelled(command)}`),
  );
}

export function claimText({ criterion, claim, command, holds, detail }: Recheck): string {
  const what = `${criterion} ${claim === "passes" ? "passes" : "was red before"}`;
  if (holds === null) return `! Not checked that ${what} (${detail}): ${spelled(command)}`;
  return `${holds ? "✓" : "✗ It is not so that"} ${what} (${detail}): ${spelled(command)}`;
}

export function verifyText(result: Verification): string {
  const { verdict, work, is_head, commands, claims, gaps } = result;
  if (verdict === "not_run") {
    return lines(commandsText(result), "! Nothing was run, so nothing is verified. To run them, add --yes.");
  }
  return lines(
    commands.length > 0 && "",
    commands.map(({ purpose, command }) => purpose === "setup" && `  Setup: ${spelled(command)}`),
    claims.map(claimText),
    gaps.map((gap) => `! ${gap}`),
    work && !is_head && `! The receipt is about commit ${work.commit.slice(0, 12)}. Your HEAD has other files.`,
    verdict === "verified"
      ? `Verified: every criterion with a check passes on tree ${work?.tree}.`
      : "Not verified as done.",
  );
}
