import type { ProposedErrand, ProposedGate } from "../../kernel/capability/capability.ts";
import type { Snapshot } from "../../kernel/evidence.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { clip, some } from "../../kernel/text.ts";
import { cellText } from "../../views/panels-text.ts";
import type { Providers } from "../capability.ts";
import { courseGate, promotionGate } from "./cards.ts";
import { fingerprintOf, paramsAt, paramsFault } from "./change.ts";
import { isStopped, limitOf, offeredOf } from "./course.ts";
import { jobRunOf } from "./evaluation.ts";
import { type Pair, ruleOn } from "./replication.ts";
import { takeErrand, takeReading } from "./results.ts";
import {
  commitOf,
  editsOf,
  HYPOTHESIS_LENGTH,
  isFailedIdea,
  isGround,
  isLive,
  type LabView,
  lineOf,
  parentOf,
  type Task,
  type Trial,
  valueOn,
} from "./trial.ts";
import { type LabProposals, Work } from "./work.ts";

/** The goal as it is now. `ground` is the trial that has its very files and data, if one has. */
interface Present {
  head: Snapshot;
  dataVersion: string | null;
  ground: Trial | undefined;
  providers: Providers;
}

function send({ lab, out }: Work, errand: Omit<ProposedErrand<Task>, "role">): void {
  lab.busy = "errand";
  out.errands = [{ role: "work", ...errand }];
}

function evaluate({ lab, out }: Work, title: string, runs: [trial: Trial, seed: number][], now: Present): void {
  const { terms } = lab;
  const subject = `evaluation:${++lab.jobs}`;
  lab.busy = { subject, runs: runs.map(([{ id }, seed]) => ({ trial: id, seed })), dataVersion: now.dataVersion };
  const call = { via: "job", timeoutMs: terms.timeoutMs, runs: runs.map((run) => jobRunOf(terms, ...run)) };
  const expiresMs = Math.min(PATIENCE.monitorMs + runs.length * terms.timeoutMs, PATIENCE.longestWaitMs);
  out.monitors = [{ subject, title, call, expiresMs }];
}

function pairsOf(parent: Trial, trial: Trial): Pair[] {
  return trial.runs.flatMap(({ seed, value }) => {
    const other = valueOn(parent, seed);
    return value === null || other === null ? [] : { seed, parent: other, trial: value };
  });
}

/** Runs what a trial still needs, or else rules on it. */
function measure(work: Work, trial: Trial, parent: Trial, now: Present): void {
  const { lab } = work;
  const [first, ...fresh] = pairsOf(parent, trial);
  if (!first) {
    evaluate(work, `Score ${trial.name}`, [[trial, lab.terms.seed]], now);
    return;
  }
  const ruling = ruleOn(first, fresh, lab.terms);
  trial.gain = ruling.gain;
  if ("more" in ruling) {
    const seeds = Array.from({ length: ruling.more }, () => ++lab.lastSeed);
    // Each goes first in turn, so that a machine which warms up favours neither.
    const runs = seeds.flatMap((seed) =>
      (seed % 2 ? [parent, trial] : [trial, parent]).map((each): [Trial, number] => [each, seed]),
    );
    evaluate(work, `Replicate ${trial.name} against ${parent.name}`, runs, now);
  } else if (ruling.status === "no_gain")
    work.end(
      trial,
      "no_gain",
      `It scores ${cellText(first.trial)}, and ${parent.name} scores ${cellText(first.parent)}. That is no gain.`,
    );
  else if (ruling.status === "not_replicated")
    work.end(trial, "not_replicated", `Its gain did not hold on ${fresh.length} fresh seeds.`);
  else
    work.end(
      trial,
      "replicated",
      `It beats ${parent.name} by ${cellText(ruling.gain.amount)} on ${fresh.length} fresh seeds.`,
    );
}

