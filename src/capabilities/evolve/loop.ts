import type { Proposals } from "../../kernel/capability/capability.ts";
import type { GoalView } from "../../kernel/capability/goal-view.ts";
import type { View } from "../capability.ts";
import { changedEntries } from "../changed-entries.ts";
import { dismissalNotes } from "./dismissal-notes.ts";
import { type Finding, isWorkable } from "./finding.ts";
import type { Target } from "./parts.ts";
import type { Reviewer } from "./reviewers.ts";
import type { EvolveStop, Round, Until } from "./stop-rule.ts";

export const CRITERION = "Review and fix until the stop rule is met";

export interface Settings {
  paths: string[];
  /** The commit whose later changes are reviewed. Null is whole files, or for an ordinary goal its own change. */
  since: string | null;
  until: Until;
  maxRounds: number;
  panel: Reviewer[];
}

/** Where a goal's loop stands. With the findings, this is all that it needs to go on. */
export interface Loop extends Settings {
  phase: "between" | "review" | "fix";
  rounds: Round[];
  /** The rounds before the cap last started counting, and before the loop last began again after a success. */
  capFrom: number;
  quietFrom: number;
  /** The last round after which the owner has said to go on. */
  allowedAfter: number;
  /** This round's reviews that are in. */
  reviewed: string[];
  stop: EvolveStop | null;
  /** Why a review failed, until it is tried again. */
  failures: string[];
}

/** What a fixer's work is held against. */
export type Assigned = Pick<Finding, "id" | "summary"> & {
  /** The latest review did not report it, so other work may have mended it. */
  mayBeGone: boolean;
};

export interface FixTask {
  role: "work";
  findings: Assigned[];
  /** The group's own files, and those of the round's other groups. */
  paths: string[];
  taken: string[];
}

export type Task =
  | { role: "review"; key: string; reviewer: Omit<Reviewer, "host">; target: Target; part: number }
  | FixTask
  | { role: "verify"; reviewer: string; finding: string };

export type LoopView = View<Loop, Task, Finding>;

export function newLoop(settings: Settings): Loop {
  return {
    ...settings,
    phase: "between",
    rounds: [],
    capFrom: 0,
    quietFrom: 0,
    allowedAfter: 0,
    reviewed: [],
    stop: null,
    failures: [],
  };
}

export type LoopProposals = Proposals<Loop, Task, Finding> & { entries: Finding[] };

/** Working copies of the loop and its findings, and what is proposed as they change. */
export interface Work
  extends Required<Pick<LoopProposals, "errands" | "gates" | "withdrawn" | "news">>,
    Pick<LoopProposals, "proof" | "waits"> {
  goal: GoalView;
  loop: Loop;
  findings: Finding[];
}

export function workOn({ goal, data, entries }: LoopView): Work {
  const copies = structuredClone({ loop: data, findings: entries });
  return { goal, ...copies, errands: [], gates: [], withdrawn: [], news: [] };
}

export function proposalsOf(view: LoopView, { goal: _goal, loop, findings, ...proposed }: Work): LoopProposals {
  const entries = changedEntries(view.entries, findings);
  return {
    ...proposed,
    data: loop,
    entries,
    dropped: entries.filter((finding) => !isWorkable(finding)).map(({ id }) => id),
    notes: dismissalNotes([...view.entries, ...view.others], entries),
  };
}

/** The round under way, or else the last. */
export function roundOf({ loop }: Work): Round {
  const round = loop.rounds.at(-1);
  if (!round) throw new Error("No round has begun.");
  return round;
}
