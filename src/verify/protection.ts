import type { ProtectedEdits } from "../kernel/approval.ts";
import type { Site } from "./site.ts";

/** Each is a tree's id. */
export interface Trees {
  /** Holds the protected files as the owner last approved them. */
  approved: string;
  /** What the turn's own change is measured from. */
  before: string;
  candidate: string;
}

export interface Inspection extends ProtectedEdits {
  /** Trees of the candidate's code with the approved files. A check that passes must pass on one of them too. */
  trials: string[];
  /** The tree of the candidate with `files` put back, and all its other work kept. */
  restored: string;
}

/** Null when the candidate leaves the protected files as approved, apart from plain new tests. */
export async function inspectProtected(
  _site: Site,
  _trees: Trees,
  _checks: readonly string[],
): Promise<Inspection | null> {
  return null;
}
