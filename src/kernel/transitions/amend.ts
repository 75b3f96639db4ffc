import type { Contract } from "../contract.ts";
import { isUnconfirmed, nextRevision, requireNotCancelled } from "../goal.ts";
import type { GoalState } from "../goal-state.ts";
import type { Draft } from "../spec/draft.ts";
import { rebased } from "../spec/rebase.ts";
import { pendingDraft, recordDraft } from "./drafts.ts";
import { replaceContract } from "./goals.ts";
import { raiseProposalGate } from "./proposal-gate.ts";
import { currentSpec } from "./steps.ts";

/** It is validated and put to the owner again, as any draft is. */
function recordAgain(state: GoalState, { sources, words }: Draft, changed: Pick<Draft, "spec" | "base">): void {
  recordDraft(state, { ...changed, sources, basis: { revision: nextRevision(state.goal), heard: words.length } });
}

/** The owner's direct change, which makes the next revision at once. A draft that waits takes the change in. */
export function amend(state: GoalState, changes: Partial<Contract>): void {
  const { goal } = state;
  requireNotCancelled(goal);
  const [draft, contract] = [pendingDraft(state), { ...goal.contract, ...changes }];
  if (JSON.stringify(contract) === JSON.stringify(goal.contract)) return;
  if (contract.revision === 0) goal.contract = contract;
  else if (draft && isUnconfirmed(goal)) recordAgain(state, draft, { spec: { ...draft.spec, contract }, base: null });
  else {
    replaceContract(state, { ...contract, revision: nextRevision(goal) });
    state.emit("contract.revised", { revision: goal.contract.revision, contract: goal.contract });
    if (goal.status === "ready") raiseProposalGate(state);
    if (draft?.base) recordAgain(state, draft, rebased(draft.base, draft.spec, currentSpec(state)));
  }
}
