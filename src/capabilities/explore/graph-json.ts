import { frontier, type Lead } from "./frontier.ts";
import type { Branch, DeadEnd, Exploration, Graph, Source, Stance } from "./graph.ts";
import { type Standing, standingOf } from "./standing.ts";

export interface BranchJson extends Pick<Branch, "id" | "kind" | "text" | "depth" | "promise">, Standing {
  /** The turns whose answers are in the graph. */
  turns: string[];
  dead_end: DeadEnd | null;
  /** Null unless it could take a turn now. */
  lead: Pick<Lead, "score" | "reasons"> | null;
}

export interface FindingJson {
  id: string;
  kind: "finding";
  text: string;
  source: Source;
}

/** A branch `raises` another. Any other edge is from a finding to a branch, with what one turn said of it. */
export interface EdgeJson {
  from: string;
  to: string;
  kind: "raises" | Stance;
  text: string | null;
  turn: string | null;
}

export interface GraphJson extends Omit<Exploration, "seeds"> {
  nodes: (BranchJson | FindingJson)[];
  edges: EdgeJson[];
}

export function branchJson(graph: Graph, branch: Branch, leads: readonly Lead[] = frontier(graph)): BranchJson {
  const { id, kind, text, depth, promise, visits, deadEnd } = branch;
  const lead = leads.find((each) => each.branch === branch);
  return {
    ...{ id, kind, text, ...standingOf(graph, branch), depth, promise, turns: visits, dead_end: deadEnd },
    lead: lead ? { score: lead.score, reasons: lead.reasons } : null,
  };
}

export function graphJson(graph: Graph, { seeds: _seeds, ...data }: Exploration): GraphJson {
  const [{ branches, findings }, leads] = [graph, frontier(graph)];
  const raised = branches.flatMap(({ id, parents }) =>
    parents.map((from): EdgeJson => ({ from, to: id, kind: "raises", text: null, turn: null })),
  );
  const borne = findings.flatMap(({ id, bearings }) =>
    bearings.map(({ on, stance, text, turn }): EdgeJson => ({ from: id, to: on, kind: stance, text, turn })),
  );
  const nodes = [
    ...branches.map((branch) => branchJson(graph, branch, leads)),
    ...findings.map(({ bearings: _bearings, ...finding }) => finding),
  ];
  return { ...data, nodes, edges: [...raised, ...borne] };
}
