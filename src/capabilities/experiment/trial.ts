import type { Decimal } from "../../formats/metrics/series.ts";
import type { Edits, Entry } from "../../kernel/capability/capability.ts";
import type { Better } from "../benchmark/compare.ts";
import type { View } from "../capability.ts";

/** What the owner fixed at the start. */
export interface Terms {
  command: string;
  /** Null when the evaluation prints only one. */
  metric: string | null;
  better: Better;
  decimal?: Decimal | undefined;
  /** The JSON file that holds the parameters, so that they are committed, promoted and landed with the code. */
  paramsFile: string | null;
  dataPaths: string[];
  dataLabel: string | null;
  /** Every trial is first scored on this one. Those after it are for replication. */
  seed: number;
  maxSeeds: number;
  minGain: number;
  maxTrials: number;
  plateau: number;
  timeoutMs: number;
}

export type Params = Record<string, unknown>;

/** One evaluation of a trial's commit. A failed one has no value. */
export interface Run {
  seed: number;
  value: number | null;
  metrics: Record<string, number>;
  failure: string | null;
  /** The end of what a failed one printed. */
  log?: string;
  durationMs: number;
}

/**
 * A `refused` or `repeat` one was never evaluated. One that is `outdated` is measured again as a new trial, since its
 * base or data has moved.
 */
export type Status =
  | "baseline"
  | "waiting"
  | "measuring"
  | "refused"
  | "repeat"
  | "failed"
  | "no_gain"
  | "not_replicated"
  | "replicated"
  | "declined"
  | "promoted"
  | "outdated"
  | "dropped";

/** How far a trial is ahead of its parent, over the seeds that both have. More is better, whichever way the metric goes. */
export interface Gain {
  amount: number;
  interval: [number, number] | null;
  seeds: number[];
}

/** A hypothesis and its runs. All its runs share a commit, parameters and a data version. */
export interface Trial extends Entry {
  name: string;
  goal: string;
  parent: string | null;
  /** The outdated trial that it measures again. */
  retests: string | null;
  status: Status;
  hypothesis: string;
  /** Null for a baseline. */
  by: "agent" | "owner" | null;
  /** Pawl's words for why it ended as it did, and the owner's. */
  reason: string | null;
  words: string | null;
  turn: string | null;
  /** Its files, and the goal's files that they were made on. */
  work: Edits | null;
  params: Params;
  dataVersion: string | null;
  /** The same for the same change and parameters, under the same evaluation. */
  fingerprint: string | null;
  runs: Run[];
  gain: Gain | null;
  /** The owner has agreed to promote it. */
  isApproved: boolean;
  at: number;
}

export type Why = "plateau" | "budget" | "trouble";

/** The owner's answer about going on. `tried` is the count of trials at that time. */
interface Decision {
  subject: string;
  why: Why;
  tried: number;
  answer: string;
}

export interface Job {
  subject: string;
  runs: { trial: string; seed: number }[];
  dataVersion: string | null;
}

export interface Lab {
  terms: Terms;
  /** The owner's hypotheses that wait for a turn. */
  queue: string[];
  /** One thing is under way at a time, so that no evaluation is disturbed by another. */
  busy: Job | "errand" | null;
  jobs: number;
  lastSeed: number;
  /** Jobs in a row whose data changed while they ran. */
  spoiled: number;
  /** `isUnread` when the evaluation passed, and its output could not be read. */
  trouble: { reason: string; log: string; isUnread?: boolean } | null;
  decisions: Decision[];
  /** The subjects of its open gates. */
  asked: string[];
}

export type Task =
  | { kind: "propose"; parent: string; hypothesis: string | null }
  | { kind: "carry" | "promote"; trial: string; name: string; hypothesis: string };

export type LabView = View<Lab, Task, Trial>;

export const HYPOTHESIS_LENGTH = 500;

export function newLab(terms: Terms, queue: string[]): Lab {
  const idle = { busy: null, jobs: 0, spoiled: 0, trouble: null, decisions: [], asked: [] };
  return { terms, queue: [...new Set(queue)], lastSeed: terms.seed, ...idle };
}

export function isLive({ status }: Trial): boolean {
  return status === "waiting" || status === "measuring";
}

/** Its files are, or were, the goal's own. */
export function isGround({ status }: Trial): boolean {
  return status === "baseline" || status === "promoted";
}

export function isGain({ status }: Trial): boolean {
  return status === "replicated" || status === "promoted";
}

/** An idea that had its chance. */
export function isFailedIdea({ status }: Trial): boolean {
  return ["failed", "no_gain", "not_replicated", "declined"].includes(status);
}

/** The trials that an agent's turn went into, which the budget counts. */
export function ideasIn(trials: readonly Trial[]): Trial[] {
  return trials.filter(({ by, retests }) => by !== null && retests === null);
}

export function parentOf(trials: readonly Trial[], { parent }: Trial): Trial | undefined {
  return trials.find(({ id }) => id === parent);
}

/** A trial and those that it builds on, down to the one that the goal's branch had. */
export function lineOf(trials: readonly Trial[], trial: Trial): Trial[] {
  const parent = isGround(trial) ? undefined : parentOf(trials, trial);
  return [trial, ...(parent ? lineOf(trials, parent) : [])];
}

export function commitOf(trial: Trial | undefined): string {
  return trial?.work?.commit ?? "";
}

/** A trial's files, as a change to `base`. */
export function editsOf(trial: Trial, base: string): Edits {
  return { commit: commitOf(trial), tree: trial.work?.tree ?? "", base };
}

export function valueOn({ runs }: Trial, seed: number): number | null {
  return runs.findLast((run) => run.seed === seed && run.value !== null)?.value ?? null;
}

/** What the next idea has to beat. */
export function bestOf(trials: readonly Trial[]): Trial | undefined {
  return trials.findLast(({ status }) => status === "replicated") ?? trials.findLast(isGround);
}
