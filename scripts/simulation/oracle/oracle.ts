import { messageOf } from "../../../src/kernel/errors.ts";
import { wayForward } from "./forward.ts";
import { noGateLost, onlyOwnerAnswers } from "./gates.ts";
import { noStarving, withinLimits } from "./limits.ts";
import { rowsMatchLog } from "./log.ts";
import { freshProof, ratchet } from "./proof.ts";
import type { Step } from "./step.ts";
import { onceOnly, oneLease } from "./turns.ts";

/** These take only types from `src/`, so no rule vouches for itself. */
const INVARIANTS = {
  "one lease": oneLease,
  "once only": onceOnly,
  "within limits": withinLimits,
  "no starving": noStarving,
  "fresh proof": freshProof,
  ratchet,
  "no gate lost": noGateLost,
  "only the owner answers": onlyOwnerAnswers,
  "a way forward": wayForward,
  "rows match the log": rowsMatchLog,
};
export type InvariantName = keyof typeof INVARIANTS;

export class Broken extends Error {
  readonly invariants: InvariantName[];

  constructor(goal: string, found: [InvariantName, string][]) {
    super(found.map(([name, why]) => `${name}, in ${goal}: ${why}`).join("\n"));
    this.invariants = found.map(([name]) => name);
  }
}

/** Holds each step of one life against every invariant. */
export function newOracle(): (step: Step) => void {
  const checks = Object.entries(INVARIANTS).map(([name, make]) => [name as InvariantName, make()] as const);
  return (step: Step): void => {
    const found: [InvariantName, string][] = [];
    for (const [name, check] of checks) {
      try {
        check(step);
      } catch (error) {
        found.push([name, messageOf(error)]);
      }
    }
    if (found.length > 0) throw new Broken(step.book.id, found);
  };
}
