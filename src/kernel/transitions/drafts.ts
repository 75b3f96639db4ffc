import { refusal } from "../errors.ts";
import { type HostChoice, isUnconfirmed, nextRevision, requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import { SIZE } from "../limits.ts";
import type { Draft, Drafting, Source, Suggestion } from "../spec/draft.ts";
import { rebased } from "../spec/rebase.ts";
import type { Spec } from "../spec/spec.ts";
import { isAboutIntent, specErrors } from "../spec/spec-errors.ts";
import { NO_USAGE, type Usage } from "../turn.ts";
import { raiseClarifyGates } from "./clarify-gates.ts";
import { openGates, withdraw } from "./gates.ts";
import { cancelGoal, replaceContract } from "./goals.ts";
import { raiseProposalGate } from "./proposal-gate.ts";
import { applySteps, currentSpec, specBehind } from "./steps.ts";

/** A spec that is put forward, by a model, a file or flags. */
export interface Proposed {
  spec: Spec;
  sources: Record<string, Source>;
  suggestions?: Suggestion[];
  /** What an amendment was made from, where that is known. */
  base?: Spec | null;
  /** The revision that it was to be, and how many of the owner's words it was made from. */
  basis?: { revision: number; heard: number };
  /** Faults of the plan alone go back to the model, and are not put to the owner yet. */
  mayRepair?: boolean;
  /** It is confirmed in the same breath, so nobody need be asked. */
  isConfirmed?: boolean;
  model?: { host: string; responseId: string | null; usage: Usage };
}

export function draftingOf({ goal }: GoalState): Drafting {
  goal.drafting ??= { words: [], heard: 0, drafter: null, draft: null };
  return goal.drafting;
}

/** A goal begins as its owner's words, at revision 0. The host that drafts is also its first choice for the work. */
export function openDraft(state: GoalState, host: HostChoice | null): string {
  const { goal } = state;
  Object.assign(goal, { status: "needs_clarification", firstWords: goal.contract.objective, host });
  goal.contract.revision = 0;
  state.emit("goal.added", { contract: goal.contract, quota: goal.quota });
  draftingOf(state).words.push({ question: null, text: goal.contract.objective });
  return goal.id;
}

/** The owner's file is confirmed by being given. An agent's waits for the owner. */
export function openFromFile(state: GoalState, proposed: Proposed): void {
  openDraft(state, null);
  Object.assign(state.goal, { firstWords: null, drafting: null });
  recordDraft(state, { ...proposed, isConfirmed: state.caller.role === "owner" });
  if (state.caller.role === "owner") confirm(state);
}

export function pendingDraft(state: GoalState): Draft | undefined {
  const id = state.goal.drafting?.draft;
  return id ? state.rows("draft", [id])[0] : undefined;
}

/** Keeps the owner's words before any model is asked, so that no failure can lose them. */
export function hear(state: GoalState, text: string): void {
  requireNotCancelled(state.goal);
  const { words } = draftingOf(state);
  if (words.at(-1)?.text === text) return;
  if (words.length >= SIZE.list) {
    const hint = `Write it down instead, starting from: pawl goal export ${state.goal.id}`;
    throw refusal("too_many_revisions", `The draft has been clarified ${SIZE.list} times, which is the most.`, hint);
  }
  words.push({ question: null, text });
  state.emit("goal.clarified", { text });
}

/** The owner has said more than the latest draft was made from, and no card is left to wait for. */
export function isDraftDue(state: GoalState): boolean {
  const { drafting } = state.goal;
  return drafting !== null && drafting.words.length > drafting.heard && openGates(state, ["clarify"]).length === 0;
}

export function needsRepair({ errors }: Draft): boolean {
  return errors.length > 0 && !errors.some(isAboutIntent);
}

/** Makes the next revision. The validators alone say whether it is ready, and it grants nothing until it is confirmed. */
export function recordDraft(state: GoalState, proposed: Proposed): Draft {
  const { goal } = state;
  requireNotCancelled(goal);
  const drafting = draftingOf(state);
  const { sources, suggestions = [], basis, model } = proposed;
  const [revision, isNew, heard] = [nextRevision(goal), isUnconfirmed(goal), basis?.heard ?? drafting.words.length];
  if (basis && (basis.revision !== revision || heard > drafting.words.length)) {
    const message = `The goal ${goal.id} changed while the model was drafting, so its draft is not used.`;
    throw refusal("stale_revision", message, `See where it stands with: pawl goal show ${goal.id}`);
  }
  const spec = { ...proposed.spec, contract: { ...proposed.spec.contract, revision } };
  const base = isNew ? null : (proposed.base ?? specBehind(state, spec));
  const draft = state.add("draft", {
    ...{ id: state.newId("draft"), goalId: goal.id, seq: revision, base },
    ...{ spec, errors: specErrors(spec), sources, words: drafting.words.slice(0, heard) },
  });
  const status = draft.errors.length > 0 ? "needs_clarification" : "ready";
  Object.assign(drafting, { draft: draft.id, heard });
  goal.seq.draft = revision;
  if (isNew) Object.assign(goal, { status, contract: spec.contract });
  state.emit(revision === 1 ? "contract.extracted" : "contract.revised", {
    ...{ revision, status, errors: draft.errors.slice(0, SIZE.list), draft: draft.id },
    ...(model ?? { host: null, responseId: null, usage: NO_USAGE }),
  });

  withdraw(state, openGates(state, ["clarify", "proposal"]), "There is a newer draft.");
  if (proposed.isConfirmed) return draft;
  if (status === "ready") raiseProposalGate(state, draft);
  else if (!(proposed.mayRepair && needsRepair(draft))) raiseClarifyGates(state, draft, suggestions);
  return draft;
}

/** The draft that confirming would put in force. Null for an agent's goal from flags, which has only its contract. */
export function confirmable(state: GoalState, revision?: number): Draft | null {
  const { goal } = state;
  requireNotCancelled(goal);
  const draft = pendingDraft(state) ?? null;
  const clarify = `Answer its cards in pawl inbox, or say more with: pawl goal clarify ${goal.id} TEXT`;
  if (!draft && !isUnconfirmed(goal)) {
    throw refusal(
      "nothing_to_confirm",
      `No change to the goal ${goal.id} waits to be confirmed.`,
      `Propose one with: pawl goal amend ${goal.id} TEXT`,
    );
  }
  if (draft ? draft.errors.length > 0 : goal.status !== "ready")
    throw refusal("needs_clarification", `The goal ${goal.id} still needs clarifying.`, clarify, {
      errors: draft?.errors ?? [],
    });
  const latest = draft?.seq ?? goal.contract.revision;
  if (revision !== undefined && revision !== latest)
    throw refusal(
      "stale_revision",
      `The latest revision is ${latest}, not ${revision}.`,
      `Read it with: pawl inbox --goal ${goal.id}`,
    );
  return draft;
}

/** The owner's word on one revision: it becomes the contract, its steps become todos, and its commands may run. */
export function confirm(state: GoalState, revision?: number): void {
  const { goal } = state;
  const draft = confirmable(state, revision);
  const blank = { contract: goal.contract, steps: [] };
  const { base, spec } = draft?.base
    ? rebased(draft.base, draft.spec, currentSpec(state))
    : { base: blank, spec: draft?.spec ?? blank };
  withdraw(state, openGates(state, ["proposal", "clarify"]), "The contract was confirmed.");
  if (isUnconfirmed(goal)) goal.status = "active";
  replaceContract(state, spec.contract);
  if (draft) applySteps(state, base, spec.steps);
  goal.drafting = null;
  state.emit("contract.confirmed", { revision: goal.contract.revision });
}

export function answerProposal(state: GoalState, answer: string): void {
  if (answer === "approve") confirm(state);
  else if (isUnconfirmed(state.goal)) cancelGoal(state);
  else state.goal.drafting = null;
}
