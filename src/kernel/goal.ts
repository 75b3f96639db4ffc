import type { Mandate } from "./capability/capability.ts";
import type { Contract } from "./contract.ts";
import { refusal } from "./errors.ts";
import type { Snapshot } from "./evidence.ts";
import type { Approved } from "./protection/approval.ts";
import type { Quota } from "./quota.ts";
import type { Drafting } from "./spec/draft.ts";
import { type Queue, UNFINISHED_QUEUES } from "./todo.ts";

export type GoalStatus = "needs_clarification" | "ready" | "active" | "done" | "cancelled";

/** What is known of one criterion. */
export interface Standing {
  /** Null until its check has been tried on the goal's start. */
  redAtStart: boolean | null;
  /** The ratchet: while this is set, no turn that makes it fail is accepted. */
  proven: boolean;
  last: { tree: string; passed: boolean; evidence: string } | null;
  /** How many reviews in a row it has failed. */
  refusals?: number;
  /** A reviewer was to judge it, and the owner's word settled it instead. */
  byOwner?: boolean;
  /** No reviewer judged it: the goal's capability did, from what Pawl saw. */
  byRule?: boolean;
}

/** Something outside the work that stops all of it. */
export interface Fault {
  kind: "project" | "setup" | "check" | "base" | "branch" | "reported" | "probe" | "merge";
  message: string;
  hint: string;
  output: string;
}

/** The newest of a goal's commits whose content the owner has. Landing brings over what came after it. */
export interface Anchor {
  commit: string;
  /** The content is in their files, and the commit is on no branch of theirs. */
  uncommitted: boolean;
  /** The checkout that got it. Null for the goal's start. */
  checkout: string | null;
  /** The checkout got only the goal's own diff, and lacks something of what the goal began from. */
  incomplete?: boolean;
}

/** All that moves when a goal takes in its base branch, beside its head. */
export interface BaseMerge {
  /** The owner's own new commits lie between these. Any of the goal's that the branch has taken come before `from`. */
  from: string;
  tip: string;
  /** The goal's origin and anchor, with the branch's changes. */
  origin: string;
  anchor: Anchor;
}

export interface HostChoice {
  name: string;
  /** The shell host's program. */
  command: string | null;
}

/** Row counts, kept on the goal so that no command has to count rows. */
export interface Tally {
  todos: Record<Queue, number>;
  openGates: number;
  blockingGates: number;
}

export interface Goal {
  id: string;
  /** The project's root folder on this machine. */
  project: string;
  /** Set when machines share the project, and never stored. `remote` is null on one that has no clone of it. */
  shared?: { name: string; url: string; remote: string | null };
  status: GoalStatus;
  /** The owner called it done, whatever its proof says. */
  closed: boolean;
  contract: Contract;
  quota: Quota;
  /** The `compute` that resuming restores. */
  computeBeforePause: number;
  standings: Record<string, Standing>;
  /** A finished todo's check was red at the start, so the work proved something. */
  todoWentGreen: boolean;
  /** The tree and revision that the owner approved. */
  signedOff: string | null;
  /** The expected outputs of the steps that cover a criterion which is judged. */
  deliverables: string[];
  /** The start of those, as one tree has them, for the owner's card. */
  preview: { tree: string; text: string } | null;
  /** The words that it was drafted from. */
  firstWords: string | null;
  /** Set while a contract, or an amendment to it, waits to be confirmed. */
  drafting: Drafting | null;
  capability: Mandate | null;
  /** It came from an export, and none of its commands runs until the owner approves this gate. */
  importGate?: string;
  /** It came from an export, and these commits of its were not in the repository. */
  lacks?: string[];

  start: Snapshot | null;
  /** The checkout that `start` was taken from, unless that is the project's own folder. */
  startCheckout?: string;
  /** The newest accepted work. The branch follows this, never the other way round. */
  head: Snapshot | null;
  /** The checkout that `head` is a snapshot of, when it came from a hand-driven turn. */
  headCheckout: string | null;
  anchor: Anchor | null;
  baseBranch: string | null;
  /** The base branch's commit that the goal has, and its own start with that commit's changes. */
  base: { tip: string; origin: string } | null;
  /** The todo that resolves a conflict with the base branch. Nothing more is merged while it is unfinished. */
  mergeTodo: string | null;
  hasBranch: boolean;
  approved: Approved;
  /** Hand-driven work was refused for its change to protected files, which may still be in a checkout. */
  hasRefusedEdits: boolean;
  /** The latest checks that failed and then passed on one tree. */
  flaky: string[];

  host: HostChoice | null;
  /** Takes the turns while `host` cannot. */
  fallback: HostChoice | null;
  /** Judges review criteria, where the owner has named one. */
  reviewer: HostChoice | null;
  /** Where its latest turn stands in the order that goals share. */
  place: number | null;
  rest: { until: number; reason: string } | null;
  fault: Fault | null;
  repairUsed: boolean;
  /** Failed turns in a row that had no todo. */
  failures: number;
  /** Plan turns since a todo was last finished. */
  idlePlans: number;
  handoff: string | null;
  /** The owner has withdrawn the corrections up to this note. */
  correctionsAfter: number;

