import { checkedOf } from "../contract.ts";
import { couldNotStart, type Evidence, howItEnded, passed, type Snapshot } from "../evidence.ts";
import { type Fault, type Goal, lacksWork, todosLeft } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { baseFault, basisOf } from "../judge.ts";
import { criteriaDue, isPreviewDue, standingOf } from "../proof.ts";
import type { Approval, TestChange } from "../protection/approval.ts";
import { unfinishedTodos } from "../queues.ts";
import { quoted } from "../text.ts";
import type { Todo } from "../todo.ts";
import { addApproval } from "./approvals.ts";
import { clearFault, reportFault } from "./health.ts";
import { recordResult, recordRuns } from "./results.ts";
import { raiseTestChangeGate } from "./test-changes.ts";

/** The checks that Pawl must run, at no charge, to know where a goal stands before it judges or plans work. */
export interface SurveyPlan {
  basis: string;
  todo: string | null;
  onStart: string[];
  onHead: string[];
  /** After a fault, remembered passes say nothing. */
  afresh: boolean;
  wantsPreview: boolean;
}

export interface Survey extends SurveyPlan {
  startRuns: Evidence[];
  headRuns: Evidence[];
  /** Setup failed on the newest tree. */
  failedSetup: Evidence | null;
  /** It still works on the start, so the base branch broke it and not the world. */
  isMergesFault?: boolean;
  /** A check passes on the newest tree only because turns changed protected files. */
  testChange: TestChange | null;
  preview?: Goal["preview"];
  /** Every run that led here. */
  runs: Evidence[];
}

/** A fault that a survey may find gone. Only the probe itself ends one of the probe's. */
export function isCheckable(fault: Fault | null): boolean {
  return fault !== null && fault.kind !== "probe";
}

/** Nothing when all is known, or nothing may run. */
export function planSurvey(goal: Goal, todo: Todo | null): SurveyPlan | undefined {
  if (goal.importGate !== undefined || lacksWork(goal)) return undefined;
  const criteria = checkedOf(goal.contract);
  const afresh = isCheckable(goal.fault);
  const untried = criteria.filter((criterion) => standingOf(goal, criterion).redAtStart === null);
  const own = todo?.check && todo.redAtStart === null ? [todo.check] : [];
  const onStart = [...new Set([...untried.map(({ check }) => check), ...own])];
  const onHead = (afresh ? criteria : criteriaDue(goal, todosLeft(goal.tally) === 0)).map(({ check }) => check);
  const wantsPreview = todosLeft(goal.tally) === 0 && isPreviewDue(goal);
  if (onStart.length + onHead.length === 0 && !afresh && !wantsPreview) return undefined;
  return { basis: basisOf(goal, todo), todo: todo?.id ?? null, onStart, onHead, afresh, wantsPreview };
}

export function setupFault(goal: Goal, evidence: Evidence): Fault {
  return {
    kind: "setup",
    message: `Setup failed: ${quoted(evidence.command)} ${howItEnded(evidence)}.`,
    hint: `Mend it and run again, or change it with: pawl goal edit ${goal.id} --setup COMMAND (or --setup none)`,
    output: evidence.output,
  };
}

function startFault(goal: Goal, todo: Todo | null, evidence: Evidence): Fault {
  const edit = todo?.check === evidence.command ? `todo edit ${todo.id}` : `goal edit ${goal.id}`;
  return {
    kind: "check",
    message: `The check ${quoted(evidence.command)} cannot start: it ${howItEnded(evidence)}.`,
    hint:
      `Checks run in a clean checkout. Install what it needs (--setup, --copy), or change it with: pawl ${edit} ` +
      '--check COMMAND. If the work itself is to create it, end the check with "|| false".',
    output: evidence.output,
  };
}

