import { DAY } from "./duration.ts";
import { type Goal, isFinished } from "./goal.ts";
import type { Turn } from "./turn.ts";

export const KEPT_FOR_MS = 7 * DAY;

export interface Sweep {
  now: number;
  olderThanMs: number;
}

export interface WorkplaceFacts {
  /** When it was last taken or released. */
  usedAt: number;
  /** A living process has it. */
  isHeld: boolean;
  /** The turn that is under way in it, or that a dead runner left. */
  pending: string | null;
  isBroken: boolean;
}

export interface JobsFacts {
  /** It has jobs, running or not. */
  hasRuns: boolean;
  isRunning: boolean;
  /** A living process prepares a job in it, or waits for its lone one. */
  isHeld: boolean;
  usedAt: number;
}

/** A ref or a scratch file. */
interface Leftover {
  at: number;
  isWriterAlive: boolean;
}

function isOld(at: number, { now, olderThanMs }: Sweep): boolean {
  return now - at >= olderThanMs;
}

/** Worktrees hold nothing of their own between turns. They stay only to spare the goal's next turn its setup. */
export function mayEmpty(goal: Pick<Goal, "status">, workplace: WorkplaceFacts, sweep: Sweep): boolean {
  if (workplace.isHeld || workplace.pending !== null) return false;
  return isFinished(goal) || workplace.isBroken || isOld(workplace.usedAt, sweep);
}

/** An unfinished goal's results wait in its job folder until a runner takes them, however long that is. */
export function mayClearJobs(goal: Pick<Goal, "status"> | null, jobs: JobsFacts, sweep: Sweep): boolean {
  if (jobs.isHeld) return false;
  if (goal && isFinished(goal)) return true;
  return !(goal ? jobs.hasRuns : jobs.isRunning) && isOld(jobs.usedAt, sweep);
}

/** A runner may live for weeks, but takes less than a day to be done with a file, or to name a commit in the store. */
export function mayRemove({ at, isWriterAlive }: Leftover, sweep: Sweep): boolean {
  return isOld(at, sweep) && (!isWriterAlive || sweep.now - at >= DAY);
}

/** A turn that is still open may yet name any commit that was kept since it began. */
export function mayDropRef(
  ref: Leftover & { commit: string },
  goal: { inUse: readonly string[]; openTurns: readonly Pick<Turn, "startedAt">[] },
  sweep: Sweep,
): boolean {
  const isClaimed = goal.inUse.includes(ref.commit) || goal.openTurns.some(({ startedAt }) => startedAt <= ref.at);
  return !isClaimed && mayRemove(ref, sweep);
}

/** A pending turn is finished from its files, however long ago its lease ran out. */
export function mayRemoveLog(turn: Pick<Turn, "id" | "endedAt">, pending: readonly string[], sweep: Sweep): boolean {
  return turn.endedAt !== null && !pending.includes(turn.id) && isOld(turn.endedAt, sweep);
}
