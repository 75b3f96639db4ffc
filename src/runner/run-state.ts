import type { Policy } from "../kernel/attention.ts";
import type { HostChoice } from "../kernel/goal.ts";
import { PATIENCE } from "../kernel/limits.ts";
import { addUsage, type Turn, type Usage } from "../kernel/turn.ts";
import type { ChosenHosts } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";

/** What a run has done so far. It stays small, however long the run. */
interface Ledger {
  /** How many more turns it may start. */
  turnsLeft: number;
  /** The latest turns that it has ended, in order. */
  turns: Turn[];
  total: number;
  usage: Usage;
  /** For each goal, the end of the line of turns that wait to be verified. */
  verifying: Map<string, Promise<unknown>>;
}

/** One call of `pawl run`. */
export interface Run {
  context: Context;
  turnTimeoutMs: number;
  /** Null when the owner named no number. */
  parallel: number | null;
  watch: boolean;
  policy: Policy;
  /** From the flags. */
  reviewer: HostChoice | null;
  withUncommitted: boolean;
  /** Puts one of the first hour's offers to the owner. False when nobody is there to ask. */
  offer: (question: string) => Promise<boolean>;
  ledger: Ledger;
}

/** A goal that a run serves. */
export interface Served {
  id: string;
  /** Null until the run has begun on it. */
  hosts: ChosenHosts | null;
  /** When a fault may next be looked at: once in a run and after a repair, but not before every turn. */
  recheckAt: number;
  /** The turns that this run has under way. */
  live: Set<string>;
}

const TURNS_KEPT = 1_000;

export function recordTurn({ ledger }: Run, turn: Turn): void {
  ledger.turns = [...ledger.turns.slice(1 - TURNS_KEPT), turn];
  ledger.total += 1;
  ledger.usage = addUsage(ledger.usage, turn.usage);
}

/** A run that watches looks at a fault again from time to time, since the world may have mended it. */
export function putOffRecheck({ watch }: Run, served: Served): void {
  served.recheckAt = watch ? Date.now() + PATIENCE.waitMs : Number.POSITIVE_INFINITY;
}
