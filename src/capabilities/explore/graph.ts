import { folded } from "../../kernel/attention.ts";
import { wordsIn } from "../../kernel/memory/words.ts";
import type { View } from "../capability.ts";
import { changedEntries } from "../changed-entries.ts";

export const LIMITS = {
  budget: 200,
  branches: 200,
  findings: 1_000,
  depth: 6,
  /** Turns on one branch that gave an answer, and those in a row that gave none. */
  visits: 3,
  failures: 2,
  branchesPerAnswer: 8,
  findingsPerAnswer: 20,
  text: 500,
  quote: 600,
} as const;

export const STANCES = ["supports", "refutes", "informs"] as const;
export type Stance = (typeof STANCES)[number];

export const BRANCH_KINDS = ["hypothesis", "question"] as const;

export interface DeadEnd {
  cause: "agent" | "pruned" | "cancelled" | "failed" | "nothing_new";
  /** The agent's or the owner's reason, or why the last turn failed. */
  words: string | null;
}

/** What a turn can be sent down. */
export interface Branch {
  id: string;
  kind: (typeof BRANCH_KINDS)[number];
  text: string;
  /** Every branch that raised it, the first first. The root has none. */
  parents: string[];
  depth: number;
  /** The estimate, from 0 to 1, of whoever raised it first. */
  promise: number;
  /** The owner asked for a turn on it, and none has been sent since. */
  isOrdered: boolean;
  /** Its errand has been proposed, and has not been taken in. */
  isOut: boolean;
  /** The turns whose answers are in the graph. */
  visits: string[];
  /** Why each turn since the last of those gave no answer. */
  failures: string[];
  deadEnd: DeadEnd | null;
}

/** Where a finding is from, and what Pawl made of that. Only a source that is `checked` has a `line`. */
export interface Source {
  file: string | null;
  url: string | null;
  quote: string | null;
  line: number | null;
  check: "checked" | "unchecked" | "not_found" | "no_source";
}

/** What one turn took a source to say about one branch. */
interface Bearing {
  on: string;
  stance: Stance;
  text: string;
  turn: string;
}

/** One source. It is one node, however many turns cite it. */
export interface Finding {
  id: string;
  kind: "finding";
  text: string;
  source: Source;
  bearings: Bearing[];
}

type Evidence = Bearing & { finding: Finding };

export type GraphNode = Branch | Finding;

export interface Exploration {
  question: string;
  /** The owner's hypotheses at the start. */
  seeds: string[];
  budget: number;
  /** The most turns that are sent out together. */
  width: number;
  /** A turn counts when its errand is proposed, so no crash can hide one. */
  spent: number;
  /** What was proposed beyond the limits, and not kept. */
  omitted: number;
  /** The commit that every source was last checked against. */
  commit: string | null;
  end: "budget" | "exhausted" | null;
}

export interface Task {
  branch: string;
}

export type ExploreView = View<Exploration, Task, GraphNode>;

export const ROOT = "Q001";

