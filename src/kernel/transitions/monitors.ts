import { formatDuration } from "../duration.ts";
import { refusal } from "../errors.ts";
import type { Gate } from "../gate.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { isLive, type Monitor } from "../monitor.ts";
import { quoted } from "../text.ts";
import { isClosed, type Todo } from "../todo.ts";
import { type Holds, raise } from "./gates.ts";
import { askForApproval } from "./import-gate.ts";
import { endMonitor, type NewMonitor, newMonitor } from "./monitor-life.ts";
import { options } from "./own-gates.ts";
import { cancelTodos, requireUnfinished } from "./todos.ts";

function heldBy(state: GoalState, { blocks }: Monitor): Holds {
  const todos = state.rows("todo", blocks).filter((todo) => !isClosed(todo));
  return todos.length > 0 ? todos : "nothing";
}

/** An agent's command waits for the owner, unless it was approved as a monitor of this goal. */
export function addMonitor(state: GoalState, wanted: NewMonitor): Monitor {
  const { goal, caller } = state;
  const { command, everyMs } = wanted;
  requireNotCancelled(goal);
  if (goal.liveMonitors.length >= SIZE.liveMonitors) {
    const message = `The goal ${goal.id} already has ${SIZE.liveMonitors} live monitors, which is the most.`;
    throw refusal("too_many_monitors", message, "Remove one first: pawl monitor list");
  }
  const todos = state.rows("todo", wanted.blocks).map(requireUnfinished);
  const monitor = newMonitor(state, wanted);
  for (const todo of todos) todo.monitors.push(monitor.id);
  askForApproval(state);
  if (caller.role === "owner") state.approve("monitor", command);
  else if (!state.stored("isApproved", { purpose: "monitor", command })) {
    monitor.status = "asking";
    const title = `May Pawl run ${quoted(command)} every ${formatDuration(everyMs)}?`;
    const detail = `An agent gave it as the monitor ${quoted(monitor.title)}. It would run in your project, with your rights:\n${command}`;
    const choices = options({ approve: "Run it as a monitor in this goal", reject: "Remove the monitor" });
    const asking = { title, detail, options: choices, kind: "write_access", grants: [command] };
    raise(state, monitor.id, { cause: "monitor", ...asking }, heldBy(state, monitor));
  }
  return monitor;
}

export function removeMonitor(state: GoalState, monitor: Monitor): void {
  if (!isLive(monitor)) return;
  if (monitor.until === "never") {
    const hint = `Take it out of the contract: pawl goal edit ${state.goal.id} --probe none`;
    throw refusal("is_probe", `The monitor ${monitor.id} is the goal's probe.`, hint);
  }
  endMonitor(state, monitor, "removed");
}

/** Waiting is never for ever and never ends unasked. */
export function raiseExpiryGate(state: GoalState, monitor: Monitor, why: string): void {
  const { id, title, command, last } = monitor;
  const holds = heldBy(state, monitor);
  const choices = options({
    extend: "Keep watching",
    proceed: holds === "nothing" ? "Stop watching" : "Stop watching, and let its todos go on",
    ...(holds === "nothing" ? {} : { drop: "Stop watching, and cancel its todos" }),
  });
  const detail = `${why} Its command: ${command}\nThe last poll ${last?.outcome}.\n${last?.output ?? ""}`.trim();
  monitor.status = "asking";
  raise(state, id, { cause: "expiry", title: `Keep waiting for ${quoted(title)}?`, detail, options: choices }, holds);
}

function watchAgain(state: GoalState, monitor: Monitor): void {
  const { now } = state;
  askForApproval(state);
  Object.assign(monitor, {
    status: "watching",
    errors: 0,
    nextAt: now,
    expiresAt: monitor.lifeMs && now + monitor.lifeMs,
  });
}

export function answerMonitor(state: GoalState, answer: string, _todos: Todo[], { subject }: Gate): void {
  for (const monitor of state.rows("monitor", [subject])) {
    if (answer === "approve") {
      state.approve("monitor", monitor.command);
      watchAgain(state, monitor);
    } else endMonitor(state, monitor, "removed");
  }
}

export function answerExpiry(state: GoalState, answer: string, todos: Todo[], { subject }: Gate): void {
  for (const monitor of state.rows("monitor", [subject])) {
    if (answer === "extend") watchAgain(state, monitor);
    else endMonitor(state, monitor, "removed");
  }
  if (answer === "drop") cancelTodos(state, todos);
}
