import { criterionOf } from "./capability/capability.ts";
import { type Criterion, checkedOf } from "./contract.ts";
import { iso, isoOrNull, SECOND } from "./duration.ts";
import type { Evidence, Snapshot } from "./evidence.ts";
import type { Gate } from "./gate.ts";
import { type Goal, todosLeft } from "./goal.ts";
import { isAllProven, judgeOf, type Proof, proofOf, signOffSubject, standingOf } from "./proof.ts";
import type { Cost } from "./spent.ts";
import type { Todo } from "./todo.ts";

/** A receipt is a saved format. Every later Pawl reads this version as it is read now. */
export const RECEIPT_VERSION = 1;

/** Entries in each of a receipt's lists. */
const MOST = 1_000;

/** `closed` is the owner's word, which needs no proof. */
export const OUTCOMES = ["done", "closed", "cancelled", "unfinished"] as const;

/** A command that lost a secret or a private path is `masked`. It is not the one that ran, so it is never run. */
export interface ShownCommand {
  command: string;
  masked: boolean;
}

interface CriterionClaim extends ShownCommand {
  id: string;
  /** Null when it was never tried on the start. */
  red_before: boolean | null;
  proof: Proof;
  /** That of its latest run. */
  tree: string | null;
}

/** The part of a receipt that any clone can check again. */
export interface Claims {
  outcome: (typeof OUTCOMES)[number];
  start: Snapshot | null;
  head: Snapshot | null;
  setup: ShownCommand | null;
  timeout_seconds: number;
  criteria: CriterionClaim[];
}

export interface Receipt extends Claims {
  format: "pawl-receipt";
  version: number;
  goal: { id: string; objective: string; revision: number; todos_left: number; open_gates: number };
  /** The goal's own work. `files` is null when the project could not be read. */
  diff: { from: string; to: string; files: number | null } | null;
  /** The owner's files that checks had beside the tree. */
  copied: string[];
  criteria: (CriterionClaim & { text: string; exit_code: number | null; ran_at: string | null })[];
  /** Todos whose own check was red before, and passed when they were done. */
  red_todos: { id: string; title: string; command: string }[];
  test_changes: { gate: string; from: string | null; to: string | null; files: string[]; at: string | null }[];
  unprotected: string[];
  decisions: { gate: string; title: string; answer: string; by: "owner" | "default"; at: string | null }[];
  /** What no check shows. A `todo` and a `criterion` are named by `id`. */
  only_claimed: { kind: "todo" | "criterion" | "sign_off" | "test_edit" | "closed"; id: string | null; text: string }[];
  flaky: string[];
  cost: Cost;
  /** How many entries each list lacks. */
  left_out: Record<"red_todos" | "test_changes" | "decisions" | "only_claimed", number>;
}

interface ReceiptSources {
  /** Protected files that differ from the approved ones. The checks pass either way. */
  unapproved: readonly string[];
  goal: Goal;
  /** The latest run of each criterion. */
  evidence: Evidence[];
  doneTodos: Todo[];
  /** Answered or defaulted, the latest first. */
  gates: Gate[];
  diff: Receipt["diff"];
  cost: Cost;
}

function outcomeOf(goal: Goal): Claims["outcome"] {
  if (goal.status === "cancelled") return "cancelled";
  if (goal.status !== "done") return "unfinished";
  return goal.closed ? "closed" : isAllProven(goal) ? "done" : "unfinished";
}

const DOUBTS: Record<Proof, string> = {
  fresh: "was not seen to fail before the work, so it shows only that nothing broke",
  stale: "passed on an older tree, and has not run on the newest",
  failing: "fails",
  none: "has never run",
};

/** An errand is done only once the goal's checks pass on its work. */
function wentGreen({ verified, errand, redAtStart, check }: Todo): boolean {
  return (errand ? errand.lands !== false : verified) && redAtStart === true && check !== null;
}

