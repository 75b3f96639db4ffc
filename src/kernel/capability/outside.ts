import { type Goal, todosLeft } from "../goal.ts";
import { PATIENCE } from "../limits.ts";
import type { Call, ReadBack, Reply } from "./call.ts";

/** What a capability waits for. The call is made until it gives an answer, and then the monitor ends. */
export interface ProposedMonitor {
  /** Its name within the goal. Proposing one that is live changes nothing. */
  subject: string;
  title: string;
  call: Call;
  /** The time between calls that find nothing new. A minute by default. */
  everyMs?: number;
  /** The time before the first call. None by default. */
  afterMs?: number;
  /** How long one call may take. 30 seconds by default. */
  timeoutMs?: number;
  /** How long it waits before the owner is asked whether to go on. A week by default. */
  expiresMs?: number;
  /** It ends after this many calls, whatever the last one gave. */
  mostCalls?: number;
}

/** How a monitor ended. `stopped` is the owner's doing, and `withdrawn` the capability's own. */
export interface Reading extends Omit<Reply, "status"> {
  subject: string;
  status: Reply["status"] | "stopped" | "withdrawn";
  /** Each call is counted before it is made, so a crash never hides one. */
  calls: number;
  /** When it ended. */
  at?: number;
}

/** A change to the outside. It waits for the owner's approval of this very content, is sent once, and is read back. */
export interface ProposedEffect {
  /** Its name within the goal. Other content under the same name voids an approval. */
  subject: string;
  /** The question on its card. The card shows both calls in full. */
  title: string;
  detail?: string;
  call: Call;
  readBack: ReadBack;
  /** The outside itself refuses a second copy, so one that cannot be found may be sent again unasked. */
  repeatable?: boolean;
  /** How long one call may take. Two minutes by default. */
  timeoutMs?: number;
  /** The most calls that sending and reading back may take without the owner's word. */
  mostCalls?: number;
}

export interface EffectResult {
  subject: string;
  /** Only `done` has happened for sure. An `abandoned` one may have. */
  status: "done" | "rejected" | "failed" | "abandoned" | "void";
  /** It is done on the owner's word, and was not read back. */
  byOwner: boolean;
  /** What the owner said in place of approving. */
  words: string | null;
  /** What sending gave, and the last reading back. */
  sent: Reply | null;
  read: Reply | null;
  /** The gate that approved it, or would have. */
  gate: string;
  calls: number;
}

/**
 * `sending` is stored before the call and `sent` after it, so an effect that is found `sending` is `unsure`.
 * While it is `asking` or `doubted`, a gate is open about it.
 */
export type EffectStage = "asking" | "approved" | "sending" | "sent" | "unsure" | "doubted";

/** A process, on one machine. */
export interface Holder {
  machine: string;
  pid: number;
  started: string;
}

export interface Effect extends ProposedEffect, Pick<EffectResult, "sent" | "read" | "gate" | "calls"> {
  /** Its calls in words, as the owner is shown them. */
  shown: string;
  stage: EffectStage;
  /** Whether reading back found it before it was sent. If so, finding it again shows nothing. */
  wasThere: boolean | null;
  /** Who is making a call for it. They have until `nextAt`. */
  holder: Holder | null;
  nextAt: number;
  /** Calls in a row that settled nothing. */
  tries: number;
}

/** All that a capability has going on outside its goal. */
export interface Outside {
  monitors: { subject: string; id: string }[];
  effects: Effect[];
  /** What it has yet to be shown. */
  readings: Reading[];
  results: EffectResult[];
  /** The goal as of its last step, from `markOf`. Null when it must step before anything is sent. */
  stepped: string | null;
}

export function outsideOf({ capability }: Goal): Outside {
  return capability?.outside ?? { monitors: [], effects: [], readings: [], results: [], stepped: null };
}

/** The same, to be changed. */
export function ownOutside(goal: Goal): Outside {
  const outside = outsideOf(goal);
  if (goal.capability) goal.capability.outside = outside;
  return outside;
}

/** What could make a capability change its mind while it waits. */
export function markOf(goal: Goal): string {
  return `${goal.head?.commit} ${todosLeft(goal.tally)}`;
}

export function hasArrivals(goal: Goal): boolean {
  const { readings, results } = outsideOf(goal);
  return readings.length + results.length > 0;
}

export function waitsOutside(goal: Goal): boolean {
  const { monitors, effects } = outsideOf(goal);
  return monitors.length + effects.length > 0;
}

export function isAtGate({ stage }: Effect): boolean {
  return stage === "asking" || stage === "doubted";
}

/** Nothing of it can have reached the outside. */
export function isUnsent({ stage }: Pick<Effect, "stage">): boolean {
  return stage === "asking" || stage === "approved";
}

export function dueEffect(goal: Goal, now: number): Effect | undefined {
  return outsideOf(goal).effects.find((effect) => !isAtGate(effect) && effect.nextAt <= now);
}

/** A service's own word on when to come back counts if it is later. */
export function backedOff(now: number, tries: number, { retryAt = 0 }: Pick<Reply, "retryAt">): number {
  const wait = Math.min(PATIENCE.backOffMs * 2 ** (tries - 1), PATIENCE.longestBackOffMs);
  return Math.max(now + wait, Math.min(retryAt, now + PATIENCE.monitorMs));
}
