import { count } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import { line, safeJson } from "../../views/plain.ts";
import type { UsageJson } from "../../views/turn-json.ts";
import { usageText } from "../../views/turn-text.ts";
import type { FindingJson } from "./finding-json.ts";
import { findingText, omittedText } from "./finding-text.ts";

export interface ReviewJson {
  /** `found` is for `--fail-on`. */
  stop: "reviewed" | "found" | "nothing_to_review" | "review_failed";
  /** What this review reported, the most severe first. */
  findings: FindingJson[];
  omitted: number;
  files: number;
  reviewers: string[];
  failures: string[];
  usage: UsageJson;
  /** With `--format sarif`. */
  sarif: object | null;
}

export function reviewText({ stop, findings, omitted, files, reviewers, failures, usage, sarif }: ReviewJson): string {
  if (sarif) return safeJson(sarif, 2);
  if (stop === "nothing_to_review")
    return "Nothing has changed there. Name files, as in: pawl review src. Or commits, as in: pawl review --range main..HEAD";
  const open = findings.filter(({ status }) => status === "open");
  const found = open.length === 0 ? "no finding" : count(open.length, "finding");
  return lines(
    open.map((finding) => ["", findingText(finding)]),
    "",
    omittedText(omitted),
    failures.map((failure) => `✗ ${line(failure, 1_000)}`),
    failures.length > 0
      ? `! The review is not complete. So far it has ${found}.`
      : `${reviewers.join(" and ")} read ${count(files, "file")}: ${found}, ${usageText(usage)}.`,
    open.length < findings.length && `Reported again, and dismissed before: ${findings.length - open.length}.`,
    open.length > 0 && "Next: pawl evolve has them fixed, and pawl findings mark ID wont_fix dismisses one.",
  );
}
