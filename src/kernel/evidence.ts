import { formatDuration } from "./duration.ts";

/** A commit and its tree. Proof belongs to the tree; history belongs to the commit. */
export interface Snapshot {
  commit: string;
  tree: string;
}

/** What Pawl itself saw when it ran one command. */
export interface Evidence {
  id: string;
  /** For a review, `command` is the criterion, `output` the reviewer's reasons, and an exit code of 0 a pass. */
  purpose: "check" | "setup" | "review";
  command: string;
  /** Null for a check of the owner's todo, which is about the world and runs in the project itself. */
  tree: string | null;
  /** A digest of all else that the result depends on, so that a pass is remembered only under the same conditions. */
  conditions: string;
  exitCode: number | null;
  timedOut: boolean;
  /** It passed on a second try, after failing on the same tree. */
  flaky: boolean;
  output: string;
  durationMs: number;
  at: number;
}

/** Someone's word on a criterion, kept in the shape of a run. */
export function reviewEvidence(
  review: Pick<Evidence, "id" | "command" | "tree" | "conditions" | "output" | "durationMs" | "at">,
  pass: boolean,
): Evidence {
  return { ...review, purpose: "review", exitCode: pass ? 0 : 1, timedOut: false, flaky: false };
}

export function passed(evidence: Pick<Evidence, "exitCode" | "timedOut">): boolean {
  return evidence.exitCode === 0 && !evidence.timedOut;
}

export function howItEnded(evidence: Pick<Evidence, "exitCode" | "timedOut" | "durationMs">): string {
  if (evidence.timedOut) return `timed out after ${formatDuration(evidence.durationMs)}`;
  return evidence.exitCode === null ? "was killed" : `exited ${evidence.exitCode}`;
}

/** Launchers that exit 1, like a red test, when what they should launch does not exist. */
const LAUNCHERS: readonly [command: RegExp, output: RegExp][] = [
  [/^(npm|pnpm|yarn|bun) [\w :.-]+$/, /Missing script: |ERR_PNPM_NO_SCRIPT|Command "[^"]+" not found|Script not found/],
  [/^\S*python[\d.]* -m [^&|;]+$/, /^\S*python[\d.]*: No module named /m],
  [/^make\b[^&|;]*$/, /^make: \*\*\* No (rule to make target '[^']+'\.|targets specified)/m],
];

/** A check that never got as far as testing anything says nothing about the work. */
export function couldNotStart({ command, exitCode, output }: Evidence): boolean {
  if (exitCode === 2 && /^\/bin\/sh: (1|-c): .*(Syntax error|syntax error|unexpected EOF)/m.test(output)) return true;
  if (exitCode === 126 || exitCode === 127) {
    // A script that the check only came to run is code under test, and what it cannot find may be the very bug.
    const script = /^(\S+): (?:line )?\d+: .*(?:not found|Permission denied)$/m.exec(output)?.[1]?.split("/").at(-1);
    return script === undefined || /^(ba|da|z)?sh$/.test(script) || command.includes(script);
  }
  return exitCode !== 0 && LAUNCHERS.some(([launcher, complaint]) => launcher.test(command) && complaint.test(output));
}
