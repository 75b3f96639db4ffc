import { iso, isoOrNull } from "../kernel/duration.ts";
import type { Monitor } from "../kernel/monitor.ts";

export interface MonitorJson {
  id: string;
  goal: string;
  title: string;
  command: string;
  /** `never` is the goal's probe. */
  until: Monitor["until"];
  every_ms: number;
  timeout_ms: number;
  /** While it is `asking`, a gate is open about it. */
  status: Monitor["status"];
  blocks: string[];
  polls: number;
  /** Polls in a row that failed. */
  errors: number;
  last: { at: string; outcome: string; output: string } | null;
  next_at: string | null;
  expires_at: string | null;
}

export function monitorJson(monitor: Monitor): MonitorJson {
  const { id, title, command, until, status, blocks, polls, errors, last } = monitor;
  return {
    ...{ id, goal: monitor.goalId, title, command, until, every_ms: monitor.everyMs, timeout_ms: monitor.timeoutMs },
    ...{ status, blocks, polls, errors, last: last && { ...last, at: iso(last.at) } },
    next_at: status === "watching" ? iso(monitor.nextAt) : null,
    expires_at: isoOrNull(monitor.expiresAt),
  };
}
