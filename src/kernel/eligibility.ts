import { hasTheFloor, isCapabilitysMove } from "./capability/capability.ts";
import { type Effect, isAtGate, outsideOf, waitsOutside } from "./capability/outside.ts";
import { contractErrors } from "./contract.ts";
import { iso } from "./duration.ts";
import { answer, command, forOwner, waitsUntil } from "./eligibility-answers.ts";
import { type Fault, isFinished, isOpenEnded, mayRepair, todosLeft } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import { SIZE } from "./limits.ts";
import type { Monitor } from "./monitor.ts";
import { hostsFor, noTurnNow } from "./no-turn-now.ts";
import { criteriaDue, isPreviewDue, reviewDue } from "./proof.ts";
import { firstOfQueue, firstToWake, leaseInTheWay, liveTurns, nextOfQueue } from "./queues.ts";
import { count, quoted, some } from "./text.ts";
import { isClosed, isOnlyToJudge, queueOf, type Todo } from "./todo.ts";
import { isUncalled, lackOf } from "./transitions/watches.ts";
import type { Role } from "./turn.ts";

export type State =
  "done" | "paused" | "blocked_health" | "operator_gate" | "waiting" | "focus_wait" | "throttled" | "eligible";

export type Route =
  | "wait"
  | "contract_error"
  | "blocked"
  | "repair_required"
  | "user_action_required"
  | "replan_required"
  | "ready_for_host";

export interface Eligibility {
  state: State;
  route: Route;
  reason: string;
  /** The command that moves the goal on. */
  next: string;
  /** The turn that may start. With `ready_for_host` and no role, only criteria wait to be verified. */
  role: Role | null;
  todo: Todo | null;
  /** The text of the criterion that a `verify` turn judges. */
  criterion?: string;
  /** When waiting alone will change the answer. */
  wakeAt: number | null;
}

export interface Circumstances {
  projectExists: boolean;
  agent: string | null;
  /** The hosts of the runner that asks. Without them, the goal's own count, unless an agent asks for itself. */
  hosts?: readonly string[];
  /** Judge this todo instead of the next one. */
  todo?: Todo;
}

export function shouldRun({ route }: Pick<Eligibility, "route">): boolean {
  return route === "ready_for_host" || route === "replan_required" || route === "repair_required";
}

/** May a turn run? The one answer for `should-run`, `claim` and the runner. The first row that matches wins. */
export function eligibility(state: GoalState, circumstances: Circumstances): Eligibility {
  const chosen = circumstances.todo;
  const stop = stoppedGoal(state, circumstances) ?? heldGoal(state, circumstances.agent);
  if (stop) return stop;
  if (!chosen && state.goal.capability && isCapabilitysMove(state.countedGoal(), state.now))
    return forCapability(state, circumstances);
  const todo = chosen ?? nextOfQueue(state, "plan") ?? nextOfQueue(state, "ready");
  const held = chosen ? heldTodo(state, chosen) : todo ? undefined : noWork(state);
  const own = todo?.errand?.host;
  const asker = own ? { ...circumstances, own: own.name } : circumstances;
  const isFree = isOnlyToJudge(todo) && hostsFor(state, asker).length > 0;
  return (
    held ??
    (todo?.errand ? heldErrand(state, circumstances) : undefined) ??
    (isFree ? undefined : noTurnNow(state, asker)) ??
    eligible(state, todo, circumstances)
  );
}

function isByHand({ agent, hosts }: Circumstances): boolean {
  return agent !== null && hosts === undefined;
}

function forCapability(state: GoalState, circumstances: Circumstances): Eligibility {
  const [reason, run] = [
    `The ${state.goal.capability?.name} capability goes on in the next run.`,
    command(state, "run"),
  ];
  return isByHand(circumstances) ? forOwner(reason, run) : answer("eligible", "ready_for_host", reason, run);
}

function heldErrand(state: GoalState, circumstances: Circumstances): Eligibility | undefined {
  if (isByHand(circumstances)) return forCapability(state, circumstances);
  const isFull = state.goal.liveTurns.length >= SIZE.liveErrands;
  return isFull ? busy("The work that is left is leased, or waits for leased work.") : undefined;
}

/** No waiting sets a credential, so a run stops and says which. */
function lacking(state: GoalState, reason: string): Eligibility {
  return answer("blocked_health", "blocked", reason, command(state, "run"));
}

function putOff(state: GoalState, { read, nextAt }: Effect): Eligibility {
  return read && isUncalled(read)
    ? lacking(state, read.output)
    : waitsUntil(state, nextAt, "A call to the outside waits");
}

