import type { ProposedGate } from "../../kernel/capability/capability.ts";
import { quoted } from "../../kernel/text.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import { line } from "../../views/plain.ts";
import { type Finding, isOpen, isSerious, type Triage, type Waits, whereIs } from "./finding.ts";
import type { Work } from "./loop.ts";

/** The subject of each gate that holds the goal. Any other gate's is its finding's id. */
export const COURSES = ["asked", "max_rounds", "review_failed"] as const;

const REASON_LENGTH = 1_000;

function sayingOf({ class: kind, reason }: Triage): string {
  const why = quoted(reason, REASON_LENGTH);
  if (kind === "false_positive") return `The fixer calls it a false positive, and says ${why}`;
  if (kind === "intended") return `The fixer calls it intended behaviour, and says ${why}`;
  return kind === "out_of_scope"
    ? `The fixer calls it out of scope, and says ${why}`
    : `The fixer says that it is yours to decide, because ${why}`;
}

function wordsOf(finding: Finding, why: Waits): [title: string, reason: string] {
  const { id, tries, triage, attempt } = finding;
  const summary = quoted(finding.summary, 160);
  if (why === "stuck")
    return [`${id} is still open after ${tries} rounds: ${summary}. What now?`, attempt?.failure ?? ""];
  if (why === "out_of_reach")
    return [`${id} is where no fixer may go: ${summary}. What now?`, "Its file is outside the goal's scope."];
  const reason = triage
    ? sayingOf(triage)
    : (attempt?.failure ?? "A reviewer says that its fix changes the architecture or a public interface.");
  return [why === "declined" ? `Dismiss ${id}: ${summary}?` : `Have ${id} fixed: ${summary}?`, reason];
}

/** Puts a finding through the attention gate. Only a fixer's dismissal has a default, and the gate takes none at high stakes. */
export function askAbout(work: Work, finding: Finding, why: Waits): void {
  Object.assign(finding, { asked: why, waits: true, wasPut: finding.wasPut || why === "decision" });
  const [title, reason] = wordsOf(finding, why);
  const { id, severity, suggestion, order } = finding;
  const detail = [
    `Severity ${severity}, at ${line(whereIs(finding))}. Details: pawl findings show ${id}`,
    reason,
    why === "decision" && suggestion && `The reviewer suggests ${quoted(suggestion, REASON_LENGTH)}`,
  ];
  const fix =
    why === "decision"
      ? "Allow the change. Your own words guide the fix, and allow nothing"
      : "Have it fixed. Or say how, in your own words";
  const dismiss = "Leave the code as it is";
  // What is out of scope is a real fault that is put off, and that resolves nothing.
  const isDeferred = finding.triage?.class === "out_of_scope" && work.loop.until === "resolved";
  work.gates.push({
    ...{ subject: id, title, detail: detail.filter(Boolean).join("\n"), stakes: severity, holds: "nothing" },
    options: options(why === "declined" ? { dismiss, fix } : { fix, dismiss }),
    kind: why === "decision" ? "scope" : null,
    default: why === "declined" && severity !== "high" && order === null && !isDeferred ? "dismiss" : null,
  });
}

/** The gate that says why the loop has stopped, and lets it go on. */
export function courseGate({ goal, loop, findings }: Work, subject: (typeof COURSES)[number]): ProposedGate {
  const open = findings.filter(isOpen);
  const left = `Open findings: ${open.length}, of which high or medium: ${open.filter(isSerious).length}. See them: pawl findings list --goal ${goal.id}`;
  const asking = { subject, stakes: "medium", holds: "goal" } as const;
  if (subject === "review_failed") {
    const title = `A review failed in round ${loop.rounds.length}. Mend its reviewer, then retry?`;
    return {
      ...asking,
      title,
      detail: `A failed review is never a clean one.\n${loop.failures.join("\n")}`,
      options: options({ retry: "It is mended" }),
    };
  }
  const stop = "End the review here. What is open stays open";
  const [title, more] =
    subject === "asked"
      ? [`Round ${loop.rounds.length} of the review has ended. Go on?`, "Run another round"]
      : [`The review has reached its limit, at round ${loop.rounds.length}. Go on?`, "Allow as many rounds again"];
  return { ...asking, title, detail: left, kind: "acceptance", options: options({ continue: more, stop }) };
}