/** What was measured on another base or other data says nothing of these, so the same change starts over. */
function retest(work: Work, trial: Trial): void {
  const { id, by, turn, fingerprint, isApproved, status } = trial;
  const line = lineOf(work.trials, trial);
  const moved = status === "replicated" ? line.slice(0, -1).reverse() : [trial];
  const hypothesis = clip(moved.map((each) => each.hypothesis).join("; "), HYPOTHESIS_LENGTH);
  const edits = status === "waiting" ? trial.work : editsOf(trial, commitOf(line.at(-1)));
  const again = work.add({
    status: "waiting",
    retests: id,
    hypothesis,
    by,
    turn,
    fingerprint,
    isApproved,
    work: edits,
  });
  for (const each of moved)
    work.end(each, "outdated", `The base or the data has moved, so it is measured again as ${again.name}.`);
}

/** Gives a trial the parent that it is measured against, unless it has been tried before. */
async function admit(work: Work, trial: Trial, parent: Trial, { dataVersion, providers }: Present): Promise<void> {
  const { terms } = work.lab;
  const isNewIdea = trial.by === "agent" && trial.fingerprint === null;
  const params = (await paramsAt(terms, commitOf(trial), providers)) ?? {};
  Object.assign(trial, { parent: parent.id, params, dataVersion, status: "measuring" });
  trial.hypothesis ||= clip(some(await providers.changed(commitOf(parent), commitOf(trial))), HYPOTHESIS_LENGTH);
  const fingerprint = await fingerprintOf(terms, parent, trial, providers);
  // An approval is for one change, and does not pass to what a merge has made of it.
  Object.assign(trial, { fingerprint, isApproved: trial.isApproved && trial.fingerprint === fingerprint });
  const isSame = (other: Trial): boolean =>
    isFailedIdea(other) && other.fingerprint === fingerprint && other.dataVersion === dataVersion;
  const earlier = isNewIdea && [...work.trials, ...work.view.others].find(isSame);
  if (fingerprint === null) work.end(trial, "refused", "It changes nothing.");
  else if (earlier)
    work.end(trial, "repeat", `It repeats ${earlier.name} of ${earlier.goal}, so it was not evaluated.`);
}

/** The goal's own files with their score, or nothing while that is being found. */
async function scoredGround(work: Work, now: Present): Promise<Trial | undefined> {
  const { lab, trials } = work;
  const { head, dataVersion } = now;
  if (!now.ground) {
    const params = await paramsAt(lab.terms, head.tree, now.providers);
    if (!params) {
      lab.trouble = { reason: paramsFault(lab.terms.paramsFile), log: "" };
      return undefined;
    }
    const [parent, files] = [
      trials.findLast(isGround)?.id ?? null,
      { commit: head.commit, tree: head.tree, base: head.commit },
    ];
    now.ground = work.add({ status: "baseline", parent, work: files, params, dataVersion });
  }
  if (valueOn(now.ground, lab.terms.seed) !== null) return now.ground;
  evaluate(work, `Score ${now.ground.name}`, [[now.ground, lab.terms.seed]], now);
  return undefined;
}