function onlyClaimed({ goal, doneTodos, unapproved }: ReceiptSources): Receipt["only_claimed"] {
  const claimed: Receipt["only_claimed"] = [];
  const wasRed = (criterion: Criterion): boolean =>
    standingOf(goal, criterion).redAtStart ||
    doneTodos.some((todo) => todo.errand && wentGreen(todo) && todo.check === criterion.check);
  if (outcomeOf(goal) === "closed") claimed.push({ kind: "closed", id: null, text: "The owner closed the goal" });
  if (goal.signedOff === signOffSubject(goal) && goal.contract.criteria.every(({ verify }) => verify === "check")) {
    claimed.push({ kind: "sign_off", id: null, text: "The owner signed it off, since no check was red before" });
  }
  for (const criterion of goal.contract.criteria) {
    const [{ id }, proof] = [criterion, proofOf(goal, criterion)];
    if (criterion.verify !== "check") {
      const isOwn = criterion === criterionOf(goal) && (proof !== "fresh" || standingOf(goal, criterion).byRule);
      const reviewer = isOwn ? `the ${goal.capability?.name} capability` : "a reviewing model";
      const judge = judgeOf(goal, criterion) === "review" ? reviewer : "the owner";
      const standing =
        isOwn && proof === "none" && goal.status === "active"
          ? "is still to come"
          : `${proof === "fresh" ? "was accepted" : "is not accepted"} by ${judge}`;
      claimed.push({ kind: "criterion", id, text: `${id} ${standing}, and has no check: ${criterion.text}` });
    } else if (proof !== "fresh" || !wasRed(criterion)) {
      claimed.push({ kind: "criterion", id, text: `${id} ${DOUBTS[proof]}` });
    }
  }
  for (const file of unapproved) {
    claimed.push({
      kind: "test_edit",
      id: null,
      text: `A protected file changed, and the owner was not asked: ${file}`,
    });
  }
  const unproven = doneTodos.filter(
    (todo) => !todo.errand && (!todo.verified || (todo.check !== null && !todo.redAtStart)),
  );
  return claimed.concat(
    unproven.map(({ id, title, verified }) => {
      const why = verified ? "Done, by a check that was not red before" : "Done, with no check to show it";
      return { kind: "todo", id, text: `${why}: ${title}` };
    }),
  );
}

export function receiptOf(sources: ReceiptSources): Receipt {
  const { goal, evidence, doneTodos, gates, diff, cost } = sources;
  const { contract, tally } = goal;
  const runOf = (criterion: Criterion): Evidence | undefined =>
    evidence.find(({ id }) => id === standingOf(goal, criterion).last?.evidence);
  const isTestChange = (gate: Gate): boolean =>
    gate.cause === "test_change" && gate.status === "answered" && gate.answer === "accept";
  const left_out = { red_todos: 0, test_changes: 0, decisions: 0, only_claimed: 0 };
  const first = <T>(name: keyof typeof left_out, list: T[]): T[] => {
    left_out[name] = Math.max(0, list.length - MOST);
    return list.slice(0, MOST);
  };
  return {
    format: "pawl-receipt",
    version: RECEIPT_VERSION,
    outcome: outcomeOf(goal),
    goal: {
      ...{ id: goal.id, objective: contract.objective, revision: contract.revision },
      ...{ todos_left: todosLeft(tally), open_gates: tally.openGates },
    },
    start: goal.start && { commit: goal.start.commit, tree: goal.start.tree },
    head: goal.head && { commit: goal.head.commit, tree: goal.head.tree },
    diff,
    setup: contract.setup === null ? null : { command: contract.setup, masked: false },
    timeout_seconds: Math.ceil(contract.checkTimeoutMs / SECOND),
    copied: contract.copy,
    criteria: checkedOf(contract).map((criterion) => {
      const [{ redAtStart, last }, run] = [standingOf(goal, criterion), runOf(criterion)];
      return {
        ...{ id: criterion.id, text: criterion.text, command: criterion.check, masked: false },
        ...{ red_before: redAtStart, proof: proofOf(goal, criterion), tree: last?.tree || null },
        ...{ exit_code: run?.exitCode ?? null, ran_at: run ? iso(run.at) : null },
      };
    }),
    red_todos: first("red_todos", doneTodos.filter(wentGreen)).map(({ id, title, check }) => ({
      id,
      title,
      command: check ?? "",
    })),
    test_changes: first("test_changes", gates.filter(isTestChange)).map(({ id, change, decidedAt }) => ({
      ...{ gate: id, from: change?.restored ?? null, to: change?.candidate ?? null },
      ...{ files: change?.files ?? [], at: isoOrNull(decidedAt) },
    })),
    unprotected: contract.unprotect,
    decisions: first(
      "decisions",
      gates.filter((gate) => !isTestChange(gate)),
    ).map(({ id, title, answer, status, decidedAt }) => ({
      ...{ gate: id, title, answer: answer ?? "" },
      ...{ by: status === "defaulted" ? "default" : "owner", at: isoOrNull(decidedAt) },
    })),
    only_claimed: first("only_claimed", onlyClaimed(sources)),
    flaky: [...new Set([...goal.flaky, ...evidence.filter((run) => run.flaky).map((run) => run.command)])],
    cost,
    left_out,
  };
}
