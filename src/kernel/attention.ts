import { DAY } from "./duration.ts";
import { STAKES, type Stakes } from "./gate.ts";

export const BATCH_SIZE = 4;

export interface Waiting {
  stakes: Stakes;
  /** How many todos wait behind it. */
  held: number;
  openedAt: number;
  seq: number;
}

/** By stakes, then by the work held, then oldest first. Three days of waiting lift a gate one level. */
export function inOrderOfNeed<T extends Waiting>(gates: readonly T[], now: number): T[] {
  const level = (gate: T): number =>
    Math.min(STAKES.length - 1, STAKES.indexOf(gate.stakes) + (now - gate.openedAt >= 3 * DAY ? 1 : 0));
  return gates.toSorted((a, b) => level(b) - level(a) || b.held - a.held || a.openedAt - b.openedAt || a.seq - b.seq);
}
