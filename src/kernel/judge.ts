import { isUnchecked } from "./capability/capability.ts";
import { checksAt } from "./contract.ts";
import { type Evidence, howItEnded, passed, type Snapshot } from "./evidence.ts";
import type { BaseMerge, Fault, Goal } from "./goal.ts";
import type { GoalState } from "./goal-state.ts";
import type { Leak } from "./leaks/leak.ts";
import { matcher } from "./paths.ts";
import { proofOf, provenCriteria, todoWasRed } from "./proof.ts";
import type { TestChange } from "./protection/approval.ts";
import { liveTurns } from "./queues.ts";
import { quoted, shellWord, some } from "./text.ts";
import { checksOf, type Todo } from "./todo.ts";
import type { ResultKind, Turn } from "./turn.ts";

export type Claim = "done" | "progress";

export interface CheckResult {
  /** The last run on the candidate. */
  evidence: Evidence;
  /** Run only when a proven criterion broke. The base of a merge is the merge, with one side of its conflicts. */
  onBase: Evidence | null;
}

/** A turn's work, merged with the goal's newest. */
export interface Change {
  /** The exact commit that would land. */
  candidate: Snapshot;
  /** The files that the turn changed. */
  changed: string[];
  conflicts: string[];
  /** Changed links that lead into Pawl's worktrees or the owner's checkout, and so to files that the commit lacks. */
  strayLinks?: string[];
  leaks?: Leak[];
  /** Why the capability whose errand it is will not have it. */
  objection?: string | undefined;
  /** Set when the candidate also merges the base branch. What that brings is not among `changed`. */
  merge?: BaseMerge & { conflicts: string[] };
}

/** What Pawl saw of a change. */
export interface Verification extends Change {
  /** What it was verified against, from `basisOf`. */
  basis: string;
  /** Why no check was worth running, from `unfit`. */
  unfit: string | null;
  failedSetup: Evidence | null;
  checks: CheckResult[];
  testChange: TestChange | null;
  /** Every run that led here, reruns included. */
  runs: Evidence[];
}

export interface Verdict {
  kind: ResultKind;
  reason: string;
  /** The output that explains a refusal. */
  output: string;
  fault?: Fault;
  /** Set when this alone is why the work is refused. */
  testChange?: TestChange;
}

export function verdict(kind: ResultKind, reason: string, output = ""): Verdict {
  return { kind, reason, output };
}

/** A verification holds only while the goal's commit, its contract and the todo's check stay as they were. */
export function basisOf(goal: Goal, todo: Todo | null): string {
  return JSON.stringify([goal.head?.commit, goal.contract.revision, todo?.check]);
}

/** The authority checkpoint, for a turn whose lease is live. */
export function gateInTheWay(state: GoalState, turn: Turn): Verdict | undefined {
  const ids = [...state.goal.heldBy, ...(state.todoOf(turn)?.gates ?? [])];
  const [gate] = state.rows("gate", ids.slice(0, 1));
  return gate && verdict("user_action_required", `A gate holds this work: ${gate.title}`);
}

/** The boundary checkpoint. */
export function outOfBounds(state: GoalState, turn: Turn, changed: readonly string[]): string | undefined {
  const { scope } = state.goal.contract;
  const inScope = matcher(scope);
  const outside = changed.filter((path) => !inScope(path));
  if (outside.length > 0) return `It changes files outside the scope (${some(scope)}): ${some(outside, 10)}.`;
  for (const other of liveTurns(state)) {
    const taken = other.id === turn.id || other.paths.length === 0 ? [] : changed.filter(matcher(other.paths));
    if (taken.length > 0) return `It changes files that are leased to ${other.agent}: ${some(taken, 10)}.`;
  }
  return undefined;
}

function emptyClaim(state: GoalState, turn: Turn, claim: Claim, tree: string): string | undefined {
  const { goal } = state;
  const todo = state.todoOf(turn);
  const isSame = tree === goal.head?.tree;
  if (claim === "progress") {
    if (isSame) return "It reports progress but changes nothing.";
    return todo?.trees.includes(tree) ? "It reports progress but only goes back to an earlier tree." : undefined;
  }
  if (turn.host === null || todo === null || !isSame || todo.hasWork || todoWasRed(goal, todo)) return undefined;
  // A chore may find nothing to do this time, and a conflict may be resolved by keeping what the goal has.
  if (todo.recurs || todo.merges) return undefined;
  const hasCheck = checksOf(todo, goal.contract).length > 0;
  return `It says done but changes nothing, and ${hasCheck ? "its check passed before the work" : "has no check"}.`;
}

/** Why a claim fails on the change alone, before any check is worth running. */
export function unfit(state: GoalState, turn: Turn, claim: Claim, change: Change): string | null {
  if (change.conflicts.length > 0) return `It conflicts with the goal's newest work in ${some(change.conflicts)}.`;
  if (change.strayLinks?.length)
    return `It adds links to files that a commit cannot carry: ${some(change.strayLinks)}.`;
  if (change.leaks?.length) {
    const places = change.leaks.map(({ file, line, rule }) => `${file}:${line} (${rule})`);
    return `It adds a secret or something private: ${some(places)}. Take it out, or read it from the environment. If it is harmless, the owner can allow it: pawl config set leaks.allow_paths GLOB`;
  }
  const own = change.changed.filter((path) => !change.merge?.conflicts.includes(path));
  const fault = outOfBounds(state, turn, own) ?? change.objection;
  return fault ?? emptyClaim(state, turn, claim, change.candidate.tree) ?? null;
}

