import { formatDuration } from "../kernel/duration.ts";
import { isAccepted, isFailure } from "../kernel/turn.ts";
import { line } from "./plain.ts";
import type { Progress, Stage } from "./progress.ts";

const STAGES: Record<Stage, string> = {
  start: "before the work",
  newest: "on the newest work",
  worktree: "in the agent's worktree",
  change: "with the change",
  again: "once more, in case it is flaky",
  base: "without the change",
  approved: "with the protected files as approved",
  unfixed: "with the new tests and without the fix",
  merged: "on the merged result",
  project: "in the project",
};

export function commandText({ purpose, command, stage }: { purpose: string; command: string; stage: Stage }): string {
  return `${purpose} ${line(command, 80)} ${STAGES[stage]}`;
}

/** The line that an event leaves behind. A command's start leaves none; its end says it all. */
export function progressText(progress: Progress): string | undefined {
  const text = eventText(progress);
  return progress.lane === undefined ? text : text?.replace(/^(?=.)/gm, () => `[${progress.lane}] `);
}

function eventText(progress: Progress): string | undefined {
  switch (progress.type) {
    case "note":
    case "idle":
    case "waiting":
      return line(progress.text, 500);
    case "warning":
      return `! ${line(progress.text, 500)}`;
    case "activity":
      return `  │ ${line(progress.text, 160)}`;
    case "command_started":
      return undefined;
    case "command_ended": {
      const took = progress.remembered ? "remembered" : formatDuration(progress.duration_ms);
      return `  ${progress.passed ? "✓" : "✗"} ${commandText(progress)}: ${progress.outcome} (${took})`;
    }
    case "turn_started": {
      const { number, host, role, attempt, title } = progress;
      const about = [host, role !== "work" && role, attempt > 1 && `attempt ${attempt}`].filter(Boolean).join(", ");
      return `\n▶ Turn ${number} (${about}): ${line(title, 100)}`;
    }
    case "turn_ended": {
      const { result_kind, reason, summary } = progress.turn;
      const mark = isAccepted(result_kind) ? "✓" : isFailure(result_kind) ? "✗" : "!";
      const claim =
        summary && (isAccepted(result_kind) || isFailure(result_kind))
          ? `  │ The agent says: ${line(summary, 160)}\n`
          : "";
      return `${claim}  ${mark} ${result_kind}: ${line(reason ?? "", 400)}`;
    }
  }
}
