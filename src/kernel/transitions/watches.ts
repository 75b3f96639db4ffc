import type { Reply } from "../capability/call.ts";
import { backedOff, outsideOf, ownOutside, type ProposedMonitor } from "../capability/outside.ts";
import { formatDuration } from "../duration.ts";
import type { GoalState } from "../goal-state.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import type { Monitor } from "../monitor.ts";
import { clip, clipBytes, some } from "../text.ts";
import { endMonitor, newMonitor } from "./monitor-life.ts";
import { raiseExpiryGate } from "./monitors.ts";

/** A monitor with its call in words, which only its provider can give. */
export type ShownMonitor = ProposedMonitor & { shown: string };

const OUTCOMES: Record<Reply["status"], string> = {
  ok: "answered",
  pending: "found nothing new",
  away: "got no answer",
  failed: "was refused",
  unknown: "failed",
};

const UNCALLED = "lacked a credential";

/** The next run may have the variable, and must find the monitor due. A run that watches must not spin. */
const [FIRST_LOOK_MS, LONGEST_LOOK_MS] = [100, 2_000];

/** In place of a call whose credentials are not set. */
export function uncalled(unset: readonly string[]): Reply {
  const output = `${some(unset)} is not set where Pawl runs, so no call was made. Set it, and run again.`;
  return { status: "away", output, value: { isUncalled: true } };
}

export function isUncalled({ status, value }: Reply): boolean {
  return status === "away" && (value as { isUncalled?: boolean } | null | undefined)?.isUncalled === true;
}

/** Why a monitor cannot make its call, which no waiting will mend. */
export function lackOf({ status, last }: Monitor): string | undefined {
  return status === "watching" && last?.outcome === UNCALLED ? last.output : undefined;
}

export function proposeMonitor(state: GoalState, proposed: ShownMonitor): void {
  const { subject, call, mostCalls = null } = proposed;
  if (outsideOf(state.goal).monitors.some((live) => live.subject === subject)) return;
  const monitor = newMonitor(state, {
    ...{ title: clip(proposed.title, SIZE.title), command: clip(proposed.shown, SIZE.command) },
    ...{ everyMs: proposed.everyMs ?? PATIENCE.pollMs, timeoutMs: proposed.timeoutMs ?? PATIENCE.callMs },
    ...{ until: "success", blocks: [], lifeMs: proposed.expiresMs ?? PATIENCE.monitorMs },
  });
  monitor.nextAt += proposed.afterMs ?? 0;
  monitor.expiresAt &&= monitor.expiresAt + (proposed.afterMs ?? 0);
  monitor.watch = { call, mostCalls, calls: 0, last: null };
  ownOutside(state.goal).monitors.push({ subject, id: monitor.id });
}

export function withdrawMonitors(state: GoalState, subjects: readonly string[]): void {
  const ids = outsideOf(state.goal).monitors.flatMap(({ subject, id }) => (subjects.includes(subject) ? id : []));
  for (const monitor of state.rows("monitor", ids))
    endMonitor(state, monitor, "removed", { status: "withdrawn", output: "" });
}

/** Counts a call before it is made. False when none is left, since the last one's reply was lost. */
export function takeCall(state: GoalState, monitor: Monitor): boolean {
  const { watch } = monitor;
  if (!watch) return true;
  if (watch.calls === watch.mostCalls) {
    endMonitor(state, monitor, "fired", { status: "unknown", output: "" });
    return false;
  }
  watch.calls += 1;
  return true;
}

/** A service that is away is waited for until the monitor expires. No reply is a call that was cut short. */
export function recordReading(state: GoalState, monitor: Monitor, reply: Reply | null): void {
  const [{ now }, { watch, everyMs, expiresAt }] = [state, monitor];
  if (monitor.status !== "watching" || !watch) return;
  monitor.nextAt = now;
  if (!reply) return;
  const { status, output, retryAt } = reply;
  if (isUncalled(reply) !== (lackOf(monitor) !== undefined)) monitor.errors = 0;
  if (isUncalled(reply)) {
    watch.calls -= 1;
    monitor.nextAt += Math.min(FIRST_LOOK_MS * 2 ** monitor.errors++, LONGEST_LOOK_MS);
    monitor.last = { at: now, outcome: UNCALLED, output };
    return;
  }

  monitor.polls += 1;
  monitor.errors = status === "ok" || status === "pending" ? 0 : monitor.errors + 1;
  monitor.last = { at: now, outcome: OUTCOMES[status], output: clipBytes(output, SIZE.monitorOutputBytes, "end") };
  if (status === "ok" || status === "failed" || watch.calls === watch.mostCalls) {
    endMonitor(state, monitor, "fired", reply);
    return;
  }

  if (status === "pending") watch.last = reply;
  const wanted = status === "pending" ? Math.max(now, retryAt ?? now + everyMs) : backedOff(now, monitor.errors, reply);
  // The last poll is made as it expires, but not before a service that is away has said it may be.
  const notBefore = status === "pending" ? now : Math.min(wanted, retryAt ?? now);
  monitor.nextAt = Math.max(notBefore, Math.min(wanted, expiresAt ?? wanted));
  if (status === "unknown" && monitor.errors >= PATIENCE.pollErrors)
    raiseExpiryGate(state, monitor, `Its last ${monitor.errors} polls failed.`);
  else if (expiresAt !== null && expiresAt <= now)
    raiseExpiryGate(state, monitor, `It has waited for ${formatDuration(monitor.lifeMs ?? 0)}.`);
}
