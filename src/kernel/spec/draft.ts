import type { ContractError } from "../contract.ts";
import type { HostChoice } from "../goal.ts";
import type { Spec } from "./spec.ts";

/** Who a field's value came from. Only what code has found in the owner's words or in the project counts as theirs. */
export type Source = "owner" | "project" | "assumed";

/** Something that the owner said, unasked or to a card. No text leaves the answer to the model. */
export interface Said {
  question: string | null;
  /** The goal file's key that the card asked for, if it was one. */
  field?: string | undefined;
  text: string | null;
}

export interface Drafting {
  words: Said[];
  /** How many of them the latest draft was made from. */
  heard: number;
  drafter: (HostChoice & { model: string | null }) | null;
  /** The id of the latest draft. */
  draft: string | null;
}

/** One revision of a contract with its plan, before the owner has confirmed it. */
export interface Draft {
  id: string;
  goalId: string;
  /** Its revision. */
  seq: number;
  /** The confirmed goal as it stood for whoever made this amendment. Null for a new goal. */
  base: Spec | null;
  spec: Spec;
  errors: ContractError[];
  /** By the goal file's keys. */
  sources: Record<string, Source>;
  words: Said[];
}

/** What a model would ask about a field. It only words a card that a validator has called for. */
export interface Suggestion {
  field: string;
  question: string | null;
  answers: string[];
}