  liveMonitors: string[];
  /** When the first of them is due. */
  pollAt: number | null;
  liveTurns: string[];
  /** When the first live lease runs out. */
  leaseUntil: number | null;
  /** Open gates that hold the whole goal. */
  heldBy: string[];
  tally: Tally;
  /** The last number given to each kind of row. */
  seq: { todo: number; gate: number; turn: number; monitor: number; note: number; draft: number; event: number };
  /** When work was last accepted or written back. */
  workedAt: number | null;
  createdAt: number;
  /** When it last became done. Null while it is not. */
  doneAt: number | null;
}

export function newGoal(id: string, project: string, contract: Contract, quota: Quota, now: number): Goal {
  return {
    id,
    project,
    status: "ready",
    closed: false,
    contract,
    quota,
    computeBeforePause: 1,
    standings: {},
    todoWentGreen: false,
    signedOff: null,
    deliverables: [],
    preview: null,
    firstWords: null,
    drafting: null,
    capability: null,
    start: null,
    head: null,
    headCheckout: null,
    anchor: null,
    baseBranch: null,
    base: null,
    mergeTodo: null,
    hasBranch: false,
    approved: { commit: null, since: [] },
    hasRefusedEdits: false,
    flaky: [],
    host: null,
    fallback: null,
    reviewer: null,
    place: null,
    rest: null,
    fault: null,
    repairUsed: false,
    failures: 0,
    idlePlans: 0,
    handoff: null,
    correctionsAfter: 0,
    liveMonitors: [],
    pollAt: null,
    liveTurns: [],
    leaseUntil: null,
    heldBy: [],
    tally: {
      todos: {
        ready: 0,
        plan: 0,
        leased: 0,
        gated: 0,
        parked: 0,
        owner: 0,
        after: 0,
        watched: 0,
        done: 0,
        cancelled: 0,
      },
      openGates: 0,
      blockingGates: 0,
    },
    seq: { todo: 0, gate: 0, turn: 0, monitor: 0, note: 0, draft: 0, event: 0 },
    workedAt: null,
    createdAt: now,
    doneAt: null,
  };
}

export function isFinished(goal: Pick<Goal, "status">): boolean {
  return goal.status === "done" || goal.status === "cancelled";
}

export function isUnconfirmed({ status }: Pick<Goal, "status">): boolean {
  return status === "needs_clarification" || status === "ready";
}

/** Drafts and edits are numbered together. */
export function nextRevision({ contract, seq }: Goal): number {
  return Math.max(contract.revision, seq.draft) + 1;
}

export function isOpenEnded(goal: Goal): boolean {
  return goal.contract.criteria.length === 0;
}

export function todosLeft(tally: Tally): number {
  return UNFINISHED_QUEUES.reduce((sum, queue) => sum + tally.todos[queue], 0);
}

/** Open-ended, with nothing to do: as done as a run can make it. */
export function isIdle(goal: Goal): boolean {
  return isOpenEnded(goal) && todosLeft(goal.tally) === 0;
}

export function branchOf(goalId: string): string {
  return `pawl/${goalId}`;
}

/** The commit that the goal's own work is measured from. Null before it has begun. */
export function originOf(goal: Goal): string | null {
  return goal.base?.origin ?? goal.start?.commit ?? null;
}

/** Its accepted work, or what that began on, is not in the repository. */
export function lacksWork({ lacks, start, head }: Goal): boolean {
  return lacks?.some((commit) => commit === head?.commit || commit === start?.commit) ?? false;
}

export function hasMergedBase(goal: Goal): boolean {
  return originOf(goal) !== (goal.start?.commit ?? null);
}

/** A fault that the base branch brought is work like any regression, and needs no leave to be mended. */
export function mayRepair({ contract, fault }: Goal): boolean {
  return contract.selfRepair || fault?.kind === "merge";
}

/** The remote may have squashed the work, so landing it too would put it on the owner's branch a second time. */
export function isOnRemote({ status, capability }: Goal): boolean {
  return status === "done" && capability?.isPushed === true;
}

export function hasUnlandedWork(goal: Goal): boolean {
  return goal.head !== null && goal.head.commit !== goal.anchor?.commit && !isOnRemote(goal);
}

/** It has work to do, or to land. */
export function isCurrent(goal: Goal): boolean {
  return !isFinished(goal) || (goal.status === "done" && hasUnlandedWork(goal));
}

/** A goal's id names a git branch and a folder, so it must be valid as both. */
export function isGoalId(id: string): boolean {
  return /^[\p{L}\p{N}][\p{L}\p{N}._-]*$/u.test(id) && !/\.\.|\.$|\.lock$/.test(id);
}

/** An id made of the first words of a text. */
export function slug(text: string): string {
  const [first = "goal", ...rest] = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  let id = [...first].slice(0, 24).join("");
  for (const word of rest) {
    if (id.length + word.length >= 32) break;
    id += `-${word}`;
  }
  return id;
}

export function requireNotCancelled(goal: Goal): void {
  if (goal.status !== "cancelled") return;
  throw refusal("goal_cancelled", `The goal ${goal.id} is cancelled.`, "Start another with: pawl goal add OBJECTIVE");
}

/** The goal's hosts, the preferred one first. */
export function hostsOf({ host, fallback }: Goal): string[] {
  return [host, fallback].flatMap((choice) => choice?.name ?? []);
}
