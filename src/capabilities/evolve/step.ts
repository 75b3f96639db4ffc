import { count } from "../../kernel/text.ts";
import type { Providers } from "../capability.ts";
import { courseGate } from "./cards.ts";
import { type Finding, inOrder, isOpen, LIMITS } from "./finding.ts";
import { assignFixes, escalate, takeFix } from "./fixing.ts";
import { type LoopProposals, type LoopView, proposalsOf, roundOf, type Work, workOn } from "./loop.ts";
import { inherited, merge } from "./merge.ts";
import { partsOf } from "./parts.ts";
import type { Review } from "./read-answers.ts";
import { type EvolveStop, inTheWay, isQuiet, isSuccess, type Round, stopOf, waitsForOwner } from "./stop-rule.ts";
import { askVerifier, takeVerdict } from "./verifying.ts";

async function takeEnded(view: LoopView, work: Work, providers: Providers): Promise<void> {
  const { loop, findings } = work;
  const reviews: (Review & { reviewer: string })[] = [];
  for (const { todo, data: task, outcome } of view.ended) {
    if (task.role === "work") await takeFix(work, todo, task, outcome, providers);
    else if (task.role === "verify" && !findings.some(({ id, fix }) => id === task.finding && fix !== null)) continue;
    else if (!outcome?.accepted) {
      const who = task.role === "review" ? task.reviewer.name : task.reviewer;
      loop.failures.push(
        outcome
          ? `The reviewer ${who} failed. ${outcome.reason} Details: pawl turn show ${outcome.turn}`
          : `The todo of the reviewer ${who} was cancelled.`,
      );
    } else if (task.role === "review") {
      reviews.push({ ...(outcome.said as Review), reviewer: task.reviewer.name });
      loop.reviewed.push(task.key);
    } else {
      const finding = findings.find(({ id }) => id === task.finding);
      if (finding) takeVerdict(work, finding, task.reviewer, outcome.said as Parameters<typeof takeVerdict>[3]);
    }
  }
  if (reviews.length === 0) return;
  const round = roundOf(work);
  // Who was quicker must not decide whose words a finding keeps.
  const place = ({ reviewer }: { reviewer: string }): number => loop.panel.findIndex(({ name }) => name === reviewer);
  reviews.sort((a, b) => place(a) - place(b));
  const merging = { own: findings, others: view.others, round: loop.rounds.length, tree: round.commit, now: view.now };
  const merged = await merge(merging, reviews, providers);
  round.found.push(...merged.added.filter(isOpen).map(({ id }) => id));
  round.reopened.push(...merged.reopened.map(({ id }) => id));
  round.omitted += merged.omitted.count;
  round.hadNews ||= merged.omitted.serious || inTheWay("clean", findings).length > 0;
  const open = count(findings.filter(isOpen).length, "finding is", "findings are");
  work.news.push(
    `Round ${loop.rounds.length}: ${open} open, ${round.found.length} of them new and ${round.reopened.length} back.`,
  );
}

/** What an earlier review left open in these files is open here too, whether or not a reviewer says it again. */
function adopt(work: Work, others: readonly Finding[], files: ReadonlySet<string>): void {
  const isNew = ({ id }: Finding): boolean => !work.findings.some((own) => own.id === id);
  const left = others.filter((finding) => isOpen(finding) && isNew(finding) && files.has(finding.files[0] ?? ""));
  for (const finding of inOrder(left).slice(0, Math.max(0, LIMITS.perRound - work.findings.length))) {
    work.findings.push({ ...inherited(finding, 1), seen: 0 });
    roundOf(work).found.push(finding.id);
  }
}

/** Each reviewer gets each part, but for the reviews of this very commit that are in already. */
async function askReviewers({ others }: LoopView, work: Work, providers: Providers): Promise<void> {
  const { goal, loop, errands } = work;
  const round = roundOf(work);
  Object.assign(round, { commit: goal.head?.commit ?? round.commit, base: goal.baseTip });
  const target = {
    commit: round.commit,
    since: goal.leads ? loop.since : goal.origin,
    paths: loop.paths,
  };
  const all = await partsOf(target, providers);
  if (loop.rounds.length === 1 && goal.leads) adopt(work, others, new Set(all.flatMap(({ files }) => files)));
  const parts = all.length;
  for (let part = 0; part < parts; part++) {
    for (const { host, ...reviewer } of loop.panel) {
      const key = JSON.stringify([target, part, host, reviewer.angles]);
      const title = `Round ${loop.rounds.length}: review by ${reviewer.name}${parts > 1 ? `, part ${part + 1} of ${parts}` : ""}`;
      if (!loop.reviewed.includes(key))
        errands.push({
          subjects: [],
          role: "review",
          host,
          title,
          data: { role: "review", key, reviewer, target, part },
        });
    }
  }
}

