import type { Place } from "../places.ts";
import {
  type Dismissal,
  type Finding,
  type FindingStatus,
  type FixProof,
  isOpen,
  type Severity,
  type Waits,
} from "./finding.ts";

export interface FindingJson {
  id: string;
  /** Null for one that `pawl review` met last. */
  goal: string | null;
  severity: Severity;
  status: FindingStatus;
  /** As it was reported, where `place` is not `found`. */
  file: string | null;
  line: number | null;
  /** All of the project's files that it concerns. */
  files: readonly string[];
  place: Place;
  summary: string;
  detail: string;
  suggestion: string;
  /** The reviewers who reported it, and their other words for it. */
  agreed: string[];
  also_said: string[];
  /** The round that found it. */
  round: number;
  reopened: number;
  /** Rounds of fixing that it has had. */
  tries: number;
  /** Why it waits for the owner. */
  waits: Waits | null;
  last_failure: string | null;
  verified_by: FixProof["by"] | null;
  proof: string | null;
  commit: string | null;
  /** Its fix is only on its goal's branch. Known to `findings list` and `show`. */
  unlanded: boolean | null;
  dismissal: Dismissal | null;
}

export function findingJson(finding: Finding, goal: string | null, unlanded: boolean | null = null): FindingJson {
  const { proof } = finding;
  return {
    id: finding.id,
    goal,
    severity: finding.severity,
    status: finding.status,
    file: finding.outside ?? finding.files[0] ?? null,
    line: finding.line,
    files: finding.files,
    place: finding.place,
    summary: finding.summary,
    detail: finding.detail,
    suggestion: finding.suggestion,
    agreed: finding.agreed,
    also_said: finding.wordings.map((wording) => wording.summary),
    round: finding.round,
    reopened: finding.reopened,
    tries: finding.tries,
    waits: finding.waits ? finding.asked : null,
    last_failure: (isOpen(finding) && finding.attempt?.failure) || null,
    verified_by: proof?.by ?? null,
    proof: proof?.reason ?? null,
    commit: proof?.commit ?? null,
    unlanded,
    dismissal: finding.dismissal,
  };
}
