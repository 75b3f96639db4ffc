import type { Errand } from "./capability/capability.ts";
import { type Contract, checksAt } from "./contract.ts";
import type { Snapshot } from "./evidence.ts";
import type { HostResult } from "./host-report.ts";
import type { Approval } from "./protection/approval.ts";

export const TODO_STATUSES = ["open", "claimed", "blocked", "done", "cancelled"] as const;
export type TodoStatus = (typeof TODO_STATUSES)[number];

/** Edits that were not accepted. The next attempt starts from them. */
export interface KeptEdits {
  commit: string;
  /** The goal's head that they were made on. */
  base: string;
  /** Files that a merge left conflict markers in. */
  conflicts: string[];
  /** The claim that came with them, if its verification was cut short. The next turn judges it and starts no host. */
  unjudged?: HostResult;
}

export interface Baseline extends Snapshot {
  /** The root of the checkout that it is a snapshot of. */
  checkout: string;
}

/** When a todo comes back. */
export interface Recurrence {
  cron: string;
  timeZone: string;
}

export interface Todo {
  id: string;
  goalId: string;
  seq: number;
  title: string;
  /** The plan's step that it is. */
  step: string | null;
  /** Its step was put in other words while its turn ran, so that turn cannot finish it. */
  restated: boolean;
  expectedOutput: string | null;
  errand: Errand | null;
  for: "agent" | "owner";
  status: TodoStatus;
  priority: number;
  paths: string[];
  covers: string[];
  check: string | null;
  /** Its checks are the goal's, whatever those become. */
  carriesGoalChecks: boolean;
  /** Whether its own check failed on the goal's start. Null until tried. */
  redAtStart: boolean | null;
  /** Pawl saw its check pass. */
  verified: boolean;

  after: string[];
  /** The part of `after` that is not done yet. */
  waitsOn: string[];
  /** Open gates that hold it. */
  gates: string[];
  /** Decided gates whose answers reach its briefs. */
  answers: string[];
  /** Live monitors that hold it. */
  monitors: string[];
  /** What the monitors that held it saw, for its briefs. */
  news: string[];
  restUntil: number;
  /** Finishing it adds the next one, which rests until its time. */
  recurs: Recurrence | null;
  /** The base branch's commit that its work must merge. */
  merges: string | null;
  /** Why a plan turn must split it before more work is tried. */
  planDue: string | null;

  /** Its latest turn, which is the lease while it is claimed. */
  turn: string | null;
  attempts: number;
  /** Work turns since it was last planned. */
  turnsSincePlan: number;
  /** Failed attempts in a row. */
  failures: number;
  lastFailure: { reason: string; output: string } | null;
  /** The owner was asked once about a denied permission. */
  askedPermission: boolean;
  /** Attempts that were refused for what they did to protected files, since the owner was last asked. */
  refusedTestChanges: number;
  /** Changes to protected files that the owner accepted and that have not landed yet. */
  acceptedTestChanges: Approval[];

  /** The checkout at its first hand-driven claim. Claiming again does not move it. */
  baseline: Baseline | null;
  /** Each other checkout that it was claimed in, at its first claim there. */
  movedTo?: Baseline[];
  kept: KeptEdits | null;
  /** Trees that it has already been through; going back to one is no progress. */
  trees: string[];
  /** Some work for it was accepted, in its own turns or as the todos that it was split into. */
  hasWork: boolean;
  /** When work on it was last accepted or written back. */
  workedAt: number | null;
  /** Titles of the todos that its turns added, so that repeating one adds nothing. */
  proposed: string[];
  summary: string | null;
  handoff: string | null;
  createdAt: number;
  closedAt: number | null;
}

export const UNFINISHED_QUEUES = ["leased", "ready", "plan", "parked", "gated", "owner", "after", "watched"] as const;

/** What a todo waits for. The store indexes this, so finding the next todo never reads the others. */
export type Queue = (typeof UNFINISHED_QUEUES)[number] | "done" | "cancelled";

export function queueOf(todo: Todo): Queue {
  if (todo.status === "done" || todo.status === "cancelled") return todo.status;
  if (todo.status === "claimed") return "leased";
  if (todo.status === "blocked") return "parked";
  if (todo.gates.length > 0) return "gated";
  if (todo.waitsOn.length > 0) return "after";
  if (todo.monitors.length > 0) return "watched";
  if (todo.for === "owner") return "owner";
  return todo.planDue === null ? "ready" : "plan";
}

export const QUEUES_OF_STATUS: Record<TodoStatus, readonly Queue[]> = {
  open: ["ready", "plan", "gated", "owner", "after", "watched"],
  claimed: ["leased"],
  blocked: ["parked"],
  done: ["done"],
  cancelled: ["cancelled"],
};

export function isClosed(todo: Pick<Todo, "status">): boolean {
  return todo.status === "done" || todo.status === "cancelled";
}

export function byPriorityThenAge(a: Todo, b: Todo): number {
  return a.priority - b.priority || a.seq - b.seq;
}

export function checksOf(todo: Todo, contract: Contract): string[] {
  if (todo.carriesGoalChecks) return checksAt(contract, "turn");
  return todo.check === null ? [] : [todo.check];
}

/** Its next turn only verifies work that was paid for already. */
export function isOnlyToJudge(todo: Todo | null | undefined): boolean {
  return todo?.kept?.unjudged !== undefined && todo.planDue === null;
}

/** Every checkout that a todo was claimed in by hand, as it was at the first claim there. */
export function baselinesOf({ baseline, movedTo = [] }: Todo): Baseline[] {
  return baseline ? [baseline, ...movedTo] : [];
}

/** A checkout has two `names` once its project is shared. */
export function baselineIn(todo: Todo, names: readonly string[]): Baseline | undefined {
  return baselinesOf(todo).find(({ checkout }) => names.includes(checkout));
}
