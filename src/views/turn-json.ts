import { iso, isoOrNull } from "../kernel/duration.ts";
import { type Evidence, passed } from "../kernel/evidence.ts";
import { roundUsd } from "../kernel/quota.ts";
import type { ResultKind, Role, Turn, Usage } from "../kernel/turn.ts";

/** Null is unknown. Input tokens include cached ones. */
export interface UsageJson {
  input_tokens: number | null;
  output_tokens: number | null;
  cost_usd: number | null;
}

export interface TurnJson {
  id: string;
  goal: string;
  /** A todo's id. Null for a turn that plans or repairs the whole goal. */
  todo: string | null;
  title: string;
  role: Role;
  agent: string;
  /** Null when the turn was driven by hand. */
  host: string | null;
  attempt: number;
  result_kind: ResultKind | null;
  /** Why Pawl accepted or refused it. */
  reason: string | null;
  /** The agent's own account. */
  summary: string | null;
  commit: string | null;
  /** A capability only tried this work: accepted or not, the turn put nothing on the goal's branch. */
  trial: boolean;
  changed: string[];
  slots: number;
  usage: UsageJson;
  started_at: string;
  expires_at: string;
  ended_at: string | null;
}

export interface EvidenceJson {
  id: string;
  purpose: Evidence["purpose"];
  command: string;
  tree: string | null;
  passed: boolean;
  exit_code: number | null;
  timed_out: boolean;
  flaky: boolean;
  duration_ms: number;
  at: string;
  output: string;
}

export function usageJson({ inputTokens, outputTokens, costUsd }: Usage): UsageJson {
  return {
    input_tokens: inputTokens,
    output_tokens: outputTokens,
    cost_usd: costUsd === null ? null : roundUsd(costUsd),
  };
}

export function turnJson(turn: Turn): TurnJson {
  const { id, todo, title, role, agent, host, attempt, reason, summary, commit, changed, slots } = turn;
  return {
    id,
    goal: turn.goalId,
    todo,
    title,
    role,
    agent,
    host,
    attempt,
    result_kind: turn.resultKind,
    reason,
    summary,
    commit,
    trial: turn.isTrial ?? false,
    changed,
    slots,
    usage: usageJson(turn.usage),
    started_at: iso(turn.startedAt),
    expires_at: iso(turn.expiresAt),
    ended_at: isoOrNull(turn.endedAt),
  };
}

export function evidenceJson(evidence: Evidence): EvidenceJson {
  const { id, purpose, command, tree, flaky, output } = evidence;
  return {
    id,
    purpose,
    command,
    tree,
    passed: passed(evidence),
    exit_code: evidence.exitCode,
    timed_out: evidence.timedOut,
    flaky,
    duration_ms: evidence.durationMs,
    at: iso(evidence.at),
    output,
  };
}