/** The stop rule's answer, were the last round to end as `last`. */
function stopAfter({ goal, loop, findings }: Work, last = loop.rounds.at(-1)): EvolveStop | undefined {
  const rounds = [...loop.rounds.slice(0, -1), ...(last ? [last] : [])].slice(loop.quietFrom);
  const roundsLeft = loop.capFrom + loop.maxRounds - loop.rounds.length;
  const stop = stopOf({ until: loop.until, rounds, roundsLeft, findings, tree: goal.head?.tree ?? null });
  return stop ?? (loop.until === "ask" && loop.rounds.length > loop.allowedAfter ? "asked" : undefined);
}

function asEnded(work: Work): Round {
  const [{ goal, findings }, round] = [work, roundOf(work)];
  const isOwn = [round.commit, ...round.commits].includes(goal.head?.commit ?? "") && round.base === goal.baseTip;
  return {
    ...round,
    tree: (isOwn && goal.head?.tree) || null,
    open: findings.filter(isOpen).length,
    quiet: isQuiet(round, findings),
  };
}

function halt(work: Work, stop: EvolveStop): void {
  const { loop, findings } = work;
  const prove = (reason: string): unknown => Object.assign(work, { proof: { by: "review", reason } });
  loop.stop = stop;
  if (stop === "clean")
    prove(
      `Rounds ${loop.rounds.length - 1} and ${loop.rounds.length} were quiet: no high or medium finding was new or open.`,
    );
  else if (stop === "resolved") prove(`No finding is open after ${count(loop.rounds.length, "round")}.`);
  else if (stop === "stuck" || (stop === "asked" && waitsForOwner(loop.until, findings)))
    work.waits = "Every finding that is left waits for the owner.";
  else if (stop !== "accepted") work.gates.push(courseGate(work, stop));
}

function beginRound(work: Work): void {
  const { goal, loop } = work;
  const empty = { found: [], reopened: [], fixed: [], dismissed: [], omitted: 0, hadNews: false, commits: [] };
  if (goal.hasRedCheck)
    work.news.push("! A check fails already, so only fixes that make it pass can land. They share one turn.");
  loop.rounds.push({ commit: goal.head?.commit ?? "", tree: null, base: null, ...empty, open: 0, quiet: false });
  Object.assign(loop, { phase: "review", reviewed: [], stop: null });
}

/** Goes on until something must be waited for. A round is review, fix and verify, and then the stop rule. */
async function advance(view: LoopView, work: Work, providers: Providers): Promise<void> {
  const { loop, errands, findings } = work;
  if (loop.failures.length > 0) return halt(work, "review_failed");
  if (loop.phase === "between") {
    const hasMoved = isSuccess(loop.stop) && !isSuccess(stopAfter(work) ?? null);
    if (hasMoved) Object.assign(loop, { capFrom: loop.rounds.length, quietFrom: loop.rounds.length });
    const stop = stopAfter(work);
    if (stop) return halt(work, stop);
    beginRound(work);
  }
  if (loop.phase === "review") {
    await askReviewers(view, work, providers);
    if (errands.length > 0) return;
    loop.phase = "fix";
    escalate(work);
    // What the last review saw is what the owner gets, so no low finding is fixed after it.
    if (!isSuccess(stopAfter(work, asEnded(work)) ?? null)) assignFixes(work);
  }
  for (const finding of findings.filter(({ fix }) => fix !== null)) askVerifier(work, finding);
  if (errands.length > 0) return;
  escalate(work);
  Object.assign(roundOf(work), asEnded(work));
  loop.phase = "between";
  const stop = stopAfter(work);
  if (stop) halt(work, stop);
}

export async function step(view: LoopView, providers: Providers): Promise<LoopProposals> {
  const work = workOn(view);
  await takeEnded(view, work, providers);
  // The attention gate may take a default, which the stop rule must hear of first.
  const isWaiting = work.errands.length + work.gates.length + view.goal.todosLeft > 0;
  if (!isWaiting) await advance(view, work, providers);
  return proposalsOf(view, work);
}
