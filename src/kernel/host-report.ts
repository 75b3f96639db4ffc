import type { Question } from "./gate.ts";
import type { Usage } from "./turn.ts";

export const OUTCOMES = ["done", "progress", "ask", "wait", "replan", "repair"] as const;
export type Outcome = (typeof OUTCOMES)[number];

export interface ProposedTodo {
  title: string;
  paths: string[];
  /** Todo ids, or titles of todos earlier in the same result. */
  after: string[];
  covers: string[];
  check: string | null;
}

/** What an agent says of its turn. All of it is a proposal. */
export interface HostResult {
  outcome: Outcome;
  summary: string | null;
  handoff: string | null;
  todos: ProposedTodo[];
  questions: Question[];
  notes: string[];
  retryAt: number | null;
  /** Its other keys, which a capability may have asked for. */
  more?: Record<string, unknown>;
}

/** The claim of work that no agent gave an account of. */
export function silentlyDone(): HostResult {
  return { outcome: "done", summary: null, handoff: null, todos: [], questions: [], notes: [], retryAt: null };
}

export type HostEnd =
  | { kind: "result"; result: HostResult }
  /** The JSON that a draft or a verification gave, which has not been read yet. */
  | { kind: "answer"; value: unknown }
  | { kind: "malformed"; reason: string }
  /** The host left files that git cannot commit or check out. */
  | { kind: "unreadable"; reason: string }
  /** In an `outage` the model's service or the network is away, which no other todo would get past either. */
  | { kind: "failed"; reason: string; output: string; permanent: boolean; outage?: boolean }
  | { kind: "rate_limited"; retryAt: number | null }
  /** Stopped by Pawl or with it, through no fault of the agent's. It has a result if the host had already ended. */
  | { kind: "interrupted"; reason: string; result?: HostResult };

/** The agent never had its chance, so the turn uses up no attempt and no repair. */
export function isHostTrouble(end: HostEnd): boolean {
  if (end.kind === "failed") return end.permanent || end.outage === true;
  return end.kind === "interrupted" || end.kind === "rate_limited";
}

/** Something that the host was not allowed to do. */
export interface Denial {
  what: string;
  /** What the owner could add to the contract to allow it. */
  grant: string | null;
}

/** How a host's run ended, as the adapter read it from structured events. */
export interface HostReport {
  end: HostEnd;
  usage: Usage;
  denied: Denial[];
  /** What the model's service called its last response, where the host tells. */
  responseId?: string | null;
}
