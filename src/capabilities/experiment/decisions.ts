import { refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { PROMOTE } from "./cards.ts";
import { HYPOTHESIS_LENGTH, isLive, type LabView, type Trial, type Why } from "./trial.ts";
import { type LabProposals, Work } from "./work.ts";

function enqueue({ lab }: Work, words: string): void {
  lab.queue = [...new Set([...lab.queue, clip(words, HYPOTHESIS_LENGTH)])];
}

function hearPromotion(work: Work, trial: Trial, answer: string | null): void {
  if (trial.status !== "replicated" && trial.status !== "declined") {
    // The gain may have been approved and then carried to a new base.
    for (const later of work.trials.filter(({ fingerprint }) => fingerprint === trial.fingerprint))
      later.isApproved &&= later.status === "promoted";
    return;
  }
  const isDeclined = answer !== null && answer !== "promote";
  trial.words = isDeclined && answer !== "decline" ? clip(answer, HYPOTHESIS_LENGTH) : null;
  Object.assign(trial, { status: "replicated", reason: null, isApproved: answer === "promote" });
  if (isDeclined) work.end(trial, "declined", "The owner declined to promote it.");
  if (!trial.isApproved) work.out.dropped = [...(work.out.dropped ?? []), trial.id];
}

function hearCourse(work: Work, subject: string, answer: string | null): void {
  const { lab } = work;
  const [why, tried] = subject.split(":");
  const earlier = lab.decisions.find((decision) => decision.subject === subject);
  lab.decisions = lab.decisions.filter((decision) => decision !== earlier);
  lab.queue = lab.queue.filter((words) => words !== earlier?.answer);
  if (answer === null) return;
  lab.decisions.push({ subject, why: why as Why, tried: Number(tried), answer: clip(answer, HYPOTHESIS_LENGTH) });
  if (why !== "trouble") {
    if (answer !== "stop" && answer !== "continue") enqueue(work, answer);
    return;
  }
  Object.assign(lab, { trouble: null, spoiled: 0 });
  const isDropped = (trial: Trial): boolean =>
    answer === "stop" ? isLive(trial) : answer === "skip" && trial.status === "measuring";
  for (const trial of work.trials.filter(isDropped)) work.end(trial, "dropped", "The owner dropped it.");
}

/** An answer that is taken back opens its gate again. The next step withdraws that if it has lost its reason. */
export function hear(view: LabView): LabProposals {
  const work = new Work(view);
  const { lab, out } = work;
  for (const { subject, answer } of view.heard) {
    const trial = subject.startsWith(PROMOTE) ? work.find(subject.slice(PROMOTE.length)) : undefined;
    if (trial?.status === "promoted") {
      out.withdrawn.push(subject);
      out.news.push(`${trial.name} is on the goal's branch already, and stays there.`);
      continue;
    }
    if (trial) hearPromotion(work, trial, answer);
    else hearCourse(work, subject, answer);
    lab.asked = [...lab.asked.filter((other) => other !== subject), ...(answer === null ? [subject] : [])];
    if (answer === null) out.proof = false;
  }
  return work.proposals();
}

/** The owner's own hypothesis. It takes up an experiment that has ended. */
export function withHypothesis(view: LabView, words: string): LabProposals {
  const work = new Work(view);
  const { lab } = work;
  enqueue(work, words);
  if (lab.queue.length > SIZE.list)
    throw refusal("too_many_hypotheses", `${SIZE.list} hypotheses wait already.`, "Have them tried first: pawl run");
  lab.decisions = lab.decisions.filter(({ answer }) => answer !== "stop");
  return { ...work.proposals(), proof: false };
}
