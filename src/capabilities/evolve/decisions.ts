import { clip, count } from "../../kernel/text.ts";
import type { Heard } from "../capability.ts";
import { COURSES } from "./cards.ts";
import { type Dismissal, type Finding, type FindingStatus, isOpen, isWorkable, LIMITS } from "./finding.ts";
import { type LoopProposals, type LoopView, proposalsOf, type Settings, type Work, workOn } from "./loop.ts";
import { inTheWay, isSuccess } from "./stop-rule.ts";

interface Mark {
  status: FindingStatus;
  reason: string | null;
}

const OWNERS_ORDER = "Fix it.";

/** The owner's word on a finding ends whatever was under way for it. */
export function mark(finding: Finding, { status, reason }: Mark): Finding {
  const dismissal: Dismissal = {
    by: "owner",
    severity: finding.severity,
    class: null,
    reason: reason ?? "The owner dismissed it.",
  };
  return Object.assign(finding, {
    ...{ status, waits: false, fix: null, tries: 0 },
    proof: status === "fixed" ? { by: "owner", reason: reason ?? "The owner marked it as fixed.", commit: null } : null,
    dismissal: status === "wont_fix" ? dismissal : null,
    order: status === "open" ? clip(reason ?? finding.order ?? OWNERS_ORDER, LIMITS.prose) : null,
  });
}

function decide(work: Work, finding: Finding, decision: Mark): void {
  mark(finding, decision);
  work.withdrawn.push(finding.id);
}

function hearAbout(work: Work, finding: Finding, { answer, via }: Heard): void {
  if (finding.status === "fixed") work.withdrawn.push(finding.id);
  else if (answer === null)
    Object.assign(finding, { status: "open", dismissal: null, waits: true, order: null, mayRedesign: false });
  else if (answer !== "dismiss") {
    decide(work, finding, { status: "open", reason: answer === "fix" ? null : answer });
    // Words may as well forbid the change, so only the option allows it.
    finding.mayRedesign ||= answer === "fix" && finding.asked === "decision";
  } else {
    const { triage, severity } = finding;
    decide(work, finding, { status: "wont_fix", reason: null });
    if (triage && finding.asked === "declined")
      finding.dismissal = {
        by: via === "owner" ? "owner" : "fixer",
        severity,
        class: triage.class,
        reason: triage.reason,
      };
    work.loop.rounds.at(-1)?.dismissed.push(finding.id);
  }
}

function hearOfCourse(work: Work, { subject, answer }: Heard): void {
  const { loop, findings } = work;
  Object.assign(loop, { stop: null, failures: [] });
  if (subject !== "review_failed") loop.allowedAfter = loop.rounds.length;
  if (answer === "continue" && subject === "max_rounds") loop.capFrom = loop.rounds.length;
  if (answer !== "stop") return;
  loop.stop = "accepted";
  const reason = `The owner ended the review after ${count(loop.rounds.length, "round")}, with ${count(findings.filter(isOpen).length, "open finding")}.`;
  work.proof = { by: "owner", reason };
}

/** A finding that is open again takes the loop's success back, and so does one that the owner wants fixed. */
function concluded(view: LoopView, work: Work): LoopProposals {
  const proposals = proposalsOf(view, work);
  const isWanted = proposals.entries.some((finding) => isWorkable(finding) && finding.order !== null);
  const isBack = isWanted || inTheWay(work.loop.until, proposals.entries).length > 0;
  if (!isBack || !isSuccess(work.loop.stop) || work.proof) return proposals;
  const rounds = work.loop.rounds.length;
  Object.assign(work.loop, { stop: null, capFrom: rounds, quietFrom: rounds, allowedAfter: rounds });
  return { ...proposals, proof: false };
}

export function hear(view: LoopView): LoopProposals {
  const work = workOn(view);
  for (const gate of view.heard) {
    const finding = work.findings.find(({ id }) => id === gate.subject);
    if (finding) hearAbout(work, finding, gate);
    else hearOfCourse(work, gate);
  }
  return concluded(view, work);
}

export function marked(view: LoopView, id: string, decision: Mark): LoopProposals {
  const work = workOn(view);
  for (const finding of work.findings.filter((finding) => finding.id === id)) decide(work, finding, decision);
  return concluded(view, work);
}

/** Running the command again retries a failed review, and new settings may lift what had stopped the loop. */
export function resumed(view: LoopView, changes: Partial<Settings>): LoopProposals {
  const work = workOn(view);
  const { loop } = work;
  const isNew = (key: "until" | "maxRounds"): boolean => (changes[key] ?? loop[key]) !== loop[key];
  const isStricter = isNew("until") && isSuccess(loop.stop);
  work.withdrawn.push(...(isNew("until") || isNew("maxRounds") ? COURSES : ["review_failed"]));
  if (isStricter) work.proof = false;
  if (loop.stop === "review_failed") loop.stop = null;
  Object.assign(loop, changes, { failures: [] });
  return proposalsOf(view, work);
}

/** The goal has given up its commits. The round under way is dropped, and fixes that were only there are to be made again. */
export function restarted(view: LoopView, hadUnlandedWork: boolean): LoopProposals {
  const work = workOn(view);
  const rounds = work.loop.rounds.length;
  Object.assign(work.loop, { phase: "between", reviewed: [], stop: null, failures: [] });
  Object.assign(work.loop, { capFrom: rounds, quietFrom: rounds, allowedAfter: rounds });
  work.withdrawn.push(...COURSES);
  for (const finding of work.findings.filter(({ fix, proof }) => fix !== null || (hadUnlandedWork && proof?.commit)))
    Object.assign(finding, { status: "open", fix: null, proof: null, attempt: null, tries: 0 });
  return proposalsOf(view, work);
}
