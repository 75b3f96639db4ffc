import { formatDuration } from "../kernel/duration.ts";
import { count, some } from "../kernel/text.ts";
import { dollars } from "./figures.ts";
import { columns, facts, type Lines, lines, OUTPUT_LINES, quotation } from "./layout.ts";
import { bullets, fenced, inline, section } from "./markdown.ts";
import { line } from "./plain.ts";
import type { EvidenceJson, TurnJson, UsageJson } from "./turn-json.ts";

export function usageText({ input_tokens, output_tokens, cost_usd }: UsageJson): string {
  const total = (input_tokens ?? 0) + (output_tokens ?? 0);
  const tokens = total < 10_000 ? `${total} tokens` : `${Math.round(total / 1_000)}k tokens`;
  return [cost_usd === null ? "cost unknown" : dollars(cost_usd), total > 0 && tokens].filter(Boolean).join(", ");
}

function durationOf({ started_at, ended_at }: TurnJson): string {
  return ended_at === null ? "running" : formatDuration(Date.parse(ended_at) - Date.parse(started_at));
}

export function turnRows(turns: readonly TurnJson[], indent = ""): string[] {
  const row = (turn: TurnJson): string[] => [
    turn.id,
    `${turn.started_at.slice(0, 16)}Z`,
    line(turn.agent),
    turn.ended_at === null ? "running" : (turn.result_kind ?? ""),
    `${turn.trial ? "trial: " : turn.role === "work" ? "" : `${turn.role}: `}${line(turn.title, 60)}`,
  ];
  return columns(turns.map(row), indent);
}

function evidenceInWords(run: EvidenceJson): string {
  if (run.purpose === "review") return `${run.passed ? "accepted" : "refused"} on tree ${run.tree?.slice(0, 7)}`;
  const failure = run.timed_out ? "timed out" : run.exit_code === null ? "was killed" : `exited ${run.exit_code}`;
  const outcome = run.flaky ? "passed on a second try (flaky)" : run.passed ? "passed" : failure;
  return `${outcome} in ${formatDuration(run.duration_ms)}${run.tree ? ` on tree ${run.tree.slice(0, 7)}` : ""}`;
}

function turnFacts(turn: TurnJson): Record<string, string | false | null> {
  return {
    Result: turn.result_kind ?? "running",
    Why: turn.reason && line(turn.reason, 1_000),
    Todo: turn.todo && `${turn.todo}, attempt ${turn.attempt}`,
    Agent: `${line(turn.agent)} (${turn.host === null ? "by hand" : `${turn.role} turn`})`,
    Time: `${turn.started_at}, ${durationOf(turn)}`,
    Charge: `${count(turn.slots, "slot")}, ${usageText(turn.usage)}`,
    Commit: turn.commit && `${turn.commit}${turn.trial ? " (a trial: it is not on the goal's branch)" : ""}`,
    Changed: line(some(turn.changed, 10), 1_000),
    "Agent says": turn.summary && line(turn.summary, 1_000),
  };
}

export function evidenceLines(evidence: readonly EvidenceJson[]): Lines {
  return evidence.map((run) => [
    `${run.passed ? "✓" : "✗"} ${run.purpose} ${line(run.command)}: ${evidenceInWords(run)}`,
    (!run.passed || run.purpose === "review") && quotation(run.output, "  ", OUTPUT_LINES),
  ]);
}

export function turnText(turn: TurnJson, evidence: readonly EvidenceJson[], files: string | null): string {
  const runs = evidenceLines(evidence);
  const about = facts({ ...turnFacts(turn), "Brief, log": files && line(files, 1_000) });
  return lines(`${turn.id}: ${line(turn.title, 500)}`, "", about, runs.length > 0 && "", runs);
}

/** One turn in Markdown: Pawl's verdict and evidence, apart from what the agent claimed. */
export function runReport(turn: TurnJson, evidence: readonly EvidenceJson[]): string {
  const runs = evidence.map((run) =>
    section(`${run.purpose === "setup" ? "Setup" : "Check"}: ${inline(run.command)}`, [
      `It ${evidenceInWords(run)}.`,
      run.output.trim() !== "" && `\n${fenced(run.output)}`,
    ]),
  );
  return `${lines(`# ${turn.id}: ${inline(turn.title)}`, "", bullets(turnFacts(turn)), runs)}\n`;
}
