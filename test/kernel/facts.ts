import type { Evidence, Snapshot } from "../../src/kernel/evidence.ts";
import type { Question } from "../../src/kernel/gate.ts";
import type { HostEnd, HostReport, HostResult, Outcome, ProposedTodo } from "../../src/kernel/host-report.ts";
import type { TestChange } from "../../src/kernel/protection/approval.ts";
import type { Caller } from "../../src/kernel/slice.ts";
import { NO_USAGE } from "../../src/kernel/turn.ts";

export const OWNER: Caller = { role: "owner", agent: null, surface: "library" };
export const agent = (name = "ann"): Caller => ({ role: "agent", agent: name, surface: "library" });

export const snapshot = (tree: string): Snapshot => ({ tree, commit: `commit-${tree}` });

export function evidence(command: string, tree: string, exitCode = 0): Evidence {
  const run = { purpose: "check", command, tree, exitCode, output: exitCode ? `${command} is red` : "" } as const;
  return { ...run, id: `${command}@${tree}`, conditions: "", timedOut: false, flaky: false, durationMs: 0, at: 0 };
}

export function question(title: string, more: Partial<Question> = {}): Question {
  return { title, detail: "", options: [], default: null, stakes: "medium", reversible: false, kind: null, ...more };
}

/** A question that takes its default. */
export const TRIFLE = question("Tabs?", { options: ["yes", "no"], default: "no", reversible: true, stakes: "low" });

export const proposal = (title: string, more: Partial<ProposedTodo> = {}): ProposedTodo => ({
  title,
  paths: [],
  after: [],
  covers: [],
  check: null,
  ...more,
});

export function says(outcome: Outcome, more: Partial<HostResult> = {}): HostEnd {
  const empty = { summary: null, handoff: null, todos: [], questions: [], notes: [], retryAt: null };
  return { kind: "result", result: { ...empty, outcome, ...more } };
}

export const CRASH = { kind: "failed", reason: "It exited 1.", output: "boom", permanent: false } as const;

export const report = (end: HostEnd, { usage = NO_USAGE, denied = [] }: Partial<HostReport> = {}): HostReport => ({
  end,
  usage,
  denied,
});

/** The code of the error that an action throws. */
export function refusalOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return Object(error).code ?? error;
  }
  return "not refused";
}

/** What Pawl would see of a turn whose check passes only with its change to a test. */
export function weakened(more: Partial<TestChange> = {}) {
  const commits = { base: "commit-start", candidate: "commit-bent", restored: "commit-restored" };
  const edits = { files: ["test/a.js"], breaches: [], programs: [], failing: evidence("unit", "trial", 1) };
  const testChange = {
    ...commits,
    approval: { from: "commit-old", to: "commit-new" },
    ...edits,
    diff: "-5\n+4",
    ...more,
  };
  return { seen: { testChange }, edits: { commit: "commit-bent", base: "commit-start", conflicts: [] } };
}
