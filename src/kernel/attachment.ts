import { type Eligibility, shouldRun } from "./eligibility.ts";
import { isFinished } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import { gateInTheWay } from "./judge.ts";
import { PATIENCE } from "./limits.ts";
import { noTurnNow } from "./no-turn-now.ts";
import { baselinesOf, isClosed, type Todo } from "./todo.ts";
import type { Turn } from "./turn.ts";

/** What ties a chat session of a host to a goal. A session without one is left alone. */
export interface Attachment {
  session: string;
  agent: string;
  goal: string;
  project: string;
  /** The last turns that a hook saw it claim, the latest last. */
  turns: string[];
  /**
   * `out` has its edits judged but may stop. The other two are left alone, and `barred` also outlasts the model's own
   * claims until the person has spoken again, or a detach would not hold.
   */
  loop: "joined" | "out" | "barred" | "detached";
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

type Task = "finish" | "claim" | "plan";

/** Without a task, the session may stop. */
export interface Next {
  task: Task | null;
  reason: string;
  todo: { id: string; title: string } | null;
}

type StopVerdict = Next & Pick<Attachment, "loop" | "stops">;

const TURNS_KEPT = 8;

export function isAttached(attachment: Attachment | undefined): attachment is Attachment {
  return attachment?.loop === "joined" || attachment?.loop === "out";
}

/** Every event says which prompt the session is at. After a stop or a new one, the person has had their say. */
export function afterEvent(attachment: Attachment, prompt: string | null, hasStopped: boolean): Attachment {
  const isLifted = attachment.loop === "barred" && (hasStopped || prompt !== attachment.prompt);
  if (!isLifted && prompt === attachment.prompt) return attachment;
  return { ...attachment, prompt, loop: isLifted ? "detached" : attachment.loop };
}

export function afterClaim(
  old: Attachment | undefined,
  claim: Omit<Attachment, "loop" | "stops">,
  joins: boolean,
): Attachment {
  const same = old?.goal === claim.goal && old.agent === claim.agent ? old : undefined;
  const turns = [...new Set([...(same?.turns ?? []), ...claim.turns])].slice(-TURNS_KEPT);
  if (old?.loop === "barred") return { ...old, ...claim, turns };
  if (same?.loop === "joined") return { ...same, ...claim, turns };
  return { ...claim, turns, loop: joins ? "joined" : "out", stops: NO_STOPS };
}

/** Its live turn, or else its last. Where no hook has seen a claim, the agent's latest is its own unless it is `taken`. */
export function turnOf(state: GoalState, { turns, agent }: Attachment, taken: readonly string[]): Turn | undefined {
  const ids = turns.length > 0 ? turns : state.stored("latestTurn", agent).map(({ id }) => id);
  const own = state.rows("turn", ids).filter(({ id, host }) => host === null && !taken.includes(id));
  return own.findLast(({ endedAt }) => endedAt === null) ?? own.at(-1);
}

/** Only what the store has from this session is progress. Claiming again is none, nor is other agents' work. */
function countStop(state: GoalState, turn: Turn | undefined, stops: Stops): Stops {
  const isDone = turn?.resultKind === "validated_completion";
  const mark = JSON.stringify([turn?.todo, turn?.summary, turn?.changed.length && turn.commit, isDone]);
  const { done } = state.tally().todos;
  const hasMoved = mark !== stops.mark;
  const unfinished = hasMoved && done > stops.done ? 0 : stops.unfinished + 1;
  return { mark, done, idle: hasMoved ? 0 : stops.idle + 1, unfinished, said: null };
}

/** The turn's todo, if it waits for the owner. Its lease may have ended. */
export function gatedTodo(state: GoalState, turn: Turn | undefined): Todo | undefined {
  return state.rows("todo", turn?.todo ? [turn.todo] : []).find((todo) => !isClosed(todo) && todo.gates.length > 0);
}

/**
 * `should-run` answers for a new turn. A lease of one's own is work to finish, unless a gate, a limit or a pause holds it.
 * `tree` is the checkout's, where a todo is gated: the next todo there would have to answer for that one's edits.
 */
export function nextTask(state: GoalState, turn: Turn | undefined, allowed: Eligibility, tree?: string): Next {
  const { reason, todo, route } = allowed;
  const isByHand = shouldRun(allowed) && route !== "repair_required";
  const fresh: Next = { task: isByHand ? (route === "replan_required" ? "plan" : "claim") : null, reason, todo };
  if (!turn || ["paused", "blocked_health"].includes(allowed.state)) return fresh;
  const gated = gatedTodo(state, turn);
  const hasEdits = tree !== undefined && gated?.baseline && baselinesOf(gated).every((then) => then.tree !== tree);
  if (turn.endedAt !== null && !hasEdits) return fresh;
  const gate = gateInTheWay(state, turn);
  if (gate) return isByHand && !hasEdits ? fresh : { task: null, reason: gate.reason, todo: null };
  const limit = noTurnNow(state, { agent: turn.agent });
  return {
    task: limit ? null : "finish",
    reason: limit?.reason ?? "",
    todo: { id: turn.todo ?? "", title: turn.title },
  };
}

/** Whether a session that joined the loop must go on. A gate or a limit lets it stop, and leaves it joined. */
export function judgeStop(state: GoalState, attachment: Attachment, turn: Turn | undefined, next: Next): StopVerdict {
  if (next.task === null) {
    const stops = { ...attachment.stops, said: next.reason };
    return { ...next, loop: isFinished(state.goal) ? "out" : "joined", stops };
  }
  const stops = countStop(state, turn, attachment.stops);
  const reason =
    stops.idle >= PATIENCE.idleStops
      ? `The session has stopped ${stops.idle} more times with no progress.`
      : stops.unfinished > PATIENCE.stopsPerTodo &&
        `The session has stopped ${stops.unfinished} times and finished no todo.`;
  return reason ? { ...next, task: null, reason, loop: "out", stops } : { ...next, loop: "joined", stops };
}
