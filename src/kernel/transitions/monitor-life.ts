import { ownOutside, type Reading } from "../capability/outside.ts";
import type { GoalState } from "../goal-state.ts";
import type { Monitor } from "../monitor.ts";
import type { Todo } from "../todo.ts";
import { openGates, withdraw } from "./gates.ts";

export type NewMonitor = Pick<Monitor, "title" | "command" | "everyMs" | "timeoutMs" | "until" | "blocks" | "lifeMs">;

/** A new monitor is due at once. */
export function newMonitor(state: GoalState, wanted: NewMonitor): Monitor {
  const { goal, now } = state;
  const monitor = state.add("monitor", {
    ...{ id: state.newId("monitor"), goalId: goal.id, seq: ++goal.seq.monitor },
    ...wanted,
    ...{ status: "watching", expiresAt: wanted.lifeMs && now + wanted.lifeMs, nextAt: now, createdAt: now },
    ...{ polls: 0, errors: 0, baseline: null, last: null },
  });
  goal.liveMonitors.push(monitor.id);
  state.emit("monitor.added", { monitor: monitor.id, ...wanted });
  return monitor;
}

type Ending = Pick<Reading, "status" | "output" | "value" | "retryAt">;

function tellCapability({ goal, now }: GoalState, { id, watch }: Monitor, reply: Ending | undefined): void {
  if (!watch) return;
  const outside = ownOutside(goal);
  const last = reply ?? { status: "stopped" as const, output: "" };
  for (const { subject } of outside.monitors.filter((live) => live.id === id))
    outside.readings.push({ ...last, subject, calls: watch.calls, at: now });
  outside.monitors = outside.monitors.filter((live) => live.id !== id);
  // The row is kept for ever, and these two may each hold a whole reply.
  watch.last = null;
  delete watch.call.input;
}

/** Ends a monitor and lets go of what it held. The only place that does either. */
export function endMonitor(state: GoalState, monitor: Monitor, status: "fired" | "removed", reply?: Ending): void {
  const { id } = monitor;
  const gates = openGates(state, ["monitor", "expiry"]).filter(({ subject }) => subject === id);
  withdraw(state, gates, "The monitor has ended.");
  monitor.status = status;
  tellCapability(state, monitor, reply);
  state.goal.liveMonitors = state.goal.liveMonitors.filter((other) => other !== id);
  for (const todo of state.rows("todo", monitor.blocks)) todo.monitors = todo.monitors.filter((other) => other !== id);
  state.emit(`monitor.${status}`, { monitor: id });
}

/** A monitor that then holds no todo has lost its reason. */
export function leaveMonitors(state: GoalState, todo: Todo): void {
  const left = state.rows("monitor", todo.monitors);
  todo.monitors = [];
  for (const monitor of left) {
    const isHolding = state.rows("todo", monitor.blocks).some(({ monitors }) => monitors.includes(monitor.id));
    if (!isHolding) endMonitor(state, monitor, "removed");
  }
}
