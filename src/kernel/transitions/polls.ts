import { formatDuration, SECOND } from "../duration.ts";
import { howItEnded, passed } from "../evidence.ts";
import type { GoalState } from "../goal-state.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { dueAt, type Monitor, type Poll } from "../monitor.ts";
import { clipBytes, quoted } from "../text.ts";
import { clearFault, reportFault } from "./health.ts";
import { endMonitor } from "./monitor-life.ts";
import { raiseExpiryGate } from "./monitors.ts";
import { takeCall } from "./watches.ts";

const NEWS_PER_TODO = 5;

/** The baseline of a command that began by failing. No digest looks like it. */
const FAILING = "failing";

/** A runner takes its due polls within a tick or two. */
const LATE_MS = 5 * SECOND;

/** A job is its machine's to look at. Only when that has long stopped looking does another start it again. */
function isOthersJob({ machine: its, nextAt }: Monitor, machine: string, now: number): boolean {
  return its !== undefined && its !== machine && now < nextAt + PATIENCE.jobSilenceMs;
}

/** Jobs that another machine's runner has stopped looking at, each with when this one would start it again. */
export function jobsLeftElsewhere(state: GoalState, machine: string): { title: string; until: number }[] {
  const { goal, now } = state;
  return state
    .rows("monitor", goal.liveMonitors)
    .filter((monitor) => isOthersJob(monitor, machine, now) && now > monitor.nextAt + LATE_MS)
    .map(({ title, nextAt }) => ({ title, until: nextAt + PATIENCE.jobSilenceMs }));
}

/** Takes the monitors that are due. Each is put off for as long as its poll may last, so no two pollers run one. */
export function takeDuePolls(state: GoalState, machine = ""): Monitor[] {
  const { goal, now } = state;
  if (goal.shared?.remote === null) return [];
  const isDue = (monitor: Monitor): boolean =>
    (dueAt(goal, monitor) ?? Number.POSITIVE_INFINITY) <= now && !isOthersJob(monitor, machine, now);
  // A capability acts on what its monitors read, so they never run in an agent's environment.
  const isFit = (monitor: Monitor): boolean =>
    !monitor.watch || (state.caller.role === "owner" && takeCall(state, monitor));
  const due = state.rows("monitor", goal.liveMonitors).filter(isDue).filter(isFit);
  for (const monitor of due) {
    monitor.nextAt = now + monitor.timeoutMs + PATIENCE.backOffMs;
    if (goal.shared && monitor.watch?.call.via === "job") monitor.machine = machine;
  }
  return due;
}

/** The command gave no answer at all, as against the answer "not yet". */
function isBroken({ timedOut, exitCode }: Poll): boolean {
  return timedOut || exitCode === null || exitCode === 126 || exitCode === 127;
}

function fire(state: GoalState, monitor: Monitor): void {
  const what = monitor.until === "success" ? "succeeded" : "changed";
  const text = `${quoted(monitor.title)} ${what}.\n${monitor.last?.output ?? ""}`.trim();
  const todos = state.rows("todo", monitor.blocks);
  for (const todo of todos) todo.news = [...todo.news, text].slice(-NEWS_PER_TODO);
  if (todos.length === 0) state.note({ kind: "news", text, agent: null, turn: null });
  endMonitor(state, monitor, "fired");
}

function recordProbe(state: GoalState, probe: Monitor, poll: Poll): void {
  const { id, fault, liveTurns } = state.goal;
  const isOwn = fault?.kind === "probe";
  if (passed(poll)) {
    if (isOwn) clearFault(state);
    return;
  }
  // Another fault comes first, and a repair that is under way has not failed yet.
  if (fault && (!isOwn || liveTurns.length > 0)) return;
  const hint = `Work goes on once it succeeds. To change it: pawl goal edit ${id} --probe COMMAND (or --probe none)`;
  reportFault(state, {
    kind: "probe",
    message: `The probe ${quoted(probe.command)} fails.`,
    hint,
    output: poll.output,
  });
}

/** A poll that finds nothing new changes the monitor's own row and logs no event. Null is one that was cut short. */
export function recordPoll(state: GoalState, monitor: Monitor, poll: Poll | null): void {
  const { now } = state;
  const { until, everyMs, expiresAt, baseline } = monitor;
  if (monitor.status !== "watching") return;
  monitor.nextAt = now;
  if (!poll) return;

  const isError = until === "success" ? isBroken(poll) : !passed(poll);
  const output = clipBytes(poll.output, SIZE.monitorOutputBytes, "end");
  monitor.polls += 1;
  monitor.errors = isError ? monitor.errors + 1 : 0;
  monitor.last = { at: now, outcome: howItEnded(poll), output };
  if (until === "change" && !isBroken(poll)) monitor.baseline ??= passed(poll) ? poll.digest : FAILING;
  // A probe is not backed off, since all work waits for it.
  const backOff = until === "never" ? everyMs : Math.min(everyMs * 2 ** monitor.errors, PATIENCE.longestBackOffMs);
  monitor.nextAt = Math.min(now + Math.max(everyMs, backOff), expiresAt ?? Number.POSITIVE_INFINITY);

  if (until === "never") recordProbe(state, monitor, poll);
  else if (passed(poll) && (until === "success" || (baseline !== null && baseline !== poll.digest)))
    fire(state, monitor);
  else if ((isBroken(poll) || monitor.baseline !== FAILING) && monitor.errors >= PATIENCE.pollErrors) {
    raiseExpiryGate(state, monitor, `Its last ${monitor.errors} polls failed.`);
  } else if (expiresAt !== null && expiresAt <= now) {
    raiseExpiryGate(state, monitor, `It has waited for ${formatDuration(monitor.lifeMs ?? 0)}.`);
  }
}
