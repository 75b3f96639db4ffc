import type { GoalState } from "../goal-state.ts";
import type { Approval, Approved } from "../protection/approval.ts";

export function addApproval({ goal }: GoalState, approval: Approval): void {
  const { since } = goal.approved;
  const last = since.at(-1);
  const goesOn = last?.files === null && approval.files === null && last.to === approval.from;
  if (goesOn) last.to = approval.to;
  else if (approval.from !== approval.to) since.push(approval);
}

/** Takes a commit in place of the approvals that it was made from, unless those have changed meanwhile. */
export function foldApprovals({ goal }: GoalState, folded: Approved, commit: string): void {
  const { length } = folded.since;
  const { since } = goal.approved;
  if (JSON.stringify({ ...goal.approved, since: since.slice(0, length) }) !== JSON.stringify(folded)) return;
  goal.approved = { commit, since: since.slice(length) };
}
