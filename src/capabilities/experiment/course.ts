import { bestOf, ideasIn, isGain, isGround, type Lab, type Trial, type Why } from "./trial.ts";

/** Each answer of `continue` at the budget allows as many trials again. */
export function budgetOf({ terms, decisions }: Lab): number {
  return terms.maxTrials * (1 + decisions.filter(({ why, answer }) => why === "budget" && answer !== "stop").length);
}

export function isStopped({ decisions }: Lab): boolean {
  return decisions.some(({ answer }) => answer === "stop");
}

/** Ideas since the last that was replicated, or since the owner last said to go on. */
export function sinceGain(lab: Lab, trials: readonly Trial[]): number {
  const ideaOf = (trial: Trial): Trial => {
    const earlier = trials.find(({ id }) => id === trial.retests);
    return earlier ? ideaOf(earlier) : trial;
  };
  const ideas = ideasIn(trials);
  const gains = trials.filter(isGain).map((trial) => ideas.indexOf(ideaOf(trial)) + 1);
  const answers = lab.decisions.flatMap(({ why, tried }) => (why === "trouble" ? [] : tried));
  return ideas.length - Math.max(0, ...gains, ...answers);
}

/** Why no new idea may be tried without the owner. Their own hypotheses go ahead on a plateau. */
export function limitOf(lab: Lab, trials: readonly Trial[]): Why | undefined {
  if (ideasIn(trials).length >= budgetOf(lab)) return "budget";
  return lab.queue.length === 0 && sinceGain(lab, trials) >= lab.terms.plateau ? "plateau" : undefined;
}

/** The gain that the owner is to decide on. It holds all that it builds on, so there is only ever one. */
export function offeredOf(trials: readonly Trial[]): Trial | undefined {
  const best = bestOf(trials);
  return best && !isGround(best) && !best.isApproved ? best : undefined;
}
