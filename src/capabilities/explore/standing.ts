import type { Branch, Graph } from "./graph.ts";

export interface Standing {
  /** A question is `answered` or `open`. */
  status: "supported" | "refuted" | "contested" | "answered" | "open";
  /** The sources that it rests on. Null while it is open. */
  basis: "checked" | "unchecked" | null;
}

const BASES = ["checked", "unchecked"] as const;

/** From the evidence alone. A source that Pawl has checked outranks any number that it cannot, and no other counts. */
export function standingOf(graph: Graph, branch: Branch): Standing {
  if (branch.kind === "question") {
    const answers = graph
      .children(branch)
      .flatMap((child) => (child.kind === "question" ? [] : standingOf(graph, child)));
    const basis = BASES.find((each) => answers.some(({ status, basis }) => status === "supported" && basis === each));
    return basis ? { status: "answered", basis } : { status: "open", basis: null };
  }
  const evidence = graph.evidence(branch);
  for (const basis of BASES) {
    const stances = evidence.filter(({ finding }) => finding.source.check === basis).map(({ stance }) => stance);
    const [isFor, isAgainst] = [stances.includes("supports"), stances.includes("refutes")];
    if (isFor || isAgainst) return { status: isFor ? (isAgainst ? "contested" : "supported") : "refuted", basis };
  }
  return { status: "open", basis: null };
}

export function isUndecided({ status }: Standing): boolean {
  return status === "open" || status === "contested";
}

/** The three parts of a report. */
export function sorted(graph: Graph): Record<"supported" | "refuted" | "open", (Branch & Standing)[]> {
  const all = graph.branches.map((branch) => ({ ...branch, ...standingOf(graph, branch) }));
  return {
    supported: all.filter(({ status }) => status === "supported"),
    refuted: all.filter(({ status }) => status === "refuted"),
    open: all.filter(isUndecided),
  };
}
