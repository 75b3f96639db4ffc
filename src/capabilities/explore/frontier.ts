import { type Branch, type Graph, LIMITS, ROOT } from "./graph.ts";
import { isUndecided, standingOf } from "./standing.ts";

export type Reason = "owner" | "promise" | "evidence" | "depth" | "dead_ends" | "turns";

export interface Lead {
  branch: Branch;
  score: number;
  /** The score's parts. Those that are 0 are left out. */
  reasons: Partial<Record<Reason, number>>;
}

/** The branches that the owner pruned, and those that only they lead to. */
export function cutOff(graph: Graph): Set<string> {
  const kept = new Set(graph.branches.filter(({ id, deadEnd }) => id === ROOT && deadEnd?.cause !== "pruned"));
  for (const branch of kept)
    for (const child of graph.children(branch)) if (child.deadEnd?.cause !== "pruned") kept.add(child);
  return new Set(graph.branches.filter((branch) => !kept.has(branch)).map(({ id }) => id));
}

/** A hypothesis gets a turn of its own even if whoever raised it has supported it, so that someone tries to refute it. */
function isWorthATurn(graph: Graph, branch: Branch): boolean {
  if (branch.deadEnd || branch.isOrdered) return !branch.deadEnd;
  const standing = standingOf(graph, branch);
  if (branch.visits.length === 0) return standing.status !== "refuted" || standing.basis !== "checked";
  return isUndecided(standing) && branch.visits.length < LIMITS.visits;
}

function leadOf(graph: Graph, branch: Branch): Lead {
  const { status } = standingOf(graph, branch);
  const above = graph.ancestors(branch).map((each) => ({ ...each, ...standingOf(graph, each) }));
  const isLost = above.some((each) => each.status === "refuted" || (each.deadEnd && isUndecided(each)));
  const deadBeside = graph.branches.filter(({ deadEnd, parents }) => deadEnd && parents[0] === branch.parents[0]);
  const parts: Record<Reason, number> = {
    owner: branch.isOrdered ? 200 : 0,
    promise: Math.round(40 * branch.promise),
    evidence:
      (status === "contested" ? 30 : status === "supported" ? 15 : 0) + (above[0]?.status === "supported" ? 10 : 0),
    depth: -8 * branch.depth,
    dead_ends: -(isLost ? 30 : 0) - 5 * Math.min(3, deadBeside.length),
    turns: -15 * Math.min(LIMITS.visits, branch.visits.length + branch.failures.length),
  };
  const reasons = Object.entries(parts).filter(([, points]) => points !== 0);
  return { branch, score: reasons.reduce((sum, [, points]) => sum + points, 0), reasons: Object.fromEntries(reasons) };
}

/** The branches that could take a turn now, the most promising first. One that has had a turn waits for those it raised. */
export function frontier(graph: Graph): Lead[] {
  const cut = cutOff(graph);
  const live = graph.branches.filter((branch) => !cut.has(branch.id) && (branch.isOut || isWorthATurn(graph, branch)));
  const waits = ({ id, visits, isOrdered }: Branch): boolean =>
    visits.length > 0 && !isOrdered && live.some(({ parents }) => parents.includes(id));
  return live
    .filter((branch) => !branch.isOut && !waits(branch))
    .map((branch) => leadOf(graph, branch))
    .sort((a, b) => b.score - a.score);
}
