import type { Kysely } from "kysely";

/**
 * Each row is its kernel value as JSON in `data`. The other columns are copies that exist to be indexed or summed,
 * and are written from the same value in the same statement.
 */
export interface Tables {
  pawl_migrations: { version: number; name: string };
  /** `root` is its name in every other table. `remote` is set once machines share it. */
  projects: { root: string; connected_at: number; last_note: number; remote?: string | null };
  goals: {
    id: string;
    project: string;
    status: string;
    lease_until: number | null;
    poll_at: number | null;
    last_event: number;
    done_at: number | null;
    created_at: number;
    data: string;
  };
  todos: {
    id: string;
    goal_id: string;
    seq: number;
    queue: string;
    priority: number;
    rest_until: number;
    closed_at: number | null;
    step: string | null;
    data: string;
  };
  waits: { waits_on: string; todo_id: string };
  gates: {
    id: string;
    goal_id: string;
    seq: number;
    status: string;
    cause: string;
    fingerprint: string;
    standing: string | null;
    stakes: string;
    /** The todos that it names. It only picks the gates whose held work is worth counting. */
    held: number;
    opened_at: number;
    snoozed_until: number;
    decided_at: number | null;
    data: string;
  };
  turns: { id: string; goal_id: string; seq: number; agent: string; todo_id: string | null; data: string };
  charges: {
    turn_id: string;
    goal_id: string;
    /** Null for a hand-driven turn. */
    host: string | null;
    at: number;
    slots: number;
    wasted_slots: number;
    input_tokens: number | null;
    output_tokens: number | null;
    cost_usd: number | null;
  };
  evidence: { id: string; goal_id: string; pass_key: string | null; data: string };
  approvals: { goal_id: string; purpose: string; digest: string };
  monitors: { id: string; goal_id: string; seq: number; data: string };
  drafts: { id: string; goal_id: string; seq: number; data: string };
  /** `goal_id` is empty for an entry that was made outside every goal. */
  entries: { id: string; goal_id: string; project: string; capability: string; at: number; data: string };
  counters: { name: string; last: number };
  shared: { name: string; data: string };
  /** A goal's news and corrections, in order. */
  notes: { goal_id: string; seq: number; kind: string; data: string };
  /** `seq` counts within the project. `used_at` is 0 until its first use. */
  kept_notes: { id: string; project: string; seq: number; used_at: number; data: string };
  note_terms: { shelf: string; term: string; seq: number };
  shelves: { id: string; notes: number };
  /** `revision` is set on the events that are about the contract. */
  events: { goal_id: string; seq: number; revision: number | null; data: string };
  channels: { id: string; data: string };
  /** `subject` is a gate's id or a finished goal's. `at` is 0 for a gate that a batch has only counted. */
  announced: { channel_id: string; subject: string; at: number };
  interruptions: { id: string; at: number; data: string };
  settings: { name: string; value: string };
  keyed_answers: { key: string; request: string; answer: string };
  workers: { id: string; seen_at: number; data: string };
  /** Marks of recent transactions on PostgreSQL, by which one whose connection was cut is known to have committed. */
  commits: { id: string; at: number };
}

export type Db = Kysely<Tables>;
