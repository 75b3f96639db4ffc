import type { Evidence } from "../evidence.ts";
import type { HostResult } from "../host-report.ts";

/** A change between two commits that the owner made or accepted. */
export interface Approval {
  from: string;
  to: string;
  /** The files of a change that was accepted at a gate, which yields to the owner's own. Null for one of those. */
  files: string[] | null;
}

/** The protected files as the owner last approved them. The kernel has no git, so it notes changes for others to apply. */
export interface Approved {
  /** Null is the goal's start. */
  commit: string | null;
  since: Approval[];
}

/** What a change does to protected files. */
export interface ProtectedEdits {
  /** Those that differ from the approved ones. Plain new test files are not among them. */
  files: string[];
  /** What no passing check can excuse. Each completes "It …", as in "deletes the test file a.test.js". */
  breaches: string[];
  /** Those of `files` that are protected only because a check runs them. One may be the very program to mend. */
  programs: string[];
}

/** Work that waits at a gate because it changes protected files. */
export interface HeldChange {
  /** The goal's head that it stands on. */
  base: string;
  candidate: string;
  /** The candidate with those files put back. */
  restored: string;
  files: string[];
  /** The approved tree as it was, and with those files from the candidate. */
  approval: Pick<Approval, "from" | "to">;
  /** The claim that is judged again if the owner accepts. Null when no runner holds the work. */
  result: HostResult | null;
}

/** What Pawl saw of a change to protected files that may have to go to the owner. */
export interface TestChange extends ProtectedEdits, Omit<HeldChange, "result"> {
  /** A check that passes with the change, as it ran with the approved files. */
  failing: Evidence | null;
  diff: string;
}
