import type { RunResult } from "../../kernel/capability/job.ts";
import type { Reading } from "../../kernel/capability/outside.ts";
import { passed } from "../../kernel/evidence.ts";
import { clip, clipBytes, tidied } from "../../kernel/text.ts";
import { cellText } from "../../views/panels-text.ts";
import type { Ended } from "../capability.ts";
import { runOf } from "./evaluation.ts";
import { HYPOTHESIS_LENGTH, ideasIn, type Job, lineOf, type Task } from "./trial.ts";
import type { Work } from "./work.ts";

const [REASON_LENGTH, LOG_BYTES, MOST_SPOILED] = [500, 600, 3];

/** Takes in a turn. Of all that its agent said, only the hypothesis is kept. */
export function takeErrand(work: Work, { data: task, outcome }: Ended<Task>): void {
  const { lab } = work;
  lab.busy = null;
  const edits = outcome?.edits ?? null;
  const refusal = outcome?.accepted
    ? "It changes nothing."
    : clip(outcome?.reason || "Its todo was cancelled.", REASON_LENGTH);
  if (task.kind === "propose") {
    // A turn that went wrong has not tested the owner's hypothesis, which therefore gets one more.
    const isOwed = outcome?.accepted === false && ideasIn(work.trials).at(-1)?.hypothesis !== task.hypothesis;
    if (!isOwed) lab.queue = lab.queue.filter((words) => words !== task.hypothesis);
    const own: string = Object(outcome?.said).hypothesis || tidied(outcome?.summary, HYPOTHESIS_LENGTH);
    const trial = work.add({
      ...{ status: "waiting", parent: task.parent, turn: outcome?.turn ?? null, work: edits },
      ...{ hypothesis: task.hypothesis ?? own, by: task.hypothesis === null ? "agent" : "owner" },
    });
    if (!edits) work.end(trial, "refused", refusal);
    return;
  }
  const trial = work.find(task.trial);
  if (!trial) return;
  if (task.kind === "carry") {
    if (edits) trial.work = edits;
    else work.end(trial, "refused", refusal);
  } else if (outcome?.accepted) {
    for (const each of lineOf(work.trials, trial).slice(0, -1))
      Object.assign(each, { status: "promoted", reason: null });
    work.out.news.push(`${trial.name} is promoted to the goal's branch.`);
  } else if (trial.status === "replicated" && trial.isApproved) {
    // Asking again is what keeps a promotion that cannot land from being tried for ever.
    Object.assign(trial, { isApproved: false, reason: refusal });
    work.out.news.push(`${trial.name}: ${refusal}`);
  }
}

/** Takes in a job's runs. One that fails is held against the trial only if it is the trial's own. */
export function takeReading(work: Work, job: Job, reading: Reading, dataVersion: string | null): void {
  const { lab } = work;
  lab.busy = null;
  lab.spoiled = dataVersion === job.dataVersion ? 0 : lab.spoiled + 1;
  if (lab.spoiled >= MOST_SPOILED) lab.trouble = { reason: "The data keeps changing while it is in use.", log: "" };
  if (lab.spoiled > 0) return;

  const results = (reading.value ?? []) as RunResult[];
  for (const [i, { trial: id, seed }] of job.runs.entries()) {
    const [trial, result] = [work.find(id), results[i]];
    if (!trial || !result) {
      const log = clipBytes(reading.output, LOG_BYTES, "end");
      lab.trouble = { reason: "The evaluation was stopped, or could not be started.", log };
      return;
    }
    const run = runOf(lab.terms, seed, result);
    trial.runs.push(run);
    if (run.value !== null) {
      if (trial.status === "baseline" && seed === lab.terms.seed)
        work.out.news.push(`${trial.name}, the baseline, scores ${cellText(run.value)}.`);
      continue;
    }
    const [reason, log] = [run.failure ?? "", clipBytes(result.log || (result.output ?? ""), LOG_BYTES, "end")];
    run.log = log;
    if (trial.status === "measuring") work.end(trial, "failed", reason);
    else lab.trouble = { reason, log, isUnread: passed(result) };
    return;
  }
}
