import type { HeldChange } from "./approval.ts";

export const STAKES = ["low", "medium", "high"] as const;
export type Stakes = (typeof STAKES)[number];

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

export interface GateOption {
  value: string;
  label: string;
}

/** A question as its asker put it. Its labels are claims; `stakesOf` and `takesDefault` decide. */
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

const ALWAYS_HIGH = ["scope", "cost", "write_access", "acceptance", "publish", "production", "private_data"];

const APPROVAL: readonly GateOption[] = [
  { value: "approve", label: "Approve, and let the work go on" },
  { value: "reject", label: "Reject, and cancel the todos that it names" },
];

export function fingerprintOf({ cause, subject }: Pick<Gate, "cause" | "subject">): string {
  return `${cause} ${subject}`;
}

export function optionsOf(gate: Gate): readonly GateOption[] {
  return gate.options.length > 0 ? gate.options : APPROVAL;
}

/** The asker's label cannot lower the floor that the kind sets. */
export function stakesOf({ kind, stakes }: Pick<Question, "kind" | "stakes">): Stakes {
  const normal = (kind ?? "")
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, "_");
  return ALWAYS_HIGH.includes(normal) ? "high" : stakes;
}

export function takesDefault(question: Question): boolean {
  return question.reversible && question.default !== null && stakesOf(question) !== "high";
}

/** Why a question cannot be put as it stands, or nothing. */
export function questionFault({ options, default: preferred }: Question): string | undefined {
  const repeated = options.find((option, i) => options.findIndex((o) => o.toLowerCase() === option.toLowerCase()) < i);
  if (repeated !== undefined) return `The option "${repeated}" is given twice.`;
  if (preferred === null || options.length === 0 || options.includes(preferred)) return undefined;
  return `The default "${preferred}" is not among the options (${options.join(", ")}).`;
}
