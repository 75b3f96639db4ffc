import type { Money } from "./money.ts";
import { READ, type Trial, type TrialView, type Write } from "./trial.ts";

interface Room {
  calls: number;
  money: Money;
}

/** Looking beforehand, sending and reading back. */
export const LEAST_CALLS = 3;

/** With its back-off, a write that has this many outlasts an outage of some hours. */
const MOST_CALLS = 16;

/** What is set aside for one call. */
export function priceOf({ terms, dearest }: Trial): Money {
  return Math.max(terms.price, dearest.read);
}

/** What is set aside for a write, on top of its calls. */
function sendingPriceOf({ terms, dearest }: Trial): Money {
  return Math.max(terms.writePrice, dearest.write);
}

/** An owner who has it sent again gives it more calls than it began with. */
function callsHeld({ subject, calls }: Write, { effects }: TrialView): number {
  const live = effects.find((effect) => effect.subject === subject);
  return Math.max(calls, live ? live.calls + (live.stage === "approved" ? LEAST_CALLS : 0) : 0);
}

/** What is neither spent nor set aside. Nothing is proposed that this does not cover in full. */
export function roomOf(trial: Trial, view: TrialView): Room {
  const { terms, writes } = trial;
  const held = writes.reduce((sum, write) => sum + callsHeld(write, view), view.monitors.includes(READ) ? 1 : 0);
  return {
    calls: terms.maxCalls - trial.calls - held,
    money: terms.cap - trial.spent - held * priceOf(trial) - writes.length * sendingPriceOf(trial),
  };
}

/** How many calls fit. Less than none means that more is set aside than there is. */
export function callsIn({ calls, money }: Room, trial: Trial): number {
  const price = priceOf(trial);
  return Math.min(calls, price > 0 ? Math.floor(money / price) : money < 0 ? -1 : calls);
}

/** The calls that a new write may have, or none. Where it can, it leaves half to the reads that measure it. */
export function callsForWrite(trial: Trial, view: TrialView): number {
  const { calls, money } = roomOf(trial, view);
  const fit = callsIn({ calls, money: money - sendingPriceOf(trial) }, trial);
  return fit < LEAST_CALLS ? 0 : Math.max(LEAST_CALLS, Math.min(MOST_CALLS, Math.floor(fit / 2)));
}
