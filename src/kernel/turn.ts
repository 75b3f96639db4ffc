export type ResultKind =
  | "validated_completion"
  | "validated_progress"
  | "validation_failed"
  | "user_action_required"
  | "wait"
  | "replan_required"
  | "repair_required"
  | "host_failure"
  | "writeback_failed"
  | "quota_spend_failed";

export type Role = "work" | "plan" | "repair" | "verify" | "review";

/** What any other turn changes is thrown away. */
export function mayEdit(role: Role | "draft"): boolean {
  return role === "work" || role === "repair";
}

/** Null is unknown, which is never shown or summed as zero. */
export interface Usage {
  inputTokens: number | null;
  outputTokens: number | null;
  costUsd: number | null;
}

export const NO_USAGE: Usage = { inputTokens: null, outputTokens: null, costUsd: null };

export function addUsage(a: Usage, b: Usage): Usage {
  const add = (x: number | null, y: number | null): number | null =>
    x === null && y === null ? null : (x ?? 0) + (y ?? 0);
  return {
    inputTokens: add(a.inputTokens, b.inputTokens),
    outputTokens: add(a.outputTokens, b.outputTokens),
    costUsd: add(a.costUsd, b.costUsd),
  };
}

/** One bounded attempt. It is also the lease, and its id is the fencing token. */
export interface Turn {
  id: string;
  goalId: string;
  seq: number;
  /** Null for a turn that plans or repairs the whole goal. */
  todo: string | null;
  title: string;
  paths: string[];
  role: Role;
  agent: string;
  /** Null when the turn is driven by hand. */
  host: string | null;
  attempt: number;

  startedAt: number;
  leaseMs: number;
  expiresAt: number;
  endedAt: number | null;

  /** While a hand-driven turn is live, this is its latest writeback. */
  resultKind: ResultKind | null;
  wroteBack: boolean;
  reason: string | null;
  summary: string | null;
  /** The candidate, whether or not it was accepted. */
  commit: string | null;
  /** Its work was not meant to land, so accepting it moved nothing. */
  isTrial?: true;
  changed: string[];
  evidence: string[];
  /** The gates of its questions, and how many more it asked past the limit. */
  gates: string[];
  excess: number;

  /** It only verifies work that an earlier turn paid for. No host starts, and nothing is charged. */
  free: boolean;
  slots: number;
  /** `spend-slot` has settled it. */
  spent: boolean;
  usage: Usage;
}

export function isAccepted(kind: ResultKind | null): boolean {
  return kind === "validated_completion" || kind === "validated_progress";
}

export function isFailure(kind: ResultKind | null): boolean {
  return kind === "validation_failed" || kind === "host_failure";
}
