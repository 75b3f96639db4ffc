import { STAKES } from "../../kernel/attention.ts";
import type { Outcome } from "../../kernel/capability/capability.ts";
import { matcher } from "../../kernel/paths.ts";
import { some } from "../../kernel/text.ts";
import type { Providers } from "../capability.ts";
import { askAbout } from "./cards.ts";
import { type Finding, inOrder, isWorkable, LIMITS } from "./finding.ts";
import { type Group, groupsOf, isOutOfReach } from "./groups.ts";
import { type FixTask, roundOf, type Work } from "./loop.ts";
import { CHANGES_INTERFACE } from "./objections.ts";
import { readOtherFiles, readTriage } from "./read-answers.ts";
import { inTheWay } from "./stop-rule.ts";
import { verifyFixes } from "./verifying.ts";

/** Hands the owner what no fixer should be given. A low finding costs attention only where it asks for a decision. */
export function escalate(work: Work): void {
  const matters = inTheWay(work.loop.until, work.findings);
  for (const finding of work.findings.filter(isWorkable)) {
    const isUnreachable = finding.order === null && isOutOfReach(finding, work.goal.scope);
    const why = finding.tries >= LIMITS.tries ? "stuck" : isUnreachable ? "out_of_reach" : undefined;
    if (why && matters.includes(finding)) askAbout(work, finding, why);
    else if (!why && finding.needsOwner && !finding.wasPut) askAbout(work, finding, "decision");
  }
}

/** While a check is red, a fix lands only if it mends that too, which may take them all. */
function groupsFor({ goal }: Work, due: readonly Finding[]): Group[] {
  const groups = groupsOf(due, goal.scope);
  if (groups.length < 2 || !goal.hasRedCheck) return groups;
  const paths = groups.some(({ paths }) => paths.length === 0) ? [] : groups.flatMap(({ paths }) => paths);
  return [{ findings: inOrder(due), paths }];
}

/** One turn for each group of the findings that are still worth one. */
export function assignFixes(work: Work): void {
  const { scope } = work.goal;
  const round = work.loop.rounds.length;
  const isDue = (finding: Finding): boolean =>
    isWorkable(finding) && finding.tries < LIMITS.tries && (finding.order !== null || !isOutOfReach(finding, scope));
  const groups = groupsFor(work, work.findings.filter(isDue));
  for (const { findings, paths } of groups) {
    const ids = findings.map(({ id }) => id);
    // Edits that were made for a finding which has since left the group must not land with it.
    const earlier = findings.find(({ attempt }) => attempt?.group.every((id) => ids.includes(id)))?.attempt;
    const assigned = findings.map(({ id, summary, seen }) => ({ id, summary, mayBeGone: seen < round }));
    const taken = groups.flatMap((other) => (other.paths === paths ? [] : other.paths));
    work.errands.push({
      ...{ role: "work", host: null, subjects: ids, follows: earlier?.todo ?? null },
      data: { role: "work", findings: assigned, paths, taken },
      title: `Fix ${some(ids, 3)}${findings.length === 1 ? `: ${findings[0]?.summary}` : ` in ${some(paths, 2) || "no known file"}`}`,
      // What could be anywhere runs beside nothing else.
      paths: paths.length > 0 ? paths : scope.length > 0 ? scope : ["."],
      priority: STAKES.length - STAKES.indexOf(findings[0]?.severity ?? "low"),
    });
  }
}

/** What a fixer declined goes to the gate, and what it changed is verified. */
export async function takeFix(
  work: Work,
  todo: string,
  { findings: assigned, taken }: FixTask,
  outcome: Outcome | null,
  providers: Providers,
): Promise<void> {
  const group = assigned.map(({ id }) => id);
  const declined = readTriage(outcome?.said, group);
  const failure = outcome?.accepted ? null : (outcome?.reason ?? "Its todo was cancelled.");
  const fixed: Finding[] = [];
  // A fix that needs another group's file shares that file, and so one turn with it in the next round.
  const needed = readOtherFiles(outcome?.said).filter((file) => taken.length > 0 && matcher(taken)(file));
  if (outcome?.commit) roundOf(work).commits.push(outcome.commit);
  for (const finding of work.findings.filter((finding) => isWorkable(finding) && group.includes(finding.id))) {
    const triage = declined.find((each) => each.finding === finding.id) ?? null;
    Object.assign(finding, {
      triage,
      attempt: { todo, group, failure },
      files: [...new Set([...finding.files, ...needed])],
    });
    if (triage) askAbout(work, finding, triage.class === "needs_owner" ? "decision" : "declined");
    else if (failure?.endsWith(CHANGES_INTERFACE)) askAbout(work, finding, "decision");
    else {
      finding.tries += 1;
      if (failure === null) fixed.push(Object.assign(finding, { fix: { commit: outcome?.commit ?? null } }));
    }
  }
  await verifyFixes(work, fixed, outcome?.commit ?? null, providers);
}
