import { NO_USAGE } from "../../src/kernel/turn.ts";

export const OWNER = { role: "owner", agent: null, surface: "library" };
export const agent = (name = "ann") => ({ role: "agent", agent: name, surface: "library" });

export const snapshot = (tree) => ({ tree, commit: `commit-${tree}` });

export function evidence(command, tree, exitCode = 0) {
  const run = { purpose: "check", command, tree, exitCode, output: exitCode ? `${command} is red` : "" };
  return { ...run, id: `${command}@${tree}`, conditions: "", timedOut: false, flaky: false, durationMs: 0, at: 0 };
}

export function question(title, more = {}) {
  return { title, detail: "", options: [], default: null, stakes: "medium", reversible: false, kind: null, ...more };
}

/** A question that takes its default. */
export const TRIFLE = question("Tabs?", { options: ["yes", "no"], default: "no", reversible: true, stakes: "low" });

export const proposal = (title, more = {}) => ({ title, paths: [], after: [], covers: [], check: null, ...more });

export function says(outcome, more = {}) {
  const empty = { summary: null, handoff: null, todos: [], questions: [], notes: [], retryAt: null };
  return { kind: "result", result: { ...empty, outcome, ...more } };
}

export const CRASH = { kind: "failed", reason: "It exited 1.", output: "boom", permanent: false };

export const report = (end, { usage = NO_USAGE, denied = [] } = {}) => ({ end, usage, denied });

/** The code of the error that an action throws. */
export function refusalOf(action) {
  try {
    action();
  } catch (error) {
    return error.code ?? error;
  }
  return "not refused";
}

/** What Pawl would see of a turn whose check passes only with its change to a test. */
export function weakened(more = {}) {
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
