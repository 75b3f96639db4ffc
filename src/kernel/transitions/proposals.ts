import { defaultVia } from "../attention.ts";
import type { Call } from "../capability/call.ts";
import {
  type Consulted,
  criterionOf,
  isStepDue,
  isUnchecked,
  type Mandate,
  type Proposals,
  type ProposedErrand,
  type ProposedGate,
} from "../capability/capability.ts";
import { outsideOf, type Reading } from "../capability/outside.ts";
import { checksAt, lastNumberOf } from "../contract.ts";
import { type PawlError, refusal } from "../errors.ts";
import { type Evidence, passed, reviewEvidence } from "../evidence.ts";
import { type Goal, requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { silentlyDone } from "../host-report.ts";
import { PATIENCE, SIZE } from "../limits.ts";
import { UNTRIED } from "../proof.ts";
import { unfinishedTodos } from "../queues.ts";
import { clip } from "../text.ts";
import { amend } from "./amend.ts";
import { proposeEffect, type ShownEffect, withdrawEffects } from "./effects.ts";
import { openGates, raise, recordAnswer, withdraw } from "./gates.ts";
import { cancelGoal } from "./goals.ts";
import { recordRuns } from "./results.ts";
import { addTodo, cancelTodos } from "./todos.ts";
import { proposeMonitor, type ShownMonitor, withdrawMonitors } from "./watches.ts";

type Engagement = Pick<
  Mandate,
  "name" | "criterion" | "leads" | "data" | "credentials" | "isHostless" | "isPushed" | "started"
>;

/** Proposals whose calls have been put in words. */
export type ShownProposals = Omit<Proposals, "monitors" | "effects"> & {
  monitors: ShownMonitor[];
  effects: ShownEffect[];
};

export function requireFreeFor({ id, capability }: Goal, name: string): void {
  if (!capability || capability.name === name) return;
  const message = `The goal ${id} already has the capability ${capability.name}, and a goal has only one.`;
  throw refusal("capability_taken", message, "Use another goal for this one.");
}

/** Gives a capability its part in the goal, and the contract the criterion that it answers for. */
export function engage(state: GoalState, wanted: Engagement): void {
  const { goal } = state;
  requireNotCancelled(goal);
  requireFreeFor(goal, wanted.name);
  goal.capability ??= { ...wanted, revision: 0, out: 0, ended: [], heard: [], waits: null };
  if (criterionOf(goal)) return;
  const { criteria } = goal.contract;
  const id = `C${lastNumberOf(criteria) + 1}`;
  const added = [...criteria, { id, text: wanted.criterion, verify: "review", check: null, at: "end" } as const];
  // Before its first event a goal has no contract to revise.
  if (goal.seq.event === 0) goal.contract.criteria = added;
  else amend(state, { criteria: added });
}

/** A check that every turn is held to, which Pawl has just seen fail on this tree. */
function redCheckOn({ contract }: Goal, tree: string, runs: readonly Evidence[]): string | undefined {
  return checksAt(contract, "turn").find((check) => {
    const own = runs.filter((run) => run.tree === tree && run.command === check && run.purpose === "check");
    return own.length > 0 && !own.some(passed);
  });
}

function addErrand(state: GoalState, proposed: ProposedErrand, runs: readonly Evidence[]): void {
  const { title, paths, priority, follows, from, asIs, host = null, subjects = [], ...errand } = proposed;
  const carriesGoalChecks = errand.role === "work" && !isUnchecked(errand);
  const todo = addTodo(state, { title: clip(title, SIZE.title), paths, priority, carriesGoalChecks }, "agent");
  // Whether a turn that changes nothing is any good is for the capability to say.
  Object.assign(todo, { errand: { ...errand, host, subjects, outcome: null }, hasWork: true });
  if (from)
    todo.kept = { commit: from.commit, base: from.base, conflicts: [], unjudged: asIs ? silentlyDone() : undefined };
  for (const earlier of state.rows("todo", follows ? [follows] : [])) {
    const { kept, lastFailure, attempts, handoff, answers, askedPermission, refusedTestChanges } = earlier;
    Object.assign(todo, { lastFailure, attempts, handoff, answers, askedPermission, refusedTestChanges });
    if (kept && !from) todo.kept = { ...kept, unjudged: undefined };
    if (earlier.redAtStart && carriesGoalChecks) Object.assign(todo, { check: earlier.check, redAtStart: true });
  }
  // Work that starts from a failing test, and is accepted, has turned a check green. The receipt says so.
  const red = from && carriesGoalChecks ? redCheckOn(state.goal, from.tree, runs) : undefined;
  if (red) Object.assign(todo, { check: red, redAtStart: true });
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
    ...(proof.by === "rule" && { byRule: true }),
    last: { tree, passed: true, evidence: id },
  };
}

