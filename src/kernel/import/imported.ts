import { refusal } from "../errors.ts";
import type { Gate } from "../gate.ts";
import { type Goal, isFinished, lacksWork } from "../goal.ts";
import { termLine } from "../spec/terms.ts";
import { quoted, spelledOut } from "../text.ts";
import { UNDECIDED } from "../transitions/gates.ts";
import { importTerms } from "../transitions/import-gate.ts";

/** Every key under which a row holds something that would run, with what the card calls it. */
const COMMAND_KEYS = new Map([
  ["setup", "Setup"],
  ["probe", "Probe"],
  ["check", "Check"],
  ["command", "Host"],
  ["call", "Calls"],
  ["url", "Address"],
  ["credentials", "Credentials"],
  ["allow", "Hosts may use"],
  ["grants", "Still to be asked"],
]);

/**
 * Adds a card's line for each command in a row. It goes by keys and not by places, so that it also finds those in a
 * draft, in an unjudged result and in a capability's data. `runs` is what the row's own `command` is for.
 */
export function noteCommands(lines: Set<string>, row: object, runs?: "Monitor"): void {
  for (const key in row) {
    const value: unknown = row[key as keyof object];
    const name = key === "command" && !("name" in row) ? (runs ?? "Runs") : COMMAND_KEYS.get(key);
    if (name !== undefined && value !== null)
      for (const each of [value].flat()) {
        const text = typeof each === "string" ? each : JSON.stringify(each);
        lines.add(spelledOut(termLine({ name, id: null, text })));
      }
    else if (typeof value === "object" && value !== null) noteCommands(lines, value);
  }
}

export function isApprovedBy({ answer, detail }: Gate, lines: ReadonlySet<string>): boolean {
  const shown = new Set(detail.split(/\n(?=- )/));
  return answer === "approve" && [...lines].every((line) => shown.has(line));
}

interface ImportedCommands {
  lines: Set<string>;
  /** The checks of its unfinished todos, but for those that wait at a gate of their own. */
  checks: string[];
  /** One of its monitors would be polled. */
  isWatched: boolean;
}

/**
 * The one gate for all of an imported goal's commands. It takes no number, since it is no part of the goal's history.
 * While a finished goal would run nothing, it lies withdrawn and unlogged, so that old goals fill no inbox.
 */
export function importGateOf(
  goal: Goal,
  { lines, checks, isWatched }: ImportedCommands,
  id: string,
  now: number,
): Gate {
  return {
    ...{ id, goalId: goal.id, seq: 0, cause: "import", kind: "write_access", subject: "", askedBy: "pawl" },
    title: `May Pawl run the commands of the imported goal ${quoted(goal.contract.objective)}?`,
    detail: `They came in a file, and would run with your rights.\n${[...lines].join("\n")}`,
    ...importTerms(goal),
    ...{ default: null, stakes: "high", reversible: false, grants: checks, change: null },
    ...{ ...UNDECIDED, todos: [], named: [], why: null, undone: null, rework: null, rejected: [], openedAt: now },
    status: isFinished(goal) && !isWatched ? "withdrawn" : "open",
  };
}

export function requireApproved({ id, importGate }: Goal): void {
  if (importGate === undefined) return;
  const message = `The goal ${id} was imported, and its commands wait for the owner's approval.`;
  throw refusal("gate_open", message, `The owner can read them with: pawl inbox show ${importGate}`);
}

export const FETCH_WORK = "git fetch COPY '+refs/pawl/*:refs/pawl/*'";

export function requireWork(goal: Goal): void {
  if (!lacksWork(goal)) return;
  const message = `The goal ${goal.id} was imported, and this repository lacks the commits of its work.`;
  throw refusal("commits_missing", message, `Fetch them from a copy of the repository: ${FETCH_WORK}`);
}
