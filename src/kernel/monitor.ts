import type { Call, Reply } from "./capability/call.ts";
import type { Goal } from "./goal.ts";

/** A read-only command that is polled on a schedule, at no model cost. */
export interface Monitor {
  id: string;
  goalId: string;
  seq: number;
  title: string;
  command: string;
  everyMs: number;
  timeoutMs: number;
  /** A goal's probe never ends. */
  until: "success" | "change" | "never";
  blocks: string[];
  /** While it is `asking`, a gate is open about it and it is not polled. */
  status: "watching" | "asking" | "fired" | "removed";
  /** How long it watches before it asks the owner whether to go on. Null for a probe. */
  lifeMs: number | null;
  expiresAt: number | null;
  nextAt: number;
  polls: number;
  /** Polls in a row that failed. */
  errors: number;
  /** What a change is measured from: a digest of the first answer. */
  baseline: string | null;
  last: { at: number; outcome: string; output: string } | null;
  /** A capability's monitor makes this call, and its `command` only says so. `last` found nothing new. */
  watch?: { call: Call; mostCalls: number | null; calls: number; last: Reply | null };
  /** In a shared project, the machine that its job runs on. */
  machine?: string;
  createdAt: number;
}

export function isLive({ status }: Monitor): boolean {
  return status === "watching" || status === "asking";
}

/** When it must next be looked at. A probe, or a capability's monitor, matters only while turns could run. */
export function dueAt({ status, quota, importGate }: Goal, monitor: Monitor): number | null {
  const isIdle = (monitor.until === "never" || monitor.watch) && (status !== "active" || quota.compute === 0);
  if (monitor.status !== "watching" || isIdle || importGate !== undefined) return null;
  return monitor.nextAt;
}

/** What one run of a monitor's command gave. */
export interface Poll {
  exitCode: number | null;
  timedOut: boolean;
  durationMs: number;
  /** Of all that it printed on stdout. */
  digest: string;
  output: string;
}
