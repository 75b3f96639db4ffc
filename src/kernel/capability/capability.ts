import type { Criterion } from "../contract.ts";
import type { Evidence } from "../evidence.ts";
import type { Gate } from "../gate.ts";
import { type Goal, type HostChoice, todosLeft } from "../goal.ts";
import { criteriaDue, proofOf, unproven } from "../proof.ts";
import type { Note } from "../slice.ts";
import {
  dueEffect,
  hasArrivals,
  markOf,
  type Outside,
  outsideOf,
  type ProposedEffect,
  type ProposedMonitor,
  waitsOutside,
} from "./outside.ts";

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
  outside?: Outside;
  /** The variables that hold its secrets. The goal's hosts and checks do not get them. */
  credentials?: string[];
  /** It may never need a turn, so its run goes ahead where no host is installed. */
  isHostless?: boolean;
  /** Its commits reach the owner's branch through a remote, and are there once the goal is done. */
  isPushed?: boolean;
  /** A digest of what it was started with, by which the same command finds it again. */
  started?: string;
  /** The commits of its errands that did not land. */
  trials?: string[];
  /** Steps in a row that left nothing to wait for. */
  idleSteps?: number;
}

/** Work that passed its turn, as a commit on the goal's head of that time. */
export interface Edits {
  commit: string;
  tree: string;
  base: string;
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
  /** What its agent said that it did. */
  summary?: string | null;
  /** Set when work that does not land was accepted, and changed something. */
  edits?: Edits | null;
}

/** What makes a todo a capability's. It gets one turn of work, or two tries at an answer, and then ends either way. */
export interface Errand<Data = unknown> {
  role: "work" | "review" | "verify";
  /** Null is the goal's own. */
  host: HostChoice | null;
  data: Data;
  /** The entries that it is for. It is cancelled when the last of them is dropped. */
  subjects: string[];
  /** False makes it a trial: the work is verified and kept, and the goal stays where it is. */
  lands?: boolean;
  /** False spares a trial the checks, as a test that is meant to fail needs. */
  checked?: boolean;
  /** Kept until the capability has seen it. */
  outcome: Outcome | null;
}

export interface ProposedErrand<Data = unknown>
  extends Pick<Errand<Data>, "role" | "data">,
    Partial<Pick<Errand<Data>, "host" | "subjects" | "lands" | "checked">> {
  title: string;
  paths?: string[];
  priority?: number;
  /** An earlier errand whose edits and failure this one starts from. */
  follows?: string | null;
  /** A trial's work to start from. */
  from?: Edits;
  /** That work is verified as it is, for free. A host is started only if it no longer merges. */
  asIs?: boolean;
}

/** An ordinary todo, held to the goal's checks. It has its attempts, and then a gate. */
export interface ProposedTodo {
  title: string;
  detail?: string;
  paths?: string[];
  priority?: number;
}

/** What reaches later briefs. A lesson, by default. */
export type ProposedNote = Pick<Note, "text"> & Partial<Omit<Note, "seq" | "at">>;

/** One about the goal's course holds the goal. Any other holds nothing, takes the owner's words, and can be undone. */
export interface ProposedGate
  extends Pick<Gate, "subject" | "title" | "detail" | "options">,
    Partial<Pick<Gate, "stakes" | "kind" | "default">> {
  holds: "goal" | "nothing";
}

/** What a capability keeps beside its data, one row for each. It may outlive the goal, or have none. */
export interface Entry {
  id: string;
}

/** All that a capability wants done at one time. What is left out stays as it is. */
export interface Proposals<Data = unknown, ErrandData = unknown, Kept extends Entry = Entry> {
  data?: Data;
  /** New ones, and those that have changed. */
  entries?: Kept[];
  todos?: ProposedTodo[];
  errands?: ProposedErrand<ErrandData>[];
  gates?: ProposedGate[];
  monitors?: ProposedMonitor[];
  effects?: ProposedEffect[];
  /** The subjects of its gates, monitors and unsent effects that have lost their reason. */
  withdrawn?: string[];
  /** The entries that no errand need work on any longer. */
  dropped?: string[];
  notes?: ProposedNote[];
  /** Why its criterion holds on the goal's newest tree: by its own rule, or on whose word. False when it no longer does. */
  proof?: { by: "rule" | "review" | "owner"; reason: string } | false;
  /** Gives the goal up, as when the owner has said to. Nothing else is then proposed, but for its data and entries. */
  cancel?: boolean;
  /** Why it can do nothing until the owner acts. */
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
  /** For a step: how many readings and results it was shown, and the goal's mark then. */
  step: { readings: number; results: number; mark: string } | null;
  /** The checks that Pawl ran for it. */
  runs: Evidence[];
}

export function criterionOf({ capability, contract }: Goal): Criterion | undefined {
  return contract.criteria.find(({ verify, text }) => verify === "review" && text === capability?.criterion);
}

export function isUnchecked(errand: Pick<Errand, "lands" | "checked"> | null | undefined): boolean {
  return errand?.lands === false && errand.checked === false;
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

function isFreeToStep(goal: Goal): boolean {
  const { tally } = goal;
  const isUnderWay = tally.todos.ready + tally.todos.plan + tally.todos.leased + goal.liveTurns.length > 0;
  return !isUnderWay && goal.heldBy.length === 0 && goal.fault === null;
}

/** Errands that a gate holds do not keep it from going on with the others. */
export function isStepDue(goal: Goal): boolean {
  const { capability } = goal;
  if (!capability || !isFreeToStep(goal)) return false;
  if (capability.ended.length + capability.heard.length > 0 || hasArrivals(goal)) return true;
  if (waitsOutside(goal)) return outsideOf(goal).stepped !== markOf(goal);
  return capability.waits === null && hasTheFloor(goal);
}

/** An effect goes out only while its capability has seen all that there is to see. */
export function isEffectDue(goal: Goal, now: number): boolean {
  return dueEffect(goal, now) !== undefined && goal.status === "active" && isFreeToStep(goal) && !isStepDue(goal);
}

export function isCapabilitysMove(goal: Goal, now: number): boolean {
  return isStepDue(goal) || isEffectDue(goal, now);
}
