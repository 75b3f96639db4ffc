import { defaultVia } from "../attention.ts";
import {
  type Consulted,
  criterionOf,
  type Mandate,
  type Proposals,
  type ProposedErrand,
  type ProposedGate,
} from "../capability.ts";
import { lastNumberOf } from "../contract.ts";
import { reviewEvidence } from "../evidence.ts";
import { requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import { UNTRIED } from "../proof.ts";
import { unfinishedTodos } from "../queues.ts";
import { clip } from "../text.ts";
import { amend } from "./amend.ts";
import { openGates, raise, recordAnswer, withdraw } from "./gates.ts";
import { recordRuns } from "./results.ts";
import { addTodo, cancelTodos } from "./todos.ts";

/** Gives a capability its part in the goal, and the contract the criterion that it answers for. */
export function engage(state: GoalState, wanted: Pick<Mandate, "name" | "criterion" | "leads" | "data">): void {
  const { goal } = state;
  requireNotCancelled(goal);
  goal.capability ??= { ...wanted, revision: 0, out: 0, ended: [], heard: [], waits: null };
  if (criterionOf(goal)) return;
  const { criteria } = goal.contract;
  const id = `C${lastNumberOf(criteria) + 1}`;
  const added = [...criteria, { id, text: wanted.criterion, verify: "review", check: null, at: "end" } as const];
  // Before its first event a goal has no contract to revise.
  if (goal.seq.event === 0) goal.contract.criteria = added;
  else amend(state, { criteria: added });
}

function addErrand(state: GoalState, { title, paths, priority, follows, ...errand }: ProposedErrand): void {
  const carriesGoalChecks = errand.role === "work";
  const todo = addTodo(state, { title: clip(title, SIZE.title), paths, priority, carriesGoalChecks }, "agent");
  // Whether a turn that changes nothing is any good is for the capability to say.
  Object.assign(todo, { errand: { ...errand, outcome: null }, hasWork: true });
  for (const earlier of state.rows("todo", follows ? [follows] : [])) {
    const { kept, lastFailure, attempts, handoff, answers, askedPermission, refusedTestChanges } = earlier;
    Object.assign(todo, { lastFailure, attempts, handoff, answers, askedPermission, refusedTestChanges });
    todo.kept = kept && { ...kept, unjudged: undefined };
  }
}

function drop(state: GoalState, dropped: readonly string[]): void {
  for (const todo of unfinishedTodos(state)) {
    if (!todo.errand?.subjects.some((id) => dropped.includes(id))) continue;
    todo.errand.subjects = todo.errand.subjects.filter((id) => !dropped.includes(id));
    if (todo.errand.subjects.length === 0) cancelTodos(state, [todo]);
  }
}

function addGate(state: GoalState, { subject, holds, default: preferred = null, ...asking }: ProposedGate): void {
  const gate = raise(state, subject, { ...asking, cause: "capability", reversible: holds === "nothing" }, holds);
  gate.default = preferred;
  const via = defaultVia(gate, "safe_only");
  if (preferred !== null && via && !gate.undone) recordAnswer(state, gate, preferred, via);
}

function prove(state: GoalState, name: string, proof: NonNullable<Proposals["proof"]>, tree: string | null): void {
  const criterion = criterionOf(state.goal);
  if (!criterion) return;
  if (proof === false || tree === null) {
    delete state.goal.standings[criterion.id];
    return;
  }
  const id = state.newId("evidence");
  const output = clip(proof.reason, SIZE.note);
  const review = { id, command: criterion.text, tree, conditions: name, output, durationMs: 0, at: state.now };
  state.evidence.push(reviewEvidence(review, true));
  state.goal.standings[criterion.id] = {
    ...UNTRIED,
    byOwner: proof.by === "owner",
    last: { tree, passed: true, evidence: id },
  };
}

/** Takes all of a capability's proposals, or none of them when what they were made from has changed. */
export function takeProposals(state: GoalState, seen: Consulted, proposals: Proposals): boolean {
  const { capability, status } = state.goal;
  if (capability?.revision !== seen.revision) return false;
  if (seen.heard.some(({ id, answer }) => state.gate(id).answer !== answer)) return false;
  recordRuns(state, seen.runs);
  for (const { errand } of state.rows("todo", seen.ended)) if (errand) errand.outcome = null;
  Object.assign(capability, {
    data: proposals.data,
    revision: seen.revision + 1,
    ended: capability.ended.filter((id) => !seen.ended.includes(id)),
    heard: capability.heard.filter((id) => !seen.heard.some((gate) => gate.id === id)),
    waits: proposals.waits ?? null,
  });
  state.entries.push(...proposals.entries);
  for (const note of proposals.notes) state.note(note);
  state.emit("capability.proposed", { name: capability.name, entries: proposals.entries.map(({ id }) => id) });
  if (status === "cancelled") return true;

  const moot = openGates(state, ["capability"]).filter(({ subject }) => proposals.withdrawn.includes(subject));
  withdraw(state, moot, "Its reason had gone.");
  if (capability.out > 0 && proposals.dropped.length > 0) drop(state, proposals.dropped);
  for (const gate of proposals.gates) addGate(state, gate);
  for (const errand of proposals.errands) addErrand(state, errand);
  capability.out += proposals.errands.length;
  if (proposals.proof !== undefined) prove(state, capability.name, proposals.proof, seen.tree);
  return true;
}
