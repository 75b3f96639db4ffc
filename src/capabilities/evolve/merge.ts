import { isHigher } from "../../kernel/attention.ts";
import type { Files, Providers } from "../capability.ts";
import type { Described } from "./features.ts";
import { bySeverity, type Finding, isOpen, LIMITS, type Report, UNTOUCHED } from "./finding.ts";
import { likeness } from "./likeness.ts";
import { placed } from "./placed.ts";
import { type Omitted, omittedOf, type Review } from "./read-answers.ts";

interface Merging {
  /** Changed in place. */
  own: Finding[];
  /** Known from elsewhere in the project. One that is met again keeps its id, and its dismissal. */
  others: readonly Finding[];
  round: number;
  tree: string;
  now: number;
}

interface Merged {
  /** All that was reported and is kept, and those of them that are new to `own` or open again. */
  seen: Finding[];
  added: Finding[];
  reopened: Finding[];
  omitted: Omitted;
}

/** Above any likeness of words. */
const NAMED = 1_000;

function scoreOf(report: Report, finding: Finding): number {
  const sharesFile =
    report.files.length + finding.files.length === 0 || report.files.some((file) => finding.files.includes(file));
  if (report.outside !== finding.outside && report.outside !== null && finding.outside !== null) return 0;
  if (report.sameAs === finding.id && sharesFile) return NAMED;
  const best = Math.max(...[finding, ...finding.wordings].map((wording) => likeness(report, wording)));
  // Of equals, the nearest.
  return best && best + 1e-6 / (1 + Math.abs((report.line ?? 0) - (finding.line ?? 0)));
}

/** What one reviewer lists apart, on different lines, is apart. So each finding takes one of its reports, the best. */
function pair(reports: readonly Report[], known: readonly Finding[]): Map<Report, Finding> {
  const fits = reports.flatMap((report) =>
    known.flatMap((finding) => {
      const score = scoreOf(report, finding);
      return score > 0 ? [{ report, finding, score }] : [];
    }),
  );
  const [pairs, taken] = [new Map<Report, Finding>(), new Set<Finding>()];
  for (const { report, finding } of fits.sort((a, b) => b.score - a.score)) {
    if (pairs.has(report) || taken.has(finding)) continue;
    pairs.set(report, finding);
    taken.add(finding);
  }
  return pairs;
}

/** The most severe comes first, and stands for its repeats. */
function withoutRepeats(reports: readonly Report[]): Report[] {
  const kept: Report[] = [];
  const repeats = (a: Report, b: Report): boolean =>
    a.line === b.line &&
    a.outside === b.outside &&
    a.summary.toLowerCase() === b.summary.toLowerCase() &&
    a.files[0] === b.files[0];
  for (const report of reports) if (!kept.some((other) => repeats(report, other))) kept.push(report);
  return kept;
}

function absorb(finding: Finding, report: Report, reviewer: string): void {
  const { files, line, code, summary, detail, suggestion } = report;
  if (isHigher(report.severity, finding.severity)) finding.severity = report.severity;
  if (files[0] === finding.files[0] && line !== null) Object.assign(finding, { line, code });
  if (finding.files.length === 0 && files.length > 0)
    Object.assign(finding, { line, code, place: report.place, outside: null });
  finding.files = [...new Set([...finding.files, ...files])].slice(0, LIMITS.files);
  finding.detail ||= detail;
  finding.suggestion ||= suggestion;
  finding.needsOwner ||= report.needsOwner;
  finding.agreed = [...new Set([...finding.agreed, reviewer])];
  if ([finding, ...finding.wordings].some((wording) => wording.summary === summary)) return;
  const wording: Described = { files, line, code, summary, detail, suggestion: "" };
  finding.wordings = [...finding.wordings, wording].slice(-LIMITS.wordings);
}

/** A dismissal covers a finding as it was, and not one that turns out to be worse. */
function isBack({ status, severity, dismissal }: Finding): boolean {
  return status === "fixed" || (dismissal !== null && isHigher(severity, dismissal.severity));
}

export function inherited(finding: Finding, round: number): Finding {
  const { status, dismissal } = finding;
  const judged = status === "wont_fix" && { status, dismissal };
  return {
    ...structuredClone(finding),
    ...UNTOUCHED,
    ...judged,
    round,
    reopened: finding.reopened + Number(status === "fixed"),
  };
}

/** Makes findings of reviews: one for each fault, however often and however it was reported. */
export async function merge(
  { own, others, round, tree, now }: Merging,
  reviews: readonly (Review & { reviewer: string })[],
  providers: Files & Pick<Providers, "numbers">,
): Promise<Merged> {
  const known = [...own, ...others.map((finding) => inherited(finding, round))];
  const seen = new Set<Finding>();
  const all = await placed(
    reviews.map(({ reports }) => reports),
    tree,
    providers,
  );
  for (const [i, { reviewer }] of reviews.entries()) {
    const reports = withoutRepeats(all[i] ?? []);
    const pairs = pair(reports, known);
    for (const report of reports) {
      const { sameAs: _sameAs, ...told } = report;
      const finding = pairs.get(report) ?? {
        id: "",
        ...told,
        ...UNTOUCHED,
        wordings: [],
        agreed: [],
        round,
        seen: round,
        reopened: 0,
      };
      if (!pairs.has(report)) known.push(finding);
      absorb(finding, report, reviewer);
      seen.add(Object.assign(finding, { seen: round }));
    }
  }

  const isOwn = new Set(own);
  const back = [...seen].filter(isBack);
  for (const finding of back) {
    const fooledTest = finding.fooledTest || finding.proof?.by === "test";
    Object.assign(finding, {
      status: "open",
      proof: null,
      dismissal: null,
      fooledTest,
      reopened: finding.reopened + 1,
    });
    if (finding.attempt) finding.attempt.failure = "It was thought fixed, and a reviewer has found it again.";
  }
  const ranked = [...seen].filter(isOpen).sort((a, b) => bySeverity(a, b) || Number(!a.id) - Number(!b.id));
  const dropped = ranked.slice(LIMITS.perRound).filter((finding) => !isOwn.has(finding));
  for (const finding of dropped) seen.delete(finding);

  const unnamed = ranked.filter((finding) => seen.has(finding) && finding.id === "");
  const day = `SR-${new Date(now).toISOString().slice(0, 10).replaceAll("-", "")}`;
  const first = unnamed.length > 0 ? await providers.numbers(day, unnamed.length) : 0;
  for (const [i, finding] of unnamed.entries()) finding.id = `${day}-${String(first + i).padStart(3, "0")}`;
  const added = [...seen].filter((finding) => !isOwn.has(finding));
  own.push(...added);
  const rest = [omittedOf(dropped), ...reviews.map(({ omitted }) => omitted)];
  // Reviewers of one flood drop much the same, so their counts are not added up.
  const count = dropped.length + Math.max(0, ...reviews.map(({ omitted }) => omitted.count));
  return {
    ...{ seen: [...seen], added, reopened: back.filter((finding) => isOwn.has(finding)) },
    omitted: { count, serious: rest.some(({ serious }) => serious) },
  };
}
