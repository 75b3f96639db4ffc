import { type Evidence, howItEnded, passed } from "../kernel/evidence.ts";
import type { Role } from "../kernel/turn.ts";
import type { TurnJson } from "./turn-json.ts";

/** Which tree a command ran on, and why. */
export type Stage =
  "start" | "newest" | "worktree" | "change" | "again" | "base" | "approved" | "unfixed" | "merged" | "project";

interface CommandStarted {
  type: "command_started";
  purpose: "check" | "setup";
  command: string;
  stage: Stage;
}

interface CommandEnded extends Omit<CommandStarted, "type"> {
  type: "command_ended";
  passed: boolean;
  outcome: string;
  duration_ms: number;
  remembered: boolean;
}

/** What a long operation says while it works. Text in it may be an agent's, and is not yet safe to print. */
export type Progress = Event & {
  /** Where several things go on at once, the goal and turn that this is about. */
  lane?: string;
};

type Event =
  | { type: "note" | "warning" | "activity" | "idle"; text: string }
  | { type: "waiting"; text: string; until: string }
  | { type: "turn_started"; number: number; role: Role; title: string; host: string; attempt: number }
  | { type: "turn_ended"; turn: TurnJson }
  | CommandStarted
  | CommandEnded;

export function commandEnded(evidence: Evidence, stage: Stage, remembered: boolean): Progress {
  const { purpose, command, durationMs } = evidence;
  const outcome = passed(evidence) ? "passed" : howItEnded(evidence);
  return {
    type: "command_ended",
    purpose: purpose === "setup" ? "setup" : "check",
    command,
    stage,
    passed: passed(evidence),
    outcome,
    duration_ms: durationMs,
    remembered,
  };
}
