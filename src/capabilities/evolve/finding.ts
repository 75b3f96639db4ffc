import { STAKES, type Stakes } from "../../kernel/attention.ts";
import type { Place } from "../places.ts";
import type { Described } from "./features.ts";

export const EVOLVE = "evolve";

export const LIMITS = {
  /** Taken from one answer, and opened by one round. The most severe come first. */
  perAnswer: 200,
  perRound: 50,
  summary: 300,
  prose: 2_000,
  files: 20,
  wordings: 3,
  /** Rounds of fixing that a finding may survive. */
  tries: 3,
  rounds: 10,
  partBytes: 120_000,
  partFiles: 60,
  parts: 25,
} as const;

export type Severity = Stakes;

export const FINDING_STATUSES = ["open", "fixed", "wont_fix"] as const;
export type FindingStatus = (typeof FINDING_STATUSES)[number];

export const CLASSES = ["false_positive", "intended", "out_of_scope", "needs_owner"] as const;

/** A fixer's word on a finding that it declines. */
export interface Triage {
  finding: string;
  class: (typeof CLASSES)[number];
  reason: string;
}

/** A fault as one reviewer put it. Its `files` are all inside the project. */
export interface Report extends Described {
  severity: Severity;
  place: Place;
  /** The path as it was given, where that is outside the project. */
  outside: string | null;
  /** Mending it would change the architecture or a public interface. */
  needsOwner: boolean;
  /** The finding that the reviewer takes it for. */
  sameAs: string | null;
}

export interface FixProof {
  by: "test" | "review" | "owner";
  reason: string;
  commit: string | null;
}

export interface Dismissal {
  by: "owner" | "fixer";
  /** What it was taken for then. */
  severity: Severity;
  /** With a class, the reason is the fixer's, whoever decided. */
  class: Triage["class"] | null;
  reason: string;
}

/** Why a finding is the owner's to decide. */
export type Waits = "stuck" | "declined" | "decision" | "out_of_reach";

export interface Finding extends Omit<Report, "sameAs"> {
  id: string;
  status: FindingStatus;
  /** How other reviewers put it. */
  wordings: Described[];
  agreed: string[];
  /** The rounds in which it was first and last reported. */
  round: number;
  seen: number;
  reopened: number;
  /** Rounds of fixing since the owner last had a say. */
  tries: number;
  /** The latest todo that was to fix it, the findings that shared it, and why that did not close it. */
  attempt: { todo: string; group: string[]; failure: string | null } | null;
  /** A fix that has yet to be verified. It has no commit when others' work may have mended the fault. */
  fix: { commit: string | null } | null;
  proof: FixProof | null;
  /** It came back after a test had shown it fixed, so tests prove nothing of it any more. */
  fooledTest: boolean;
  triage: Triage | null;
  dismissal: Dismissal | null;
  /** What the owner was last asked, and whether that is still open. */
  asked: Waits | null;
  waits: boolean;
  /** The owner wants it fixed, and may have said how. */
  order: string | null;
  /** They have been asked whether its fix may change the architecture or a public interface. */
  wasPut: boolean;
  /** They have allowed its fix to change the architecture or a public interface. */
  mayRedesign: boolean;
}

/** How every finding starts in a goal, whatever became of it elsewhere. */
export const UNTOUCHED = {
  status: "open",
  tries: 0,
  attempt: null,
  fix: null,
  proof: null,
  fooledTest: false,
  triage: null,
  dismissal: null,
  asked: null,
  waits: false,
  order: null,
  wasPut: false,
  mayRedesign: false,
} as const;

export function isOpen({ status }: Finding): boolean {
  return status === "open";
}

export function isWorkable(finding: Finding): boolean {
  return isOpen(finding) && !finding.waits;
}

/** Low ones never keep the loop going. */
export function isSerious({ severity }: Pick<Report, "severity">): boolean {
  return severity !== "low";
}

export function bySeverity(a: Pick<Report, "severity">, b: Pick<Report, "severity">): number {
  return STAKES.indexOf(b.severity) - STAKES.indexOf(a.severity);
}

export function inOrder<T extends Pick<Finding, "id" | "severity">>(findings: readonly T[]): T[] {
  return findings.toSorted((a, b) => bySeverity(a, b) || byId(a, b));
}

/** A day's thousandth finding has a longer number. */
export function byId(a: Pick<Finding, "id">, b: Pick<Finding, "id">): number {
  const key = ({ id }: Pick<Finding, "id">): string => id.replace(/\d+$/, (number) => number.padStart(9, "0"));
  return key(a) < key(b) ? -1 : Number(key(a) > key(b));
}

export function whereIs({ files: [file], line, outside }: Pick<Finding, "files" | "line" | "outside">): string {
  const path = outside ?? file;
  return path === undefined ? "no file" : `${path}${line === null ? "" : `:${line}`}`;
}