/** Forgets what the capability has now been shown. */
function takeSeen(state: GoalState, capability: Mandate, seen: Consulted): void {
  recordRuns(state, seen.runs);
  for (const { errand } of state.rows("todo", seen.ended)) if (errand) errand.outcome = null;
  capability.revision += 1;
  capability.ended = capability.ended.filter((id) => !seen.ended.includes(id));
  capability.heard = capability.heard.filter((id) => !seen.heard.some((gate) => gate.id === id));
  capability.outside?.readings.splice(0, seen.step?.readings ?? 0);
  capability.outside?.results.splice(0, seen.step?.results ?? 0);
}

function requireWithinBounds(state: GoalState, capability: Mandate, isStep: boolean): void {
  const goal = state.countedGoal();
  const fault = (message: string): PawlError =>
    refusal("bad_proposal", message, "Mend the capability, then run again.");
  if (goal.liveMonitors.length > SIZE.liveMonitors || outsideOf(goal).effects.length > SIZE.liveEffects)
    throw fault(
      `The capability ${capability.name} proposes more than ${SIZE.liveMonitors} monitors or ${SIZE.liveEffects} effects at once.`,
    );
  const idleSteps = isStep && isStepDue(goal) ? (capability.idleSteps ?? 0) + 1 : 0;
  if (idleSteps > PATIENCE.idleSteps)
    throw fault(`The capability ${capability.name} steps on and on, and proposes nothing to wait for.`);
  capability.idleSteps = idleSteps || undefined;
}

/** What has just answered would be hammered if it were asked again at once. A job is work, and no poll. */
function paced(monitor: ShownMonitor, readings: readonly Reading[]): ShownMonitor {
  const { subject, call, everyMs = PATIENCE.pollMs } = monitor;
  const isAgain = readings.some((each) => each.subject === subject && each.status !== "withdrawn");
  return isAgain && call.via !== "job" ? { afterMs: everyMs, ...monitor } : monitor;
}

/** From now on the goal's hosts and checks do not get them. */
function withhold(capability: Mandate, calls: readonly Call[]): void {
  const names = new Set([capability, ...calls].flatMap(({ credentials = [] }) => credentials));
  if (names.size > 0) capability.credentials = [...names];
}

/** Takes all of a capability's proposals, or none of them when what they were made from has changed. */
export function takeProposals(state: GoalState, seen: Consulted, proposals: ShownProposals): boolean {
  const { capability } = state.goal;
  const { entries = [], withdrawn = [], dropped = [], errands = [], monitors, effects } = proposals;
  if (capability?.revision !== seen.revision) return false;
  if (seen.heard.some(({ id, answer }) => state.gate(id).answer !== answer)) return false;
  const readings = [...outsideOf(state.goal).readings];
  takeSeen(state, capability, seen);
  if (proposals.data !== undefined) capability.data = proposals.data;
  capability.waits = proposals.waits ?? null;
  state.entries.push(...entries);
  for (const note of proposals.notes ?? []) state.note({ kind: "lesson", agent: null, turn: null, ...note });
  state.emit("capability.proposed", { name: capability.name, entries: entries.map(({ id }) => id) });
  if (proposals.cancel && state.goal.status === "active") cancelGoal(state);
  if (state.goal.status === "cancelled") return true;

  const moot = openGates(state, ["capability"]).filter(({ subject }) => withdrawn.includes(subject));
  withdraw(state, moot, "Its reason had gone.");
  withdrawMonitors(state, withdrawn);
  withdrawEffects(state, withdrawn);
  if (capability.out > 0 && dropped.length > 0) drop(state, dropped);
  for (const gate of proposals.gates ?? []) addGate(state, gate);
  for (const { title, detail, paths, priority } of proposals.todos ?? []) {
    const expectedOutput = detail === undefined ? null : clip(detail, SIZE.detail);
    addTodo(
      state,
      { title: clip(title, SIZE.title), expectedOutput, paths, priority, carriesGoalChecks: true },
      "agent",
    );
  }
  for (const errand of errands) addErrand(state, errand, seen.runs);
  capability.out += errands.length;
  withhold(
    capability,
    [...monitors, ...effects, ...effects.map(({ readBack }) => readBack)].map(({ call }) => call),
  );
  for (const monitor of monitors) proposeMonitor(state, paced(monitor, readings));
  for (const effect of effects) proposeEffect(state, effect);
  if (capability.outside) capability.outside.stepped = seen.step?.mark ?? null;
  if (proposals.proof !== undefined) prove(state, capability.name, proposals.proof, seen.tree);
  requireWithinBounds(state, capability, seen.step !== null);
  return true;
}
