import { type Eligibility, shouldRun } from "./eligibility.ts";
import { isFinished } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import { gateInTheWay } from "./judge.ts";
import { PATIENCE } from "./limits.ts";
import { noTurnNow } from "./no-turn-now.ts";
import type { Turn } from "./turn.ts";

/** What ties a chat session of a host to a goal. A session without one is left alone. */
export interface Attachment {
  session: string;
  agent: string;
  goal: string;
  project: string;
  /** The last turn that a hook saw it claim. With none, the agent's latest is taken for it. */
  turn: string | null;
  /** `detached` outlasts the model's claims until the person speaks again, or a detach would not hold. */
  loop: "joined" | "out" | "detached";
  /** The host's id for the person's latest prompt. */
  prompt: string | null;
  stops: Stops;
}

/** Where the work stood at the last stop, and how many stops in a row have brought nothing, or no finished todo. */
interface Stops {
  mark: string;
  done: number;
  idle: number;
  unfinished: number;
  /** Why it was last let go, which is said once. */
  said: string | null;
}

export const NO_STOPS: Stops = { mark: "", done: 0, idle: 0, unfinished: 0, said: null };

export type Task = "finish" | "claim" | "plan";

/** Without a task, the session may stop. */
export interface StopVerdict extends Pick<Attachment, "loop" | "stops"> {
  task: Task | null;
  reason: string;
  todo: { id: string; title: string } | null;
}

type Claim = Omit<Attachment, "loop" | "stops">;

export function afterClaim(old: Attachment | undefined, claim: Claim, joins: boolean): Attachment {
  if (old?.loop === "detached" && old.prompt === claim.prompt) return { ...old, ...claim };
  const isStaying = old?.loop === "joined" && old.goal === claim.goal;
  return { ...claim, loop: isStaying || joins ? "joined" : "out", stops: isStaying ? old.stops : NO_STOPS };
}

function latestTurnOf(state: GoalState, { turn, agent }: Attachment): Turn | undefined {
  const id = turn ?? state.stored("latestTurn", agent)[0]?.id;
  return state.rows("turn", id === undefined ? [] : [id]).find(({ host }) => host === null);
}

export function liveTurnOf(state: GoalState, attachment: Attachment): Turn | undefined {
  const turn = latestTurnOf(state, attachment);
  return turn?.endedAt === null ? turn : undefined;
}

/** Only what the store has from this session is progress. Claiming again is none, nor is other agents' work. */
function countStop(state: GoalState, attachment: Attachment): Stops {
  const [turn, { stops }] = [latestTurnOf(state, attachment), attachment];
  const isDone = turn?.resultKind === "validated_completion";
  const mark = JSON.stringify([turn?.todo, turn?.summary, turn?.changed.length && turn.commit, isDone]);
  const { done } = state.tally().todos;
  const hasMoved = mark !== stops.mark;
  const unfinished = hasMoved && done > stops.done ? 0 : stops.unfinished + 1;
  return { mark, done, idle: hasMoved ? 0 : stops.idle + 1, unfinished, said: null };
}

/** `should-run` answers for a new turn. To the session that holds a lease, that lease is no reason to wait. */
function nextTask(state: GoalState, attachment: Attachment, allowed: Eligibility): Omit<StopVerdict, "loop" | "stops"> {
  const { reason, todo, route } = allowed;
  const turn = liveTurnOf(state, attachment);
  if (!turn || ["paused", "blocked_health"].includes(allowed.state)) {
    const isByHand = shouldRun(allowed) && route !== "repair_required";
    return { task: isByHand ? (route === "replan_required" ? "plan" : "claim") : null, reason, todo };
  }
  const held = gateInTheWay(state, turn) ?? noTurnNow(state, { agent: turn.agent });
  return { task: held ? null : "finish", reason: held?.reason ?? "", todo: { id: turn.todo ?? "", title: turn.title } };
}

/** Whether a session that joined the loop must go on. A gate or a limit lets it stop, and leaves it joined. */
export function judgeStop(state: GoalState, attachment: Attachment, allowed: Eligibility): StopVerdict {
  const next = nextTask(state, attachment, allowed);
  if (next.task === null) {
    const stops = { ...attachment.stops, said: next.reason };
    return { ...next, loop: isFinished(state.goal) ? "out" : "joined", stops };
  }
  const stops = countStop(state, attachment);
  const reason =
    stops.idle >= PATIENCE.idleStops
      ? `The session has stopped ${stops.idle} more times with no progress.`
      : stops.unfinished > PATIENCE.stopsPerTodo &&
        `The session has stopped ${stops.unfinished} times and finished no todo.`;
  return reason ? { ...next, task: null, reason, loop: "out", stops } : { ...next, loop: "joined", stops };
}
