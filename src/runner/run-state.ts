import type { Turn } from "../kernel/turn.ts";
import type { Context } from "../operations/context.ts";
import type { ChosenHost } from "./choose-host.ts";

/** One call of `pawl run`. */
export interface Run {
  context: Context;
  turnTimeoutMs: number;
  /** How many more turns it may start. */
  turnsLeft: number;
  withUncommitted: boolean;
  /** Puts one of the first hour's offers to the owner. False when nobody is there to ask. */
  offer: (question: string) => Promise<boolean>;
  /** The turns that it has ended, in order. */
  turns: Turn[];
}

/** A goal that a run serves. */
export interface Served {
  id: string;
  host: ChosenHost;
  /** A fault is looked at again once in a run, and after a repair, but not before every turn. */
  hasProbed: boolean;
}
