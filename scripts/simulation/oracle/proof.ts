import type { Evidence } from "../../../src/kernel/evidence.ts";
import { headOf } from "../world.ts";
import { type Invariant, must, mustEqual, rowsOf, type Step } from "./step.ts";

/** The checks that the world ran for what this step took in. */
function runsIn({ book, world }: Step): Evidence[] {
  const surveyed = book.events.flatMap(({ type, data }) => (type === "proof.surveyed" ? data.evidence : []));
  const verified = book.turns.changed.flatMap(([turn, before]) => turn.evidence.slice(before?.evidence.length));
  return [...surveyed, ...verified].flatMap((id) => world.runs.get(String(id)) ?? []);
}

/** Proof is a run that the world made, a reviewer's yes or the owner's, on the very tree that is called done. */
export function freshProof(): Invariant {
  const proofs = new Set<string>();
  const wasEverRed = new Set<string>();
  return (step: Step): void => {
    const { book, told, world } = step;
    const { goal, id } = book;
    const { tree } = headOf(goal);
    for (const run of runsIn(step)) {
      if (run.exitCode === 0) proofs.add(`${id} ${run.command} ${run.tree}`);
      else wasEverRed.add(id);
    }
    const end = told.report?.end;
    if (end?.kind === "answer" && Object(end.value).pass === true) proofs.add(`${id} review ${told.shown}`);
    for (const [gate] of rowsOf(book, "gate.answered", book.gates))
      if (gate.cause === "sign_off" && gate.answer === "approve") proofs.add(`${id} owner ${tree}`);
    for (const [gate] of rowsOf(book, "gate.reopened", book.gates))
      if (gate.cause === "sign_off") proofs.delete(`${id} owner ${tree}`);
    const isProven = (what: string): boolean => proofs.has(`${id} ${what} ${tree}`);

    for (const [todo] of rowsOf(book, "todo.done", book.todos).filter(([todo]) => todo.for === "agent")) {
      const all = goal.contract.criteria.flatMap(({ check, at }) => (check && at === "turn" ? check : []));
      const checks = todo.carriesGoalChecks ? all : [todo.check ?? []].flat();
      for (const check of checks)
        must(isProven(check) && world.passes(check, tree), () => `${todo.id} is done, and ${check} fails on ${tree}.`);
      mustEqual(todo.verified, checks.length > 0, `Whether ${todo.id} is verified`);
    }

    if (book.isFinished) mustEqual([...book.todos.open, ...book.turns.open], [], "The work left in a finished goal");
    if (goal.status !== "done") return;
    const { criteria } = goal.contract;
    for (const { check, verify } of criteria)
      must(isProven(check ?? verify), () => `It is done with no proof of ${check ?? verify} on ${tree}.`);
    must(!book.gates.open.some(({ holds }) => holds !== "nothing"), () => "It is done while a gate holds it.");
    const isOnlyGreen = criteria.length > 0 && criteria.every(({ check }) => check) && !wasEverRed.has(id);
    must(!isOnlyGreen || isProven("owner"), () => "It is done with no sign-off, though no check ever failed.");
    must(criteria.length > 0 || goal.closed, () => "It is open-ended, and done though the owner did not close it.");
  };
}

/** A check that Pawl has seen pass on the goal's work, and that still did, passes after every turn that lands. */
export function ratchet(): Invariant {
  const records = new Map<string, { tree: string; proven: Set<string> }>();
  return (step: Step): void => {
    const { book, world } = step;
    const { tree } = headOf(book.goal);
    const { tree: before, proven } = records.get(book.id) ?? { tree, proven: new Set<string>() };
    const { criteria } = book.goal.contract;
    const runs = runsIn(step);
    const landed = rowsOf(book, "goal.moved", book.turns);
    for (const [turn] of landed) {
      // A slow check is run only when no todo is left.
      for (const { check } of criteria.filter(({ at }) => at === "turn")) {
        if (!check || !proven.has(check) || !world.passes(check, before)) continue;
        const wasSeenRed = runs.some((run) => run.command === check && run.tree === before && run.exitCode !== 0);
        must(wasSeenRed || world.passes(check, tree), () => `${turn.id} landed, and ${check} no longer passes.`);
      }
    }
    const isTakenIn = book.events.some(
      ({ type, data }) => type === "proof.surveyed" || String(data.result_kind).startsWith("validated"),
    );
    const asked = runs.filter((run) => isTakenIn && run.tree === tree);
    for (const { command, exitCode } of asked) exitCode === 0 ? proven.add(command) : proven.delete(command);
    for (const check of proven) if (!criteria.some((it) => it.check === check)) proven.delete(check);
    records.set(book.id, { tree, proven });
  };
}
