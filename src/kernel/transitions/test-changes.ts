import { checkedOf } from "../contract.ts";
import type { Gate, Question } from "../gate.ts";
import type { GoalState } from "../goal-state.ts";
import type { HostResult } from "../host-report.ts";
import { testChangeFault } from "../judge.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { proofOf, standingOf, todoWasRed } from "../proof.ts";
import type { TestChange } from "../protection/approval.ts";
import { clip, clipBytes, quoted, shellWord, some } from "../text.ts";
import type { Todo } from "../todo.ts";
import { addApproval } from "./approvals.ts";
import { openGates, raise, withdraw } from "./gates.ts";
import { options } from "./own-gates.ts";
import { addTodo } from "./todos.ts";

const ABOUT_TESTS = /\b(tests?|specs?|checks?|assert\w*|snapshots?|protected)\b|测试|断言/i;
const YES_OR_NO =
  /\b(yes|no|accept|refuse|approve|reject|allow|keep|leave|change|update|delete|remove|skip|fix|tests?)\b|是|否|同意|拒绝|保留|修改/i;

/** A choice among other things is a decision that neither answer to the gate would make. */
function isYesOrNo(options: readonly string[]): boolean {
  return options.length <= 2 && options.some((option) => YES_OR_NO.test(option));
}

/** The questions that only ask for what the gate grants. They are quoted there, so that the owner is asked once. */
export function askingFor(change: TestChange, questions: readonly Question[]): Question[] {
  const isRefused = testChangeFault(change) !== undefined;
  const isAbout = (words: string): boolean =>
    ABOUT_TESTS.test(words) || change.files.some((file) => words.includes(file));
  return questions.filter(({ title, detail, options }) =>
    options.length === 0
      ? (isRefused && questions.length === 1) || isAbout(`${title} ${detail}`)
      : isRefused && isAbout(title) && isYesOrNo(options),
  );
}

/** An agent that stops to ask is asking about its change if that would be refused, or if it says so. */
export function isAskedFor(change: TestChange, { questions }: HostResult): boolean {
  return testChangeFault(change) !== undefined || questions.length === 0 || askingFor(change, questions).length > 0;
}

/** Shows the owner the diff. With no todo, it is accepted work whose effect only a later check brought out. */
export function raiseTestChangeGate(
  state: GoalState,
  todo: Todo | null,
  change: TestChange,
  said: HostResult | null,
): void {
  const { base, candidate, restored, files, approval, diff, failing } = change;
  const reasons = [
    said?.summary ?? [],
    askingFor(change, said?.questions ?? [])
      .slice(0, SIZE.questionsPerTurn)
      .map((q) => `${q.title} ${q.detail}`),
  ];
  const shown = clipBytes(diff, SIZE.diffBytes);
  const detail = [
    `The work${todo ? ` on ${quoted(todo.title)}` : ""} changes protected files. ${testChangeFault(change) ?? ""}`.trim(),
    reasons.flat().map((words) => `The agent says: ${quoted(words, SIZE.title)}`),
    shown === diff ? [] : `The whole diff: git diff ${restored.slice(0, 12)} ${candidate.slice(0, 12)}`,
    "",
    shown,
  ];
  // An agent that asked has not said that it is done. Only a check that goes from red to green can say so for it.
  const canProve = todo !== null && todoWasRed(state.goal, todo);
  const outcome = said?.outcome === "ask" ? (canProve ? "done" : "progress") : said?.outcome;
  const result = said && outcome ? { ...said, outcome, questions: [], notes: [] } : null;
  const asking = {
    title: `Accept the change to ${clip(some(files, 2), 200)}?`,
    detail: detail.flat().join("\n"),
    options: options({
      accept: "Approve these files; the work is verified and lands with no new paid turn",
      refuse: "Put the files back, and let the work go on",
    }),
    kind: "acceptance",
    change: { base, candidate, restored, files, approval, result },
  };
  const subject = todo ? `${todo.id} ${candidate}` : (failing?.command ?? "");
  raise(state, subject, { cause: "test_change", ...asking }, todo ? [todo] : "goal");
}

/** Counts a refusal. True when it is the one that goes to the owner. */
export function escalates(todo: Todo): boolean {
  return ++todo.refusedTestChanges >= PATIENCE.refusedTestChanges;
}

/** Has held work judged again, for nothing. What failed only with the old files is tried again. */
function release({ goal }: GoalState, todo: Todo | undefined, { change, holds }: Gate): void {
  if (todo) Object.assign(todo, { lastFailure: null, failures: 0 });
  if (todo?.kept && change?.result) todo.kept.unjudged = change.result;
  for (const criterion of holds === "goal" ? checkedOf(goal.contract) : []) {
    if (proofOf(goal, criterion) === "failing")
      goal.standings[criterion.id] = { ...standingOf(goal, criterion), last: null };
  }
}

/** Other files are protected now, so the gates about the old ones have lost their reason. */
export function rejudgeHeldWork(state: GoalState): void {
  for (const gate of openGates(state, ["test_change"])) {
    withdraw(state, [gate], "Other files are protected now.");
    release(state, state.rows("todo", gate.todos)[0], gate);
  }
}

export function answerTestChange(state: GoalState, answer: string, [todo]: Todo[], gate: Gate): void {
  const { change, subject, holds } = gate;
  if (!change) return;
  const { goal } = state;
  const { base, candidate, restored, files, result } = change;
  if (todo) Object.assign(todo, { refusedTestChanges: 0, failures: 0 });
  if (answer === "accept") {
    // It holds for other todos only once the work has landed, or their code would be tried against tests that it lacks.
    if (todo) todo.acceptedTestChanges.push({ ...change.approval, files });
    else addApproval(state, { ...change.approval, files });
    release(state, todo, gate);
    return;
  }
  const title = clip(`Make ${subject} pass with the protected files as they were`, SIZE.title);
  const next = holds === "goal" ? addTodo(state, { title, check: subject }) : todo;
  if (!next) return;
  // By hand the files are in a checkout, which Pawl never touches.
  const isByHand = todo ? result === null : !goal.hasBranch;
  const undo = `Put them back: git diff --binary ${candidate.slice(0, 12)} ${restored.slice(0, 12)} | git apply`;
  const reason = `The owner refused the change to ${some(files.map(shellWord))}. ${isByHand ? undo : "They have been put back."}`;
  next.lastFailure = { reason, output: "" };
  if (!isByHand) next.kept = { commit: restored, base, conflicts: [] };
}
