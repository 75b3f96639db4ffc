import type { Entry } from "../../kernel/capability/capability.ts";
import type { View } from "../capability.ts";
import type { Comparison } from "./compare.ts";
import type { Failed, Measured, Method, Sides } from "./measuring.ts";
import type { Requirement } from "./requirement.ts";

export const ATTEMPTS = 3;

/** What the owner asked for. */
export interface Settings {
  requirement: Requirement;
  method: Method;
  /** How many turns it may spend on a miss before it asks. */
  attempts: number;
}

/** One job: the goal's origin against its head. */
export interface Plan extends Entry, Sides<string> {
  tree: string;
  runs: number;
  warmup: number;
  /** A `trial` only shows that the command works. A `repeat` measures the same pair again. */
  purpose: "trial" | "first" | "repeat";
}

export type Compared = Measured & { comparison: Comparison; isMet: boolean };
export type Measurement = Plan & Pick<Method, "metric"> & { at: number } & (Compared | Failed);

export interface Data extends Settings {
  attemptsLeft: number;
  /** How many jobs it has begun. */
  begun: number;
  pending: Plan | null;
  /** Measurements up to this id were made under other settings. */
  since: string;
  /** The owner asked for the same pair to be measured again. */
  isRepeatDue: boolean;
  /** Its own goal's objective has yet to be made a todo. */
  isObjectiveDue: boolean;
  /** The commit that has the benchmark's files as the owner allowed them. */
  allowed: string | null;
  /** The commit at which the owner asked for those files to be put back. */
  restoring: string | null;
  /** The tree that the owner took without proof. */
  accepted: string | null;
}

/** What one turn is told. */
export interface Task {
  measurement: string | null;
  /** The benchmark's files, which are to be put back. */
  files: string[];
  /** Why the turn before was not accepted, where its edits were thrown away. */
  refusal: string | null;
}

export type BenchmarkView = View<Data, Task, Measurement>;

export function startOf(settings: Settings, isObjectiveDue: boolean): Data {
  return {
    ...{ ...settings, attemptsLeft: settings.attempts, begun: 0, pending: null, since: "" },
    ...{ isRepeatDue: false, isObjectiveDue, allowed: null, restoring: null, accepted: null },
  };
}

export function criterionFor({ kind }: Requirement): string {
  return kind === "faster" ? "The benchmark is faster than the base" : "The benchmark is no slower than the base";
}
