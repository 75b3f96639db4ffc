import type { Errand } from "../kernel/capability/capability.ts";
import type { Contract } from "../kernel/contract.ts";
import { iso, isoOrNull } from "../kernel/duration.ts";
import { checksOf, type Todo, type TodoStatus } from "../kernel/todo.ts";

export interface TodoJson {
  id: string;
  goal: string;
  title: string;
  status: TodoStatus;
  /** Pawl saw its check pass. A todo that is done on someone's word is not verified. */
  verified: boolean;
  for: "agent" | "owner";
  /** Set when a capability proposed it, and judges what came of it. */
  errand: Errand["role"] | null;
  priority: number;
  check: string | null;
  paths: string[];
  after: string[];
  /** The part of `after` that is not done yet. */
  waits_on: string[];
  /** Open gates that hold it. */
  gates: string[];
  /** Live monitors that hold it. */
  monitors: string[];
  recurs: { cron: string; time_zone: string } | null;
  covers: string[];
  expected_output: string | null;
  attempts: number;
  retry_at: string | null;
  summary: string | null;
  last_failure: string | null;
  created_at: string;
  closed_at: string | null;
}

export function todoJson(todo: Todo, contract: Contract, now: number): TodoJson {
  return {
    id: todo.id,
    goal: todo.goalId,
    title: todo.title,
    status: todo.status,
    verified: todo.verified,
    for: todo.for,
    errand: todo.errand?.role ?? null,
    priority: todo.priority,
    check: checksOf(todo, contract).join(" && ") || null,
    paths: todo.paths,
    after: todo.after,
    waits_on: todo.waitsOn,
    gates: todo.gates,
    monitors: todo.monitors,
    recurs: todo.recurs && { cron: todo.recurs.cron, time_zone: todo.recurs.timeZone },
    covers: todo.covers,
    expected_output: todo.expectedOutput,
    attempts: todo.attempts,
    retry_at: isoOrNull(todo.restUntil > now ? todo.restUntil : null),
    summary: todo.summary,
    last_failure: todo.lastFailure?.reason ?? null,
    created_at: iso(todo.createdAt),
    closed_at: isoOrNull(todo.closedAt),
  };
}
