export type Cell = string | number | null;

/** How a node stands: it succeeded, it failed, it is under way, or none of these. */
export type Tone = "good" | "bad" | "active" | "plain";

export interface Series {
  name: string;
  /** Its points are joined, in order. */
  isLine?: boolean;
  points: { x: number; y: number; label?: string }[];
}

/** One part of what a capability shows. The terminal, its page in `.pawl/`, the dashboard and a report all draw it, as text. */
export type Panel = { title: string } & (
  | { kind: "facts"; facts: [label: string, value: Cell][] }
  | { kind: "text"; text: string }
  | { kind: "table"; columns: string[]; rows: Cell[][] }
  | { kind: "chart"; x: string; y: string; series: Series[] }
  | {
      kind: "graph";
      nodes: { id: string; label: string; tone?: Tone }[];
      edges: { from: string; to: string; label?: string }[];
    }
);
