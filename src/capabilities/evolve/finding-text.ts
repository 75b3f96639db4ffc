import { count } from "../../kernel/text.ts";
import { columns, facts, type Lines, lines, quotation } from "../../views/layout.ts";
import { words } from "../../views/literal.ts";
import { fenced, section } from "../../views/markdown.ts";
import { line } from "../../views/plain.ts";
import type { Place } from "../places.ts";
import { type Finding, type FindingStatus, inOrder, type Waits } from "./finding.ts";
import type { FindingJson } from "./finding-json.ts";

const PLACES: Record<Place, string> = {
  found: "",
  no_file: "no file",
  missing_file: " (no such file)",
  outside_project: " (outside the project)",
};

const WAITS: Record<Waits, string> = {
  stuck: "stuck, waits for you",
  declined: "declined, waits for you",
  decision: "needs your decision",
  out_of_reach: "out of scope, waits for you",
};

const VERIFIERS = { test: "fixed, shown by a test", review: "fixed, says a reviewer", owner: "fixed, on your word" };

function whereOf({ file, line: number, place }: FindingJson): string {
  return `${line(file ?? "", 100)}${file !== null && number !== null ? `:${number}` : ""}${PLACES[place]}`;
}

function stateOf({ waits, verified_by, dismissal, reopened, unlanded }: FindingJson): string {
  if (verified_by) return `${VERIFIERS[verified_by]}${unlanded ? ", not landed" : ""}`;
  if (dismissal) return `dismissed by ${dismissal.by === "owner" ? "you" : "the fixer"}`;
  return waits ? WAITS[waits] : reopened > 0 ? "open again" : "open";
}

/** What a reviewer said beyond the summary. */
export function elaboration({ detail, suggestion }: Pick<Finding, "detail" | "suggestion">): Lines {
  return [detail || false, suggestion ? `Suggestion: ${suggestion}` : false];
}

export function findingRows(findings: readonly FindingJson[], indent = ""): string[] {
  const heads = columns(
    findings.map((each) => [each.id, each.severity, whereOf(each), stateOf(each)]),
    indent,
  );
  return findings.flatMap(({ summary }, i) => [heads[i] ?? "", ...quotation(line(summary, 300), `${indent}  `)]);
}

/** A finding with all that its reviewers said of it. */
export function findingText(finding: FindingJson): Lines {
  const { id, severity, summary, agreed, also_said, proof, dismissal, last_failure } = finding;
  const said = (title: string, text: string | null | undefined): Lines => (text ? [`  ${title}`, quotation(text)] : []);
  return [
    `${id}  ${severity}  ${whereOf(finding)}  ${stateOf(finding)}`,
    quotation(lines(summary, elaboration(finding))),
    facts(
      {
        "Reported by": line(agreed.join(", ")),
        "Also in": line(finding.files.slice(1).join(", "), 500),
        Goal: finding.goal && `${finding.goal}, since round ${finding.round}`,
        "Came back": finding.reopened > 0 && count(finding.reopened, "time"),
        Commit: finding.commit?.slice(0, 12),
      },
      "  ",
    ),
    said("In other words", lines(also_said)),
    said("How the fix is known", proof),
    said(dismissal?.class ? `The fixer said (${dismissal.class})` : "Why it was dismissed", dismissal?.reason),
    said("Why the last try failed", last_failure),
  ];
}

export function omittedText(omitted: number): string | false {
  return (
    omitted > 0 &&
    `! ${count(omitted, "more finding was", "more findings were")} reported past the cap, which keeps the most severe.`
  );
}

export function findingsMarkdown(findings: readonly FindingJson[]): string {
  const entry = (finding: FindingJson): Lines => {
    const { id, severity, summary, detail, suggestion, agreed, proof, dismissal, last_failure } = finding;
    const notes = {
      "Reported by": agreed.join(", "),
      Proof: proof,
      Dismissed: dismissal?.reason,
      "Last try": last_failure,
    };
    return [
      `### ${id}: ${words(summary)}\n`,
      `- ${severity}, at ${words(whereOf(finding))}: ${stateOf(finding)}`,
      Object.entries(notes).map(([label, text]) => (text ? `- ${label}: ${words(text, 1_000)}` : false)),
      (detail || suggestion) !== "" && `\n${fenced(lines(elaboration(finding)))}`,
    ];
  };
  const sorted = inOrder(findings);
  const having = (status: FindingStatus): Lines =>
    sorted.filter((finding) => finding.status === status).map((finding, i) => [i > 0 && "", entry(finding)]);
  return `${lines(
    "# Findings",
    findings.length === 0 && "\nThere are none.",
    section("Open", having("open")),
    section("Fixed", having("fixed")),
    section("Dismissed", having("wont_fix")),
  )}\n`;
}
