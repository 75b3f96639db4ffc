import type { HeldChange } from "./approval.ts";
import { APPROVAL, type Option, type Stakes } from "./attention.ts";

export type GateStatus = "open" | "defaulted" | "answered" | "withdrawn";

/** Why a gate exists. Only Pawl sets a cause other than `question`, and only the cause decides what an answer does. */
export type GateCause =
  | "question"
  | "stuck"
  | "dependency"
  | "command"
  | "permission"
  | "proposal"
  | "sign_off"
  | "host"
  | "stalled"
  | "test_change"
  | "monitor"
  | "expiry";

export type GateOption = Option<string>;

/** A question as its asker put it. Its labels are claims; the attention rules decide. */
export interface Question {
  title: string;
  detail: string;
  options: string[];
  default: string | null;
  stakes: Stakes;
  reversible: boolean;
  kind: string | null;
}

export interface Gate {
  id: string;
  goalId: string;
  seq: number;
  cause: GateCause;
  kind: string | null;
  title: string;
  detail: string;
  /** None makes it an approval. */
  options: GateOption[];
  default: string | null;
  stakes: Stakes;
  reversible: boolean;
  /** What approving grants: commands, or `web`. */
  grants: string[];
  /** What it is about. Two askings with one cause and one subject are the same gate. */
  subject: string;
  /** The work that a `test_change` gate shows. */
  change: HeldChange | null;

  holds: "todos" | "goal" | "nothing";
  todos: string[];
  /** The part of `todos` that was named, and not held only because its own turn asked. */
  named: string[];

  status: GateStatus;
  answer: string | null;
  askedBy: string;
  openedAt: number;
  decidedAt: number | null;
}

export function fingerprintOf({ cause, subject }: Pick<Gate, "cause" | "subject">): string {
  return `${cause} ${subject}`;
}

export function optionsOf(gate: Gate): readonly GateOption[] {
  return gate.options.length > 0 ? gate.options : APPROVAL;
}