/** A fault that costs money if a turn starts. Once a check has started, a later 127 is the work's doing, and red. */
function faultIn(goal: Goal, todo: Todo | null, survey: Survey): Fault | undefined {
  if (survey.failedSetup)
    return { ...setupFault(goal, survey.failedSetup), kind: survey.isMergesFault ? "merge" : "setup" };
  const dead = survey.headRuns.find((run) => couldNotStart(run) && survey.onStart.includes(run.command));
  if (dead) return startFault(goal, todo, dead);
  for (const criterion of goal.contract.criteria) {
    const { last } = standingOf(goal, criterion);
    const run = survey.headRuns.find(({ command }) => command === criterion.check);
    if (run && !passed(run) && last?.passed && last.tree === run.tree) return baseFault(run);
  }
  return undefined;
}

/** `byHand` is for hand-driven work, where no money is at stake and the checkout may already hold the remedy. */
export function recordSurvey(state: GoalState, survey: Survey, byHand: boolean): void {
  const { goal } = state;
  const todo = state.todoOf(survey);
  recordRuns(state, survey.runs);
  if (survey.basis !== basisOf(goal, todo)) return;

  const fault = faultIn(goal, todo, survey);
  if (fault && (!byHand || fault.kind === "base")) {
    reportFault(state, fault);
    return;
  }
  // No check shows a fault that an agent reported. It ends with its repair, unless that failed and the owner was asked.
  const isMended = goal.fault?.kind !== "reported" || (goal.repairUsed && goal.heldBy.length === 0);
  if (isCheckable(goal.fault) && isMended) clearFault(state);

  // A check that could not be tried on the start, because setup failed there, was not seen red.
  const wasRed = (check: string): boolean => survey.startRuns.some((run) => run.command === check && !passed(run));
  if (todo?.check && survey.onStart.includes(todo.check)) todo.redAtStart = wasRed(todo.check);
  goal.preview = survey.preview ?? goal.preview;
  for (const criterion of checkedOf(goal.contract)) {
    const standing = standingOf(goal, criterion);
    goal.standings[criterion.id] = { ...standing, redAtStart: standing.redAtStart ?? wasRed(criterion.check) };
    const run = survey.headRuns.find(({ command }) => command === criterion.check);
    const weakened = survey.testChange?.failing;
    if (weakened?.command === criterion.check) {
      const last = { tree: goal.head?.tree ?? "", passed: false, evidence: weakened.id };
      goal.standings[criterion.id] = { ...standingOf(goal, criterion), proven: false, last };
    } else if (run) recordResult(state, criterion, run);
  }
  if (survey.testChange) raiseTestChangeGate(state, null, survey.testChange, null);
  state.emit("proof.surveyed", { evidence: survey.runs.map(({ id }) => id) });
}

export interface Start {
  snapshot: Snapshot;
  uncommitted: boolean;
  baseBranch: string | null;
  /** That branch's commit. Null when it has none. */
  baseCommit: string | null;
  /** The checkout whose files it is. */
  root?: string;
}

/** Until its first turn a goal may start over, so that mending the project and running again just works. */
export function setStart(state: GoalState, { snapshot, uncommitted, baseBranch, baseCommit, root }: Start): void {
  const { goal } = state;
  if (goal.start !== null && (goal.seq.turn > 0 || goal.head?.commit === snapshot.commit)) return;
  if (goal.start !== null && (goal.start.tree !== snapshot.tree || goal.head?.tree !== snapshot.tree)) {
    goal.standings = {};
    for (const todo of unfinishedTodos(state)) todo.redAtStart = null;
  }
  Object.assign(goal, {
    start: snapshot,
    head: snapshot,
    headCheckout: root ?? null,
    anchor: { commit: snapshot.commit, uncommitted, checkout: null },
    baseBranch,
    base: baseCommit ? { tip: baseCommit, origin: snapshot.commit } : null,
    approved: { commit: null, since: [] },
  });
  if (root && root !== goal.project) goal.startCheckout = root;
  else delete goal.startCheckout;
  state.emit("goal.started", { commit: snapshot.commit, uncommitted });
}

/** Takes commits that the owner added to the goal's branch as the newest work. What they break is red, not a fault. */
export function adoptHead(state: GoalState, from: string, to: Snapshot, theirs: Approval): boolean {
  const { goal } = state;
  if (goal.head?.commit !== from) return false;
  Object.assign(goal, { head: to, headCheckout: null });
  addApproval(state, theirs);
  state.emit("goal.moved", { commit: to.commit });
  return true;
}
