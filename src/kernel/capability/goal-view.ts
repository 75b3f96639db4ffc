import { allChecks, checkedOf } from "../contract.ts";
import type { Snapshot } from "../evidence.ts";
import { type Goal, type GoalStatus, type HostChoice, originOf, todosLeft } from "../goal.ts";
import { proofOf } from "../proof.ts";

/** What a capability is told of its goal. Users' modules rest on this, and never on the stored row. */
export interface GoalView {
  id: string;
  status: GoalStatus;
  objective: string;
  scope: string[];
  checks: string[];
  /** A check that every turn is held to fails on the newest tree. */
  hasRedCheck: boolean;
  /** The newest accepted work. Null before the first run. */
  head: Snapshot | null;
  /** The commit that the goal's own work is measured from. */
  origin: string | null;
  baseBranch: string | null;
  /** The latest commit of that branch which the goal has merged. */
  baseTip: string | null;
  /** Its host, and then the fallback. */
  hosts: HostChoice[];
  todosLeft: number;
  /** The capability supplies the goal's work, and does not only follow it. */
  leads: boolean;
}

export function goalView(goal: Goal): GoalView {
  const { id, status, contract, head, baseBranch } = goal;
  return {
    ...{ id, status, objective: contract.objective, scope: contract.scope, checks: allChecks(contract) },
    hasRedCheck: checkedOf(contract).some((each) => each.at === "turn" && proofOf(goal, each) === "failing"),
    ...{ head, origin: originOf(goal), baseBranch, baseTip: goal.base?.tip ?? null },
    hosts: [goal.host, goal.fallback].filter((host) => host !== null),
    ...{ todosLeft: todosLeft(goal.tally), leads: goal.capability?.leads ?? false },
  };
}