/** Does the one thing that is next. False when that is the owner's. */
async function advance(work: Work, now: Present): Promise<boolean> {
  const { lab, trials } = work;
  const isCurrent = (trial: Trial): boolean => lineOf(trials, trial).at(-1) === now.ground;
  const measuring = trials.find(({ status }) => status === "measuring");
  const against = measuring && parentOf(trials, measuring);
  // Its runs are of fixed commits, so they still match when the base has moved.
  if (measuring && against && measuring.dataVersion === now.dataVersion) {
    measure(work, measuring, against, now);
    return true;
  }
  const gains = trials.filter(({ status }) => status === "replicated");
  const stale = gains.findLast((gain) => !isCurrent(gain)) ?? measuring;
  const isGivenUp = lab.decisions.some(({ why, answer }) => why === "trouble" && answer === "stop");
  if (stale) {
    if (isGivenUp) work.end(stale, "dropped", "The owner dropped it.");
    else retest(work, stale);
    return true;
  }

  const waiting = trials.find((trial) => isLive(trial) && trial.retests) ?? trials.find(isLive);
  const approved = gains.findLast(({ isApproved }) => isApproved);
  if (!waiting && !approved && (isStopped(lab) || limitOf(lab, trials))) return false;
  const ground = await scoredGround(work, now);
  if (!ground) return true;
  const best = gains.at(-1) ?? ground;
  const about = ({ id, name, hypothesis }: Trial): Omit<Task & { kind: "carry" }, "kind"> => ({
    trial: id,
    name,
    hypothesis,
  });

  const base = waiting?.work?.base ?? commitOf(ground);
  if (waiting && (await now.providers.changed(base, now.head.commit)).length > 0) {
    const [title, from] = [`Carry ${waiting.name} to the new base`, editsOf(waiting, base)];
    send(work, { title, data: { kind: "carry", ...about(waiting) }, lands: false, from, asIs: true });
  } else if (waiting) {
    const parent = [ground, ...gains].find(({ id }) => id === waiting.parent) ?? best;
    // A parent comes before its children, so that the latest gain is the best.
    if (parent.id > waiting.id) retest(work, waiting);
    else await admit(work, waiting, parent, now);
  } else if (approved) {
    const data = { kind: "promote", ...about(approved) } as const;
    send(work, {
      title: `Promote ${approved.name}`,
      data,
      from: editsOf(approved, base),
      asIs: true,
      subjects: [approved.id],
    });
  } else {
    const data = { kind: "propose", parent: best.id, hypothesis: lab.queue[0] ?? null } as const;
    send(work, {
      title: `Improve on ${best.name}`,
      data,
      lands: false,
      ...(best !== ground && { from: editsOf(best, base) }),
    });
  }
  return true;
}

/** A trial holds its parent's change too, so it goes when the owner declines that. */
function dropOrphans(work: Work): void {
  const { lab, trials, out } = work;
  for (const trial of trials.filter((each) => isLive(each) || each.status === "replicated")) {
    if (!lineOf(trials, trial).some(({ status }) => status === "declined")) continue;
    work.end(trial, "dropped", "It builds on a gain that the owner declined.");
    if (typeof lab.busy !== "object" || !lab.busy?.runs.some((run) => run.trial === trial.id)) continue;
    out.withdrawn.push(lab.busy.subject);
    lab.busy = null;
  }
}

/** Keeps open the gates that have a reason, and no others. The search goes on while a promotion waits. */
function ask(work: Work): void {
  const { lab, trials, out } = work;
  const offered = offeredOf(trials);
  const why = lab.trouble ? "trouble" : lab.busy || isStopped(lab) ? undefined : limitOf(lab, trials);
  const gates: ProposedGate[] = [offered ? promotionGate(work, offered) : [], why ? courseGate(work, why) : []].flat();
  const subjects = gates.map(({ subject }) => subject);
  out.gates = gates.filter(({ subject }) => !lab.asked.includes(subject));
  out.withdrawn.push(...lab.asked.filter((subject) => !subjects.includes(subject)));
  lab.asked = subjects;
  if (lab.busy) return;
  const promoted = trials.filter(({ status }) => status === "promoted").length;
  if (gates.length > 0) out.waits = "The experiment waits for the owner's answer.";
  else out.proof = { by: "owner", reason: `The owner ended it. Gains that were replicated and promoted: ${promoted}.` };
}

export async function step(view: LabView, providers: Providers): Promise<LabProposals> {
  const work = new Work(view);
  const { lab, trials } = work;
  const { head } = view.goal;
  if (!head) return {};
  const { dataPaths, dataLabel } = lab.terms;
  const files = dataPaths.length > 0 ? (await providers.version(head.commit, dataPaths)).slice(0, 12) : null;
  const dataVersion = [dataLabel, files].filter(Boolean).join("@") || null;

  for (const ended of view.ended) takeErrand(work, ended);
  dropOrphans(work);
  const job = lab.busy === "errand" ? null : lab.busy;
  const reading = view.readings.find(({ subject }) => subject === job?.subject);
  if (job && reading) takeReading(work, job, reading, dataVersion);

  const last = trials.findLast(isGround);
  const isSame =
    last?.dataVersion === dataVersion && (await providers.changed(commitOf(last), head.commit)).length === 0;
  const now: Present = { head, dataVersion, providers, ground: isSame ? last : undefined };
  while (!lab.busy && !lab.trouble && (await advance(work, now)));
  ask(work);
  return work.proposals();
}
