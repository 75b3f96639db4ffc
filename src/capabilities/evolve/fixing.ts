import { STAKES } from "../../kernel/attention.ts";
import type { Outcome } from "../../kernel/capability.ts";
import { some } from "../../kernel/text.ts";
import type { Files, Offer, Providers } from "../capability.ts";
import { askAbout } from "./cards.ts";
import { type Finding, isOpen, LIMITS } from "./finding.ts";
import { groupsOf, isOutOfReach } from "./groups.ts";
import type { Assigned, Work } from "./loop.ts";
import { removedNames } from "./public-names.ts";
import { readTriage } from "./read-answers.ts";
import { inTheWay } from "./stop-rule.ts";
import { verifyFixes } from "./verifying.ts";

const CHANGES_INTERFACE = "A change of a public interface is the owner's decision.";

/** Hands the owner what no fixer should be given. A low finding costs attention only where it asks for a decision. */
export function escalate(work: Work): void {
  const matters = inTheWay(work.loop.until, work.findings);
  for (const finding of work.findings.filter((finding) => isOpen(finding) && !finding.waits)) {
    const isUnreachable = finding.order === null && isOutOfReach(finding, work.goal.contract.scope);
    const why = finding.tries >= LIMITS.tries ? "stuck" : isUnreachable ? "out_of_reach" : undefined;
    if (why && matters.includes(finding)) askAbout(work, finding, why);
    else if (!why && finding.needsOwner && !finding.mayRedesign) askAbout(work, finding, "decision");
  }
}

/** One turn for each group of the findings that are still worth one. */
export function assignFixes(work: Work): void {
  const { scope } = work.goal.contract;
  const round = work.loop.rounds.length;
  const isDue = (finding: Finding): boolean =>
    isOpen(finding) &&
    !finding.waits &&
    finding.tries < LIMITS.tries &&
    (finding.order !== null || !isOutOfReach(finding, scope));
  for (const { findings, paths } of groupsOf(work.findings.filter(isDue), scope)) {
    const ids = findings.map(({ id }) => id);
    // Edits that were made for a finding which has since left the group must not land with it.
    const earlier = findings.find(({ attempt }) => attempt?.group.every((id) => ids.includes(id)))?.attempt;
    const assigned = findings.map(({ id, summary, mayRedesign, seen }) => ({
      id,
      summary,
      mayRedesign,
      mayBeGone: seen < round,
    }));
    work.errands.push({
      ...{ role: "work", host: null, data: { role: "work", findings: assigned }, follows: earlier?.todo ?? null },
      title: `Fix ${some(ids, 3)}${findings.length === 1 ? `: ${findings[0]?.summary}` : ` in ${some(paths, 2) || "no known file"}`}`,
      // What could be anywhere runs beside nothing else.
      paths: paths.length > 0 ? paths : scope.length > 0 ? scope : ["."],
      priority: STAKES.length - STAKES.indexOf(findings[0]?.severity ?? "low"),
    });
  }
}

export function undeclined(assigned: readonly Assigned[], said: unknown): Assigned[] {
  const declined = readTriage(
    said,
    assigned.map(({ id }) => id),
  );
  return assigned.filter(({ id }) => !declined.some(({ finding }) => finding === id));
}

export async function objectToFix(
  assigned: readonly Assigned[],
  { said, from, to }: Offer,
  project: Files,
): Promise<string | undefined> {
  const left = undeclined(assigned, said);
  if (from === to) {
    const ignored = left.filter(({ mayBeGone }) => !mayBeGone).map(({ id }) => id);
    return ignored.length > 0
      ? `It changes nothing, and does not decline ${some(ignored)} with a class and a reason.`
      : undefined;
  }
  if (left.length === 0) return "It declines every finding, and yet changes files.";
  const names = left.some(({ mayRedesign }) => mayRedesign) ? [] : removedNames(await project.patches(from, to));
  return names.length > 0
    ? `It takes away or renames what is exported: ${some(names)}. ${CHANGES_INTERFACE}`
    : undefined;
}

/** What a fixer declined goes to the gate, and what it changed is verified. */
export async function takeFix(
  work: Work,
  todo: string,
  assigned: readonly Assigned[],
  outcome: Outcome | null,
  providers: Providers,
): Promise<void> {
  const group = assigned.map(({ id }) => id);
  const declined = readTriage(outcome?.said, group);
  const failure = outcome?.accepted ? null : (outcome?.reason ?? "Its todo was cancelled.");
  const fixed: Finding[] = [];
  for (const finding of work.findings.filter(
    (finding) => isOpen(finding) && !finding.waits && group.includes(finding.id),
  )) {
    const triage = declined.find((each) => each.finding === finding.id) ?? null;
    Object.assign(finding, { triage, attempt: { todo, group, failure } });
    if (triage) askAbout(work, finding, triage.class === "needs_owner" ? "decision" : "declined");
    else if (failure?.endsWith(CHANGES_INTERFACE)) askAbout(work, finding, "decision");
    else {
      finding.tries += 1;
      if (failure === null) fixed.push(Object.assign(finding, { fix: { commit: outcome?.commit ?? null } }));
    }
  }
  await verifyFixes(work, fixed, outcome?.commit ?? null, providers);
}
