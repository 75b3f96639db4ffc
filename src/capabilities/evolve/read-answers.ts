import { folded } from "../../kernel/attention.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, oneLine, tidied } from "../../kernel/text.ts";
import { withoutRoots } from "../places.ts";
import { bySeverity, CLASSES, isSerious, LIMITS, type Report, type Severity, type Triage } from "./finding.ts";

/** A report whose paths are still as the reviewer spelled them. */
export type Unplaced = Omit<Report, "place" | "outside" | "code">;

export interface Omitted {
  count: number;
  /** Some of them are high or medium. */
  serious: boolean;
}

export interface Review {
  reports: Unplaced[];
  omitted: Omitted;
}

const SEVERITIES: [Severity, RegExp][] = [
  ["low", /^(low|l|info(rmational)?|nit(pick)?|minor|trivial|note|style|suggestion|p3|p4|低|低危|轻微|提示|建议)$/],
  ["medium", /^(medium|med|m|moderate|normal|warn(ing)?|p2|中|中危|中等|一般|警告)$/],
];

const OTHER_CLASSES: Record<string, Triage["class"]> = {
  intended_behaviour: "intended",
  intended_behavior: "intended",
  intentional: "intended",
  by_design: "intended",
  needing_the_owner: "needs_owner",
  needs_the_owner: "needs_owner",
  needs_human: "needs_owner",
  owner: "needs_owner",
};

function prose(value: unknown, max: number = LIMITS.prose): string {
  return tidied(value, max);
}

/** A word that is not known, such as `critical`, must not let a fault pass as harmless. */
function severityOf(value: unknown): Severity {
  const word = folded(prose(value));
  return SEVERITIES.find(([, words]) => words.test(word))?.[0] ?? "high";
}

function reportOf(given: unknown, roots: readonly string[]): Unplaced | undefined {
  const raw: Record<string, unknown> = typeof given === "string" ? { summary: given } : Object(given);
  const said = [raw.summary, raw.title, raw.message, raw.detail].map((text) => prose(text)).find(Boolean);
  if (!said) return undefined;

  const line = typeof raw.line === "object" ? 0 : Number.parseInt(String(raw.line), 10);
  return {
    severity: severityOf(raw.severity),
    files: [raw.file, raw.files]
      .flat()
      .flatMap((path) => withoutRoots(prose(path), roots) || [])
      .slice(0, LIMITS.files),
    line: line > 0 && line < 2 ** 31 ? line : null,
    summary: clip(oneLine(said), LIMITS.summary),
    detail: prose(raw.detail),
    suggestion: prose(raw.suggestion),
    needsOwner: raw.needs_owner === true || raw.arch === true,
    sameAs: prose(raw.same_as, LIMITS.summary).toUpperCase() || null,
  };
}

export function omittedOf(reports: readonly Pick<Report, "severity">[]): Omitted {
  return { count: reports.length, serious: reports.some(isSerious) };
}

/** A string is why the answer is nonsense. Nothing but an empty list says that the code is clean. */
export function readReview(answer: unknown, roots: readonly string[]): Review | string {
  const { findings } = Object(answer);
  if (!Array.isArray(findings)) return "it has no list of findings.";
  const read = findings.map((given) => reportOf(given, roots));
  if (read.includes(undefined)) return `finding ${read.indexOf(undefined) + 1} has no summary.`;
  const distinct = new Map(read.flatMap((report) => (report ? [[JSON.stringify(report), report]] : [])));
  const reports = [...distinct.values()].sort(bySeverity);
  return { reports: reports.slice(0, LIMITS.perAnswer), omitted: omittedOf(reports.slice(LIMITS.perAnswer)) };
}

/** Declining without a known class and a reason declines nothing. */
export function readTriage(said: unknown, ids: readonly string[]): Triage[] {
  const all = [Object(said).triage].flat().flatMap((given) => {
    const raw: Record<string, unknown> = Object(given);
    const word = folded(prose(raw.class)).replace(/[\s-]+/g, "_");
    const known = CLASSES.find((each) => each === word || each === OTHER_CLASSES[word]);
    const reason = prose(raw.reason);
    return known && reason ? [{ finding: prose(raw.finding).toUpperCase(), class: known, reason }] : [];
  });
  return ids.flatMap((id) => all.find(({ finding }) => finding === id) ?? []);
}

export function readOtherFiles(said: unknown): string[] {
  return [Object(said).other_files]
    .flat()
    .flatMap((file) => prose(file).replace(/^\.\//, "") || [])
    .slice(0, SIZE.filesPerTurn);
}
