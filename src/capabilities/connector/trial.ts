import type { Decimal } from "../../formats/metrics/series.ts";
import type { EffectResult } from "../../kernel/capability/outside.ts";
import type { OwnersCall } from "../calls/owners-call.ts";
import type { View } from "../capability.ts";
import type { Kill } from "./kill.ts";
import type { Money } from "./money.ts";

export const COMBINERS = ["last", "sum", "mean"] as const;

/** What the owner stated at the start. It never changes. */
export interface Terms {
  name: string;
  read: OwnersCall;
  everyMs: number;
  timeoutMs: number;
  write: { send: OwnersCall; readBack: OwnersCall } | null;
  metric: string;
  /** Is given each reply, and prints the value. */
  measure: { command: string } | null;
  combine: (typeof COMBINERS)[number] | null;
  decimal: Decimal | null;
  addsUp: boolean;
  target: number;
  minimizes: boolean;
  kills: Kill[];
  cap: Money;
  price: Money;
  writePrice: Money;
  costMetric: string | null;
  maxCalls: number;
  lifeMs: number;
}

/** A write that has not ended. */
export interface Write {
  subject: string;
  text: string;
  /** The agent that proposed it. Null is the owner. */
  by: string | null;
  /** The calls that are set aside for it. */
  calls: number;
  /** A digest of the `--key` that it came with. */
  key: string | null;
}

type ReadOutcome = "measured" | "measuring" | "no_value" | "away" | "refused" | "failed" | "stopped";

/** One line of the ledger: a read, which is one call, or a write with all of its calls. */
export interface Row {
  id: string;
  at: number;
  kind: "read" | "write";
  outcome: ReadOutcome | EffectResult["status"];
  calls: number;
  cost: Money;
  /** The service reported some of the cost. */
  isReported: boolean;
  /** The metric as it stood after this read. Null when it measured nothing. */
  value: number | null;
  /** What went wrong, or the start of a write's text. */
  note: string;
  /** The gate that approved a write, or would have. */
  gate: string | null;
}

export interface Stop {
  by: "target" | "kill" | "cap" | "calls" | "life" | "owner";
  reason: string;
  at: number;
}

/** A connector's data: its terms, and the totals of its ledger. */
export interface Trial {
  terms: Terms;
  startedAt: number;
  rows: number;
  calls: number;
  spent: Money;
  /** The most that the service has reported for one call of each kind. */
  dearest: Record<Row["kind"], Money>;
  value: number | null;
  /** How many reads gave a value. */
  measured: number;
  /** The best value, with the time and the count of measured reads at which it was first seen. */
  best: { value: number; at: number; measured: number } | null;
  /** The last reply that was an answer. */
  latest: { at: number; output: string } | null;
  /** The read that the measuring command is at work on. */
  measuring: Row | null;
  /** When the next read is due, and the earliest time that the service allows. */
  nextAt: number;
  notBefore: number;
  /** Reads in a row that got no answer, and answers in a row that held no value. */
  outages: number;
  blanks: number;
  /** Why it reads no more until the owner says so. */
  trouble: string | null;
  writes: Write[];
  proposed: number;
  stop: Stop | null;
  /** The owner has said to cancel its goal. */
  isTold: boolean;
}

export type TrialView = View<Trial, never, Row>;

/** The subjects of its monitors. */
export const [READ, MEASURE] = ["read", "measure"];

export function newTrial(terms: Terms, now: number): Trial {
  return {
    ...{ terms, startedAt: now, rows: 0, calls: 0, spent: 0, dearest: { read: 0, write: 0 } },
    ...{ value: null, measured: 0, best: null, latest: null, measuring: null },
    ...{ nextAt: now, notBefore: now, outages: 0, blanks: 0, trouble: null },
    ...{ writes: [], proposed: 0, stop: null, isTold: false },
  };
}

export function endOf({ startedAt, terms }: Trial): number {
  return startedAt + terms.lifeMs;
}

/** The last read is made as its life ends. */
export function nextReadAt(trial: Trial): number {
  return Math.max(trial.notBefore, Math.min(trial.nextAt, endOf(trial)));
}

export function isBetter({ minimizes }: Terms, value: number, than: number): boolean {
  return minimizes ? value < than : value > than;
}
