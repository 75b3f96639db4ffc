import { type CheckedCriterion, checkedOf } from "./contract.ts";
import { refusal } from "./errors.ts";
import { type Anchor, branchOf, type Goal, isOnRemote, isOpenEnded, originOf } from "./goal.ts";
import { standingOf } from "./proof.ts";

/**
 * The newest of the goal's commits that a checkout has. Uncommitted work is only in the checkout where it was done.
 * So is a landing in another checkout, while this one's branch `lags` behind it.
 */
export function anchorIn(goal: Goal, checkout: string, lags = false): Anchor | null {
  const [{ anchor }, origin] = [goal, originOf(goal)];
  const isElsewhere = (anchor?.uncommitted || lags) && anchor?.checkout && anchor.checkout !== checkout;
  return isElsewhere && origin ? { commit: origin, uncommitted: anchor.uncommitted, checkout: null } : anchor;
}

export function beganIn({ startCheckout, project }: Goal, checkout: string): boolean {
  return (startCheckout ?? project) === checkout;
}

/** Whether a checkout is known to have had the whole of an anchor's tree. */
export function hasAllOf(anchor: Anchor | null, checkout: string): boolean {
  return anchor?.checkout === checkout && !anchor.incomplete;
}

/** Whether a checkout is known to have had all of the goal's accepted work. */
export function hasGoalsWork({ head, headCheckout, anchor }: Goal, checkout: string): boolean {
  return headCheckout === checkout || (head?.commit === anchor?.commit && hasAllOf(anchor, checkout));
}

interface LandingChoices {
  partial?: boolean | undefined;
  here?: boolean | undefined;
}

/** `branch` is the one that is checked out. */
export function requireLandable(goal: Goal, branch: string | null, { partial, here }: LandingChoices): void {
  const land = `pawl goal land ${goal.id}`;
  if (!partial && isOnRemote(goal)) {
    const hint = `Get it with git pull, or take the goal's own commits all the same: ${land} --partial`;
    throw refusal("nothing_to_land", `The work of ${goal.id} was merged on the remote.`, hint);
  }
  if (branch === branchOf(goal.id)) {
    throw refusal("wrong_branch", `${branch} is the goal's own branch.`, `Switch to yours, then run: ${land}`);
  }
  if (!here && goal.baseBranch !== null && branch !== goal.baseBranch) {
    const message = `The goal began on ${goal.baseBranch}, and ${branch ?? "no branch"} is checked out.`;
    throw refusal("wrong_branch", message, `Switch back, or run: ${land} --here`);
  }
  if (partial || goal.status === "done" || (goal.status === "active" && isOpenEnded(goal))) return;
  const hint = `See why with pawl goal show ${goal.id}, or take what is accepted so far: ${land} --partial`;
  throw refusal("not_done", `The goal ${goal.id} is not done.`, hint);
}

/** What must pass on the result. A slow check guards no single turn, so here it must if it did before the work. */
export function criteriaToLand(goal: Goal): CheckedCriterion[] {
  return checkedOf(goal.contract).filter((criterion) => {
    const { proven, redAtStart } = standingOf(goal, criterion);
    return proven || (criterion.at === "end" && redAtStart === false);
  });
}