/** Why a change to protected files cannot be accepted without the owner, or nothing. */
export function testChangeFault({ breaches, failing, files }: TestChange): string | undefined {
  if (breaches.length > 0) return `It ${some(breaches, 3)}.`;
  if (!failing) return undefined;
  const old = `With the approved version it ${howItEnded(failing)}.`;
  return `${quoted(failing.command)} passes only with its change to ${some(files)}. ${old}`;
}

function refuseTestChange(goal: Goal, testChange: TestChange | null): Verdict | undefined {
  const fault = testChange && testChangeFault(testChange);
  if (!fault) return undefined;
  const flags = [...goal.contract.unprotect, ...testChange.programs].map((path) => `--unprotect ${shellWord(path)}`);
  const reason = [
    fault,
    "The checks are protected: undo that and mend the code, or ask the owner if they are wrong.",
    testChange.programs.length > 0 &&
      `If that is the program to mend, the owner runs: pawl goal edit ${goal.id} ${flags.join(" ")}`,
  ];
  return { ...verdict("validation_failed", reason.filter(Boolean).join(" "), testChange.failing?.output), testChange };
}

/** An errand has no later turn to finish in, so its progress is held to its checks too. */
function ownChecks({ contract }: Goal, todo: Todo | null, claim: Claim): string[] {
  return todo && (claim === "done" || todo.errand) ? checksOf(todo, contract) : [];
}

/** The checks whose failure would refuse the work. */
export function guardingChecks(goal: Goal, todo: Todo | null, claim: Claim): string[] {
  return [...ownChecks(goal, todo, claim), ...provenCriteria(goal).map(({ check }) => check)];
}

export function checksToRun(goal: Goal, todo: Todo | null, claim: Claim): string[] {
  if (isUnchecked(todo?.errand)) return [];
  return [...new Set([...ownChecks(goal, todo, claim), ...checksAt(goal.contract, "turn")])];
}

export function baseFault(evidence: Evidence): Fault {
  return {
    kind: "base",
    message: `The check ${quoted(evidence.command)} passed before and now fails on the same tree.`,
    hint: "Something that it depends on has changed, such as a service or a tool. Mend that, then run again.",
    output: evidence.output,
  };
}

/** Models propose, code decides: the verdict on a `done` or `progress`, from what Pawl saw and nothing else. */
export function judge(state: GoalState, turn: Turn, claim: Claim, seen: Verification): Verdict {
  const { goal } = state;
  const todo = state.todoOf(turn);
  const refuse = (reason: string, output?: string): Verdict => verdict("validation_failed", reason, output);

  const fault = seen.unfit ?? unfit(state, turn, claim, seen);
  if (fault) return refuse(fault);
  const weakened = refuseTestChange(goal, seen.testChange);
  if (weakened && seen.testChange?.failing === null) return weakened;
  if (seen.failedSetup)
    return refuse(`Setup ${howItEnded(seen.failedSetup)} with this change.`, seen.failedSetup.output);

  const unrun = checksToRun(goal, todo, claim).find((check) => !seen.checks.some((c) => c.evidence.command === check));
  if (unrun !== undefined) return refuse(`The check ${quoted(unrun)} was not run.`);
  const failing = (check: string): CheckResult | undefined =>
    seen.checks.find(({ evidence }) => evidence.command === check && !passed(evidence));

  for (const criterion of provenCriteria(goal)) {
    const { id, check } = criterion;
    const broken = failing(check);
    if (broken?.onBase && !passed(broken.onBase)) {
      // Unless it passed on this very base, it was red before the turn, and a red criterion stops nothing.
      if (seen.merge || proofOf(goal, criterion) !== "fresh") continue;
      const fault = baseFault(broken.onBase);
      return { ...verdict("repair_required", fault.message, fault.output), fault };
    }
    if (broken) {
      const { evidence } = broken;
      return refuse(`It breaks ${id}, which was proven: ${quoted(check)} ${howItEnded(evidence)}.`, evidence.output);
    }
  }
  if (claim === "progress" && !todo?.errand)
    return weakened ?? verdict("validated_progress", "The change is in bounds and breaks nothing proven.");

  if (isUnchecked(todo?.errand))
    return weakened ?? verdict("validated_completion", "It is in bounds. It does not land, so no check ran.");
  const own = todo ? checksOf(todo, goal.contract) : [];
  const red = own.map(failing).find(Boolean)?.evidence;
  if (red) return refuse(`It says done, but ${quoted(red.command)} ${howItEnded(red)}.`, red.output);
  if (todo?.restated)
    return weakened ?? verdict("validated_progress", "The step was changed during the turn, so it stays open.");
  if (todo?.errand?.lands === false)
    return weakened ?? verdict("validated_completion", "It breaks nothing proven, and is kept as a trial.");
  const reason =
    own.length > 0
      ? "Its check passes, and nothing proven broke."
      : "It has no check of its own; nothing proven broke.";
  return weakened ?? verdict("validated_completion", reason);
}