const SIGNS = /[<>=+#%*&|≠≤≥]|!(?=\w)|-(?=\d)|(?<=\d)[.,](?=\d)/g;

/** Two texts say the same if only case, articles, endings and punctuation differ. Order, negation and signs count. */
export function gist(text: string): string {
  const words = wordsIn(folded(text)).filter((word) => !["a", "an", "the"].includes(word));
  // In "plan A" the letter is a name.
  const names = text.match(/(?<=\S )A\b/g) ?? [];
  return words.length === 0 ? folded(text) : [...words, ...names, ...(folded(text).match(SIGNS) ?? [])].join(" ");
}

function keyOf({ file, url, quote }: Source, text: string): string {
  return JSON.stringify([file, url, (file ?? url) !== null && quote !== null ? quote : gist(text)]);
}

/** A goal's entries, as a copy that can be grown. It never has a cycle or a repeat, and stays within its limits. */
export class Graph {
  readonly branches: Branch[];
  readonly findings: Finding[];
  private readonly stored: readonly GraphNode[];
  private readonly borne = new Map<string, Evidence[]>();
  private readonly gists = new Map<Branch, string>();
  /** Made at the first record, by when every source has been checked again. */
  private bySource: Map<string, Finding> | undefined;

  constructor({ data, entries }: Pick<ExploreView, "data" | "entries">) {
    const nodes = structuredClone(entries);
    this.stored = entries;
    this.branches = nodes.filter((node) => node.kind !== "finding");
    this.findings = nodes.filter((node) => node.kind === "finding");
    for (const finding of this.findings) for (const bearing of finding.bearings) this.index(finding, bearing);
    if (this.branches.length === 0) {
      const root = this.make({ kind: "question", text: data.question, promise: 1 }, null);
      for (const text of data.seeds) this.order({ kind: "hypothesis", text }, root);
    }
    this.branches.sort((a, b) => a.depth - b.depth || (a.id < b.id ? -1 : 1));
  }

  branch(id: string): Branch | undefined {
    return this.branches.find((branch) => branch.id === id);
  }

  saying(kind: Branch["kind"], text: string): Branch | undefined {
    const wanted = gist(text);
    for (const branch of this.branches) if (!this.gists.has(branch)) this.gists.set(branch, gist(branch.text));
    return this.branches.find((branch) => branch.kind === kind && this.gists.get(branch) === wanted);
  }

  children({ id }: Branch): Branch[] {
    return this.branches.filter(({ parents }) => parents.includes(id));
  }

  /** The nearest first. */
  ancestors(branch: Branch): Branch[] {
    const ids = new Set(branch.parents);
    for (const id of ids) for (const parent of this.branch(id)?.parents ?? []) ids.add(parent);
    return [...ids].flatMap((id) => this.branch(id) ?? []);
  }

  evidence({ id }: Branch): readonly Evidence[] {
    return this.borne.get(id) ?? [];
  }

  /** A repeat only gains a parent. Nothing when there is no room. */
  raise(wanted: Pick<Branch, "kind" | "text" | "promise">, parent: Branch): Branch | undefined {
    const known = this.saying(wanted.kind, wanted.text);
    const hasRoom = this.branches.length < LIMITS.branches && parent.depth < LIMITS.depth;
    if (!known) return hasRoom ? this.make(wanted, parent) : undefined;
    const isCycle = known === parent || this.ancestors(parent).includes(known);
    if (!isCycle && !known.parents.includes(parent.id)) known.parents.push(parent.id);
    return known;
  }

  /** The same on the owner's word, which also opens a dead end again. */
  order(wanted: Pick<Branch, "kind" | "text">, parent: Branch): Branch | undefined {
    const branch = this.raise({ ...wanted, promise: 0.5 }, parent);
    return branch && Object.assign(branch, { isOrdered: true, deadEnd: null, failures: [] });
  }

  /** False when there is no room. */
  record(source: Source, bearing: Bearing): boolean {
    const { text, on, stance } = bearing;
    const key = keyOf(source, text);
    this.bySource ??= new Map(this.findings.map((finding) => [keyOf(finding.source, finding.text), finding]));
    let finding = this.bySource.get(key);
    if (!finding) {
      if (this.findings.length >= LIMITS.findings) return false;
      const id = `F${String(this.findings.length + 1).padStart(4, "0")}`;
      finding = { id, kind: "finding", text, source, bearings: [] };
      this.findings.push(finding);
      this.bySource.set(key, finding);
    }
    if (finding.bearings.some((each) => each.on === on && each.stance === stance)) return true;
    finding.bearings.push(bearing);
    this.index(finding, bearing);
    return true;
  }

  /** Whatever is learnt adds an edge. */
  edgeCount(): number {
    return this.branches.flatMap(({ parents }) => parents).length + this.findings.flatMap((f) => f.bearings).length;
  }

  changed(): GraphNode[] {
    return changedEntries(this.stored, [...this.branches, ...this.findings]);
  }

  private index(finding: Finding, bearing: Bearing): void {
    const evidence = { ...bearing, finding };
    if (!this.borne.get(bearing.on)?.push(evidence)) this.borne.set(bearing.on, [evidence]);
  }

  private make({ kind, text, promise }: Pick<Branch, "kind" | "text" | "promise">, parent: Branch | null): Branch {
    const number = this.branches.filter((branch) => branch.kind === kind).length + 1;
    const branch: Branch = {
      ...{ id: `${kind === "question" ? "Q" : "H"}${String(number).padStart(3, "0")}`, kind, text, promise },
      ...{ parents: parent ? [parent.id] : [], depth: parent ? parent.depth + 1 : 0 },
      ...{ isOrdered: false, isOut: false, visits: [], failures: [], deadEnd: null },
    };
    this.branches.push(branch);
    return branch;
  }
}
