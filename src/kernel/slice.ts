import type { Entry } from "./capability/capability.ts";
import type { Evidence } from "./evidence.ts";
import type { Gate, GateCause } from "./gate.ts";
import type { Goal } from "./goal.ts";
import type { Monitor } from "./monitor.ts";
import type { Charge, Spending } from "./quota.ts";
import type { Shared } from "./shared.ts";
import type { Draft } from "./spec/draft.ts";
import type { Queue, Todo } from "./todo.ts";
import type { Turn } from "./turn.ts";

export interface Rows {
  todo: Todo;
  gate: Gate;
  turn: Turn;
  monitor: Monitor;
  draft: Draft;
}
export type RowKind = keyof Rows;

/** The owner approves a command for one purpose in one goal. */
export interface ApprovedCommand {
  purpose: "check" | "monitor";
  command: string;
}

/** Every way in which a transition may look into its goal's rows. Each is one indexed query. */
export interface Lookups {
  /** The first of a queue by priority and age, leaving out those that rest. */
  queue: { ask: { queue: Queue; limit: number }; answer: Todo[] };
  /** The unheld todo whose rest ends first. */
  resting: { ask: null; answer: Todo[] };
  unfinished: { ask: null; answer: Todo[] };
  /** The todos that are steps of the plan, finished or not. */
  planned: { ask: null; answer: Todo[] };
  dependents: { ask: string; answer: Todo[] };
  /** Those `among` these that are the todo, or wait for it through any number of others. */
  behind: { ask: { todo: string; among: string[] }; answer: string[] };
  /** The gates with this fingerprint that bear on asking it again. */
  asked: { ask: string; answer: Gate[] };
  /** Of these causes, or of any. */
  openGates: { ask: readonly GateCause[] | null; answer: Gate[] };
  /** The gates, in any goal of the project, whose answers stand for this fingerprint. */
  standing: { ask: { project: string; fingerprint: string }; answer: Gate[] };
  latestTurn: { ask: string; answer: Turn[] };
  isApproved: { ask: ApprovedCommand; answer: boolean };
  shared: { ask: null; answer: Shared };
  spendingSince: { ask: number; answer: Spending };
  chargesSince: { ask: number; answer: Charge[] };
}
export type Lookup = keyof Lookups;

export type Need = { rows: RowKind; ids: string[] } | { lookup: Lookup; ask: Lookups[Lookup]["ask"] };

/** The part of a goal that has been read so far. A row that is known not to exist is null. */
export interface Slice {
  goal: Goal;
  rows: { [Kind in RowKind]: Map<string, Rows[Kind] | null> };
  found: Map<string, unknown>;
}

export function sliceOf(goal: Goal): Slice {
  return {
    goal,
    rows: { todo: new Map(), gate: new Map(), turn: new Map(), monitor: new Map(), draft: new Map() },
    found: new Map(),
  };
}

export function lookupKey(lookup: Lookup, ask: unknown): string {
  return `${lookup} ${JSON.stringify(ask)}`;
}

export interface Caller {
  role: "owner" | "agent";
  /** An agent that descends from the runner may have no name. */
  agent: string | null;
  /** `dialog` is a host's own question dialog, whose answer no model has touched. */
  surface: "cli" | "library" | "mcp" | "hook" | "dialog" | "dashboard";
}

export interface GoalEvent {
  seq: number;
  at: number;
  type: string;
  by: Caller;
  data: Record<string, unknown>;
}

/** News is a monitor's, a correction is the owner's, and a dismissal says why a finding is not to be fixed. */
export type NoteKind = "lesson" | "news" | "correction" | "dismissal";

/** Memory that reaches later turns, as a transition says it. */
export interface Note {
  seq: number;
  kind: NoteKind;
  text: string;
  /** Null when it is not an agent's. */
  agent: string | null;
  turn: string | null;
  /** The files that it is about. By default, those of its turn. */
  paths?: readonly string[];
  /** The finding that it came from. */
  source?: string;
  /** It takes back the same words, which no longer hold. */
  isRetraction?: boolean;
  at: number;
}

/** All that one transition changed. It is stored whole or not at all. */
export interface Changes {
  goal: Goal;
  todos: { todo: Todo; before: Todo | null }[];
  gates: Gate[];
  turns: Turn[];
  monitors: Monitor[];
  drafts: Draft[];
  evidence: Evidence[];
  entries: Entry[];
  notes: Note[];
  approvedCommands: ApprovedCommand[];
  shared: Shared;
  events: GoalEvent[];
}
