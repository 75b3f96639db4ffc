import { isUnconfirmed } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { PATIENCE } from "../limits.ts";
import type { Monitor } from "../monitor.ts";
import { endMonitor, newMonitor } from "./monitor-life.ts";

function probeOf(state: GoalState): Monitor | undefined {
  return state.rows("monitor", state.goal.liveMonitors).find(({ until }) => until === "never");
}

/** Makes the goal's probe the one that its confirmed contract names. */
export function syncProbe(state: GoalState): void {
  const { contract } = state.goal;
  const { probe: command, probeEveryMs: everyMs } = contract;
  const old = probeOf(state);
  if (isUnconfirmed(state.goal) || (old?.command === command && old.everyMs === everyMs)) return;
  if (old) endMonitor(state, old, "removed");
  if (command === null) return;
  newMonitor(state, {
    title: "Probe",
    command,
    everyMs,
    timeoutMs: PATIENCE.pollMs,
    until: "never",
    blocks: [],
    lifeMs: null,
  });
}

/** Makes a probe that last failed due now, since something may have been mended. */
export function wakeProbe(state: GoalState): void {
  const probe = probeOf(state);
  if (probe && probe.errors > 0) probe.nextAt = state.now;
}
