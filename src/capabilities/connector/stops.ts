import { formatDuration } from "../../kernel/duration.ts";
import { quoted } from "../../kernel/text.ts";
import { priceOf } from "./budget.ts";
import { isMet } from "./kill.ts";
import { moneyText } from "./money.ts";
import { endOf, isBetter, type Stop, type Trial, type TrialView } from "./trial.ts";

export function byOwner(at: number): Stop {
  return { by: "owner", reason: "The owner stopped it.", at };
}

function atCap({ spent, terms }: Trial, at: number): Stop {
  const reason = `It has spent ${moneyText(spent)} of its cap of ${moneyText(terms.cap)}, which leaves no room for a call.`;
  return { by: "cap", reason, at };
}

/** What a value that has just been measured decides. A target that was bought with more than the cap is not reached. */
export function verdictOf(trial: Trial, value: number, at: number): Stop | null {
  const { terms, spent } = trial;
  const metric = quoted(terms.metric);
  if (spent > terms.cap) return atCap(trial, at);
  if (!isBetter(terms, terms.target, value)) {
    const reason = `The metric ${metric} is ${value}, which meets the target of ${terms.target}.`;
    return { by: "target", reason, at };
  }
  const kill = terms.kills.find((each) => isMet(each, trial, at));
  if (!kill) return null;
  return {
    by: "kill",
    reason: `The metric ${metric} is ${value}, which meets the kill condition ${quoted(kill.text)}.`,
    at,
  };
}

/** The limit that allows no further read. */
function limitOf(trial: Trial, at: number): Stop | null {
  const { terms, spent, calls, notBefore } = trial;
  if (spent + priceOf(trial) > terms.cap || (spent > 0 && spent >= terms.cap)) return atCap(trial, at);
  if (calls >= terms.maxCalls) return { by: "calls", reason: `It has used up its calls: ${terms.maxCalls}.`, at };
  if (at < endOf(trial) && notBefore <= endOf(trial)) return null;
  return { by: "life", reason: `Its life of ${formatDuration(terms.lifeMs)} leaves no time for another read.`, at };
}

/** Why it has stopped, or must. A limit waits for the last reply to be measured, which may yet meet the target. */
export function standingOf(trial: Trial, { goal, now }: TrialView): Stop | null {
  if (trial.stop) return trial.stop;
  if (goal.status === "cancelled") return byOwner(now);
  return trial.measuring ? null : limitOf(trial, now);
}