/** The work waits for monitors, the first of which is due at `wakeAt`. */
function watched(state: GoalState, ids: readonly string[]): Eligibility | undefined {
  const isWaitedFor = ({ status, blocks, watch }: Monitor): boolean =>
    status === "watching" && (blocks.length > 0 || watch !== undefined);
  const [first] = state
    .rows("monitor", ids)
    .filter(isWaitedFor)
    .sort((a, b) => a.nextAt - b.nextAt);
  if (!first) return undefined;
  const lack = state.rows("monitor", ids).map(lackOf).find(Boolean);
  if (lack) return lacking(state, lack);
  const reason = `The work waits for the monitor ${quoted(first.title)}.`;
  return answer("waiting", "wait", reason, command(state, "run --watch"), { wakeAt: first.nextAt });
}

function stoppedGoal(state: GoalState, circumstances: Circumstances): Eligibility | undefined {
  const { goal } = state;
  if (isFinished(goal)) return answer("done", "wait", `The goal is ${goal.status}.`, `pawl goal show ${goal.id}`);
  if (goal.quota.compute === 0) return answer("paused", "wait", "The goal is paused.", `pawl goal resume ${goal.id}`);
  // A draft's faults are put to the owner as cards.
  const [error] = goal.status === "needs_clarification" ? [] : contractErrors(goal.contract);
  if (error) return answer("blocked_health", "contract_error", error.message, `pawl goal edit ${goal.id} --help`);
  if (goal.shared?.remote === null) {
    const reason = `This machine has no clone of the project, which is shared through ${goal.shared.url}.`;
    return answer("blocked_health", "blocked", reason, "pawl connect --help");
  }
  if (!circumstances.projectExists) {
    const reason = `The project's folder is missing: ${goal.project}. Put it back, or cancel the goal. If it is on another machine, run there: pawl connect --remote origin`;
    return answer("blocked_health", "blocked", reason, `pawl goal cancel ${goal.id}`);
  }
  return goal.fault ? unhealthy(state, goal.fault, circumstances) : undefined;
}

function unhealthy(state: GoalState, fault: Fault, circumstances: Circumstances): Eligibility {
  const { goal } = state;
  const isInCode = fault.kind !== "project" && fault.kind !== "branch";
  const isFree =
    goal.liveTurns.length === 0 && !(heldGoal(state, circumstances.agent) ?? noTurnNow(state, circumstances));
  const next = command(state, "run");
  return mayRepair(goal) && !goal.repairUsed && isInCode && isFree
    ? answer("blocked_health", "repair_required", fault.message, next, { role: "repair" })
    : answer("blocked_health", "blocked", fault.message, next);
}

function heldGoal(state: GoalState, agent: string | null): Eligibility | undefined {
  const { goal } = state;
  const [gate] = state.rows("gate", goal.heldBy.slice(0, 1));
  if (gate) return forOwner(`A gate holds the goal: ${gate.title}`);
  if (goal.status !== "active")
    return forOwner(
      "The contract awaits the owner.",
      `pawl goal ${goal.status === "ready" ? "confirm" : "clarify"} ${goal.id}`,
    );
  const { agents } = goal.contract;
  if (agent === null || agents.length === 0 || agents.includes(agent)) return undefined;
  return forOwner(
    `The goal is for ${some(agents)}, not ${quoted(agent)}.`,
    `pawl goal edit ${goal.id} --only-agent NAME`,
  );
}

function busy(reason: string): Eligibility {
  return answer("focus_wait", "wait", reason, "pawl status");
}

function forOwnerTodo(todo: Todo): Eligibility {
  return forOwner(`A todo waits for the owner: ${todo.title}`, `pawl todo complete ${todo.id}`);
}

function heldTodo(state: GoalState, todo: Todo): Eligibility | undefined {
  const queue = queueOf(todo);
  if (isClosed(todo)) return answer("done", "wait", `The todo is ${todo.status}.`, command(state, "todo list"));
  if (queue === "gated" || queue === "parked") return forOwner("A gate holds the todo.");
  if (todo.for === "owner") return forOwnerTodo(todo);
  if (queue === "leased") {
    const lease = state.turn(todo.turn ?? "");
    return busy(`The todo is leased to ${lease.agent} until ${iso(lease.expiresAt)}.`);
  }
  if (queue === "after") return busy(`The todo comes after ${some(todo.waitsOn)}.`);
  if (queue === "watched") return watched(state, todo.monitors);
  if (todo.restUntil > state.now) return waitsUntil(state, todo.restUntil, "The todo rests");
  const lease = leaseInTheWay(state, todo);
  return lease && busy(`The todo's paths overlap those leased to ${lease.agent}: ${some(lease.paths)}.`);
}

