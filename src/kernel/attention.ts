import { DAY } from "./duration.ts";
import type { Translator } from "./language.ts";

export const BATCH_SIZE = 4;

/** This much waiting lifts a gate one level. */
export const LIFTED_AFTER_MS = 3 * DAY;

export const STAKES = ["low", "medium", "high"] as const;
export type Stakes = (typeof STAKES)[number];

export const CONSUMERS = ["human", "ai"] as const;
export type Consumer = (typeof CONSUMERS)[number];

export const POLICIES = ["safe_only", "any_default"] as const;
export type Policy = (typeof POLICIES)[number];

export type Value = string | number | boolean;

export interface Option<Of extends Value = Value> {
  value: Of;
  label: string;
}

/** A decision, with nothing left unstated. Its labels are the asker's claims. */
export interface Fork<Of extends Value = Value> {
  id: string;
  title: string;
  detail: string;
  kind: string | null;
  /** None makes it an approval. */
  options: readonly Option<Of>[];
  default: Of | null;
  reversible: boolean;
  stakes: Stakes;
}

type Labels = Pick<Fork, "kind" | "stakes" | "reversible" | "default">;

/** A decision that is put so that it can be made at a glance. */
export interface Card<Of extends Value = Value> {
  id: string;
  headline: string;
  /** The headline again, where the asker gave no detail. */
  must_know: string;
  decision: string;
  options: Option<Of | "approve" | "reject">[];
  consequence_if_ignored: string;
  /** A recommendation. It waits for an answer. */
  default_if_ignored: Of | null;
  reversible: boolean;
  stakes: Stakes;
}

const ALWAYS_HIGH = ["scope", "cost", "write_access", "acceptance", "publish", "production", "private_data"];

export const APPROVAL: readonly Option<"approve" | "reject">[] = [
  { value: "approve", label: "Approve, and let the work go on" },
  { value: "reject", label: "Reject, and cancel the todos that it names" },
];

/** Text as it is compared: its case, spacing and character width say nothing. */
export function folded(text: string): string {
  return text.normalize("NFKC").replace(/\s+/g, " ").trim().toLowerCase();
}

export function isAlwaysHigh(kind: string | null): boolean {
  return ALWAYS_HIGH.includes(folded(kind ?? "").replace(/[\s-]+/g, "_"));
}

/** The asker's label cannot lower the floor that the kind sets. */
export function stakesOf({ kind, stakes }: Pick<Labels, "kind" | "stakes">): Stakes {
  return isAlwaysHigh(kind) ? "high" : stakes;
}

export function isHigher(one: Stakes, other: Stakes): boolean {
  return STAKES.indexOf(one) > STAKES.indexOf(other);
}

/** By what right a decision takes its default, if it does. No default is taken anywhere without asking this. */
export function defaultVia(labels: Labels, policy: Policy): "default" | "policy" | undefined {
  if (labels.default === null) return undefined;
  if (labels.reversible && stakesOf(labels) !== "high") return "default";
  return policy === "any_default" ? "policy" : undefined;
}

/** Why a decision cannot be put with these options and this default, or nothing. */
export function optionsFault(values: readonly Value[], preferred: Value | null): string | undefined {
  const seen = new Set<string>();
  const repeated = values.find((value) => seen.size === seen.add(folded(String(value))).size);
  if (repeated !== undefined) return `The option "${repeated}" is given twice.`;
  if (preferred === null || values.length === 0 || values.includes(preferred)) return undefined;
  return `The default "${preferred}" is not among the options (${values.join(", ")}).`;
}

/** `consequence` is what ignoring it costs, for a caller that knows. */
export function compressed<Of extends Value>(fork: Fork<Of>, t: Translator, consequence?: string): Card<Of> {
  const approval = APPROVAL.map(({ value, label }) => ({ value, label: t.known(label) }));
  const options = fork.options.length > 0 ? [...fork.options] : approval;
  return {
    id: fork.id,
    headline: fork.title,
    must_know: fork.detail || fork.title,
    decision: t`Answer ${options.map(({ value }) => value).join(t` or `)}.`,
    options,
    consequence_if_ignored: consequence ?? t`It stays open, and nothing is decided for you.`,
    default_if_ignored: fork.default,
    reversible: fork.reversible,
    stakes: stakesOf(fork),
  };
}

export interface Waiting {
  stakes: Stakes;
  /** How many todos wait behind it. */
  held: number;
  openedAt: number;
  seq: number;
}

/** By stakes, then by the work held, then oldest first. */
export function inOrderOfNeed<T extends Waiting>(gates: readonly T[], now: number): T[] {
  const level = (gate: T): number =>
    Math.min(STAKES.length - 1, STAKES.indexOf(gate.stakes) + (now - gate.openedAt >= LIFTED_AFTER_MS ? 1 : 0));
  return gates.toSorted((a, b) => level(b) - level(a) || b.held - a.held || a.openedAt - b.openedAt || a.seq - b.seq);
}
