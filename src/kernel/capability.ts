import type { Criterion } from "./contract.ts";
import type { Evidence } from "./evidence.ts";
import type { Gate } from "./gate.ts";
import { type Goal, type HostChoice, todosLeft } from "./goal.ts";
import { criteriaDue, proofOf, unproven } from "./proof.ts";
import type { Note } from "./slice.ts";

/** A capability's part in one goal. The kernel keeps its data and never reads it. */
export interface Mandate<Data = unknown> {
  name: string;
  /** The text of the review criterion that it answers for. */
  criterion: string;
  /** It supplies the goal's work, and so goes ahead while a check is red. */
  leads: boolean;
  data: Data;
  /** Proposals hold only for the revision that they were made from. */
  revision: number;
  /** How many of its errands are unfinished. */
  out: number;
  /** Its errands that have ended, and its gates that were decided or undone, since it was last consulted. */
  ended: string[];
  heard: string[];
  /** Why it can do nothing until one of its gates is answered. */
  waits: string | null;
}

/** How an errand's turn went. */
export interface Outcome {
  turn: string;
  accepted: boolean;
  reason: string;
  /** The host's answer, or for work the keys of its result that the kernel does not know. */
  said: unknown;
  /** The commit that it added to the goal. */
  commit: string | null;
}

/** What makes a todo a capability's. It gets one turn of work, or two tries at an answer, and then ends either way. */
export interface Errand<Data = unknown> {
  role: "work" | "review" | "verify";
  /** Null is the goal's own. */
  host: HostChoice | null;
  data: Data;
  /** The entries that it is for. It is cancelled when the last of them is dropped. */
  subjects: string[];
  /** Kept until the capability has seen it. */
  outcome: Outcome | null;
}

export interface ProposedErrand<Data = unknown> extends Omit<Errand<Data>, "outcome"> {
  title: string;
  paths?: string[];
  priority?: number;
  /** An earlier errand whose edits and failure this one starts from. */
  follows?: string | null;
}

/** One about the goal's course holds the goal. Any other holds nothing, takes the owner's words, and can be undone. */
export interface ProposedGate
  extends Pick<Gate, "subject" | "title" | "detail" | "options" | "stakes">,
    Partial<Pick<Gate, "kind" | "default">> {
  holds: "goal" | "nothing";
}

/** What a capability keeps beside its data, one row for each. It may outlive the goal, or have none. */
export interface Entry {
  id: string;
}

/** All that a capability wants done at one time. */
export interface Proposals<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry> {
  data: Data;
  entries: Kept[];
  errands: ProposedErrand<ErrandData>[];
  gates: ProposedGate[];
  /** The subjects of its gates that have lost their reason. */
  withdrawn: string[];
  /** The entries that no errand need work on any longer. */
  dropped: string[];
  notes: Omit<Note, "seq" | "at">[];
  /** Why its criterion holds on the goal's newest tree, and on whose word. False when it no longer does. */
  proof?: { by: "review" | "owner"; reason: string } | false;
  waits?: string;
  /** Lines for whoever watches the run. */
  news?: string[];
}

/** What proposals were made from. */
export interface Consulted {
  revision: number;
  tree: string | null;
  ended: string[];
  heard: Pick<Gate, "id" | "answer">[];
  /** The checks that Pawl ran for it. */
  runs: Evidence[];
}

export function criterionOf({ capability, contract }: Goal): Criterion | undefined {
  return contract.criteria.find(({ verify, text }) => verify === "review" && text === capability?.criterion);
}

export function hasErrandsOut({ capability }: Goal): boolean {
  return (capability?.out ?? 0) > 0;
}

/** With no todo left, the goal's next move is the capability's and not a planner's. */
export function hasTheFloor(goal: Goal): boolean {
  const criterion = criterionOf(goal);
  if (!criterion || proofOf(goal, criterion) === "fresh" || todosLeft(goal.tally) > 0) return false;
  if (goal.capability?.leads) return true;
  return goal.seq.todo > 0 && criteriaDue(goal, true).length === 0 && unproven(goal, "check").length === 0;
}

/** Errands that a gate holds do not keep it from going on with the others. */
export function isStepDue(goal: Goal): boolean {
  const { capability, tally } = goal;
  const isUnderWay = tally.todos.ready + tally.todos.plan + tally.todos.leased + goal.liveTurns.length > 0;
  if (!capability || isUnderWay || goal.heldBy.length > 0 || goal.fault !== null) return false;
  return capability.ended.length > 0 || (capability.waits === null && hasTheFloor(goal));
}