function awaitingOwner(state: GoalState): Eligibility | undefined {
  const tally = state.tally();
  const isLeaseHeld = liveTurns(state).some(({ todo }) => todo !== null && state.todo(todo).gates.length > 0);
  const isHeld = isLeaseHeld || tally.todos.gated + tally.todos.parked > 0;
  if (isHeld || (todosLeft(tally) === 0 && tally.blockingGates > 0)) {
    return forOwner(`No todo can go ahead; the inbox holds ${count(tally.blockingGates, "gate")}.`);
  }
  const [ownerTodo] = firstOfQueue(state, "owner", 1);
  return ownerTodo && forOwnerTodo(ownerTodo);
}

/** What it waits for may be a command, and then the inbox has nothing to show. */
function capabilityAwaitingOwner(state: GoalState): Eligibility | undefined {
  const waits = state.goal.capability?.waits;
  if (!waits) return undefined;
  return state.tally().openGates > 0
    ? forOwner(waits)
    : forOwner(waits, `pawl capability show --goal ${state.goal.id}`);
}

function outsideAwaitingOwner(state: GoalState): Eligibility | undefined {
  const { goal } = state;
  if (!waitsOutside(goal)) return undefined;
  const { monitors, effects } = outsideOf(goal);
  const expired = state
    .rows(
      "monitor",
      monitors.map(({ id }) => id),
    )
    .find(({ status }) => status === "asking");
  const title = (effects.find(isAtGate) ?? expired)?.title;
  if (title !== undefined) return forOwner(`A card waits for the owner: ${title}`);
  return capabilityAwaitingOwner(state);
}

function noWork(state: GoalState): Eligibility | undefined {
  const { goal } = state;
  const { monitors, effects } = outsideOf(goal);
  const left = todosLeft(state.tally());
  const sleeper = left > 0 ? firstToWake(state) : undefined;
  const [waiting] = [
    sleeper ? waitsUntil(state, sleeper.restUntil, `${quoted(sleeper.title)} rests`) : [],
    (state.tally().todos.watched + monitors.length > 0 && watched(state, goal.liveMonitors)) || [],
    effects.filter((effect) => !isAtGate(effect) && effect.nextAt > state.now).map((effect) => putOff(state, effect)),
  ]
    .flat()
    .sort((a, b) => (a.wakeAt ?? 0) - (b.wakeAt ?? 0));
  const awaiting = awaitingOwner(state) ?? outsideAwaitingOwner(state);
  // A todo that only waits goes on when it wakes, whether or not the owner has answered about another.
  if (awaiting) return { ...awaiting, wakeAt: waiting?.wakeAt ?? null };
  if (waiting) return waiting;
  if (left > 0 || goal.liveTurns.length > 0) return busy("The work that is left is leased, or waits for leased work.");
  if (goal.capability?.waits && hasTheFloor(state.countedGoal())) return capabilityAwaitingOwner(state);
  if (!isOpenEnded(goal)) return undefined;
  return answer("waiting", "wait", "The goal is open-ended and has no work.", command(state, "todo add TITLE"));
}

function eligible(state: GoalState, todo: Todo | undefined, circumstances: Circumstances): Eligibility {
  const run = command(state, "run");
  const plan = (reason: string): Eligibility =>
    answer("eligible", "replan_required", reason, run, { role: "plan", todo: todo ?? null });
  if (todo?.planDue) return plan(todo.planDue);
  const role = todo?.errand?.role ?? "work";
  if (todo) return answer("eligible", "ready_for_host", "A todo is ready.", run, { role, todo });
  if (state.goal.seq.todo === 0 && !state.goal.capability?.leads) return plan("The goal has no todo yet.");
  const criterion = reviewDue(state.goal)?.text;
  if (criterion !== undefined) {
    const reason = `No todo is left, and a reviewer has yet to judge ${quoted(criterion)}.`;
    // An agent that works by hand cannot be its own reviewer, nor start one.
    if (isByHand(circumstances)) return forOwner(reason, run);
    return answer("eligible", "ready_for_host", reason, run, { role: "verify", criterion });
  }
  if (criteriaDue(state.goal, true).length === 0 && !isPreviewDue(state.goal))
    return plan("No todo is left, and a criterion still fails.");
  const reason = "No todo is left, and criteria wait to be verified.";
  return answer("eligible", "ready_for_host", reason, command(state, "refresh-state"));
}
