import { iso } from "../duration.ts";
import type { Eligibility } from "../eligibility.ts";
import type { GoalState } from "../goal-state.ts";
import { gateInTheWay, verdict } from "../judge.ts";
import { nextPlace } from "../order.ts";
import { liveTurns } from "../queues.ts";
import { isOnlyToJudge } from "../todo.ts";
import { NO_USAGE, type Role, type Turn } from "../turn.ts";
import { countAttempt, noteFailure } from "./attempts.ts";
import { endTurn } from "./turn-end.ts";

interface Lessee {
  /** A runner names its turn beforehand, so that no crash can leave a lease that it has no record of. */
  id?: string;
  agent: string;
  host: string | null;
  leaseMs: number;
  /** From the order of the goals that a runner serves. */
  place?: number;
}

/** Starts the turn that `eligibility` allowed. It costs one slot from this moment. */
export function startTurn(state: GoalState, allowed: Eligibility & { role: Role }, { place, ...lessee }: Lessee): Turn {
  const { goal, now } = state;
  const { todo, role } = allowed;
  const free = lessee.host !== null && isOnlyToJudge(todo);
  if (!free) goal.place = place ?? nextPlace(goal, 0);
  const turn = state.add("turn", {
    id: state.newId("turn"),
    goalId: goal.id,
    seq: ++goal.seq.turn,
    todo: todo?.id ?? null,
    title: todo?.title ?? allowed.criterion ?? allowed.reason,
    paths: todo?.paths ?? [],
    role,
    ...lessee,
    attempt: todo && role === "work" ? todo.attempts + Number(!free) : (todo ?? goal).failures + 1,
    startedAt: now,
    expiresAt: now + lessee.leaseMs,
    endedAt: null,
    resultKind: null,
    wroteBack: false,
    reason: null,
    summary: null,
    commit: null,
    changed: [],
    evidence: [],
    gates: [],
    excess: 0,
    free,
    slots: free ? 0 : 1,
    spent: false,
    usage: NO_USAGE,
  });
  goal.liveTurns.push(turn.id);
  if (todo) Object.assign(todo, { status: "claimed", turn: turn.id, restated: free && todo.restated });
  if (todo && role === "work") todo.attempts = turn.attempt;
  if (lessee.host !== null) goal.hasBranch = true;
  if (role === "repair") goal.repairUsed = true;
  state.emit("turn.started", { turn: turn.id, todo: turn.todo, role, agent: turn.agent, host: turn.host });
  return turn;
}

/** Keeps a live lease for at least `ms` more. False when the turn has ended. */
export function renew(state: GoalState, turn: Turn, ms: number): boolean {
  if (turn.endedAt === null) turn.expiresAt = Math.max(turn.expiresAt, state.now + ms);
  return turn.endedAt === null;
}

/** Ends the turns whose leases ran out, as of the moment that they did. */
export function endExpiredTurns(state: GoalState): void {
  const { leaseUntil } = state.goal;
  if (leaseUntil === null || leaseUntil > state.now) return;
  for (const turn of liveTurns(state).filter(({ expiresAt }) => expiresAt <= state.now)) {
    // An agent that works by hand can only wait at a gate, and the owner's delay is no failure of its own.
    const held = turn.host === null ? gateInTheWay(state, turn) : undefined;
    const lapse = held ?? verdict("host_failure", `The lease ran out at ${iso(turn.expiresAt)}.`);
    endTurn(state, turn, lapse.kind, lapse.reason, turn.expiresAt);
    if (turn.todo !== null && !held) noteFailure(state.todo(turn.todo), lapse);
    countAttempt(state, turn);
  }
}
