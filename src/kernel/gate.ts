import { APPROVAL, type Option, type Stakes } from "./attention.ts";
import { type Goal, todosLeft } from "./goal.ts";
import type { HeldChange } from "./protection/approval.ts";

export type GateStatus = "open" | "defaulted" | "answered" | "withdrawn";

export type Via = "owner" | "default" | "policy" | "standing";

/** Why a gate exists. Only Pawl sets a cause other than `question`, and only the cause decides what an answer does. */
export type GateCause =
  | "question"
  | "excess"
  | "stuck"
  | "dependency"
  | "command"
  | "permission"
  | "proposal"
  | "clarify"
  | "sign_off"
  | "host"
  | "stalled"
  | "test_change"
  | "monitor"
  | "expiry"
  | "request"
  | "import"
  | "capability"
  | "effect"
  | "doubt";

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
  /** Where the answer came from. */
  via: Via | null;
  /** Why it was withdrawn. */
  why: string | null;
  /** Its answer also settles the same question whenever it is asked again in the project. */
  standing: boolean;
  /** The last answer that the owner took back, and all the answers so far that some work may rest on. */
  undone: { answer: string; used: string[] } | null;
  /** The latest todo to change work that used another answer. */
  rework: string | null;
  /** The todos that rejecting it has cancelled. */
  rejected: string[];
  snoozedUntil: number;
  askedBy: string;
  openedAt: number;
  decidedAt: number | null;
}

export function fingerprintOf({ cause, subject }: Pick<Gate, "cause" | "subject">): string {
  return `${cause} ${subject}`;
}

/** Its words are an agent's, so no answer to it grants anything. */
export function isAsked({ cause }: Pick<Gate, "cause">): boolean {
  return cause === "question" || cause === "excess";
}

/** Its answer grants nothing and sets nothing off that a later one could not put right. */
export function isUndoable(gate: Pick<Gate, "cause" | "holds">): boolean {
  return isAsked(gate) || (gate.cause === "capability" && gate.holds !== "goal");
}

/** Whether the owner's own words answer it, as well as an option. They never grant anything. */
export function takesWords(gate: Pick<Gate, "cause" | "holds">): boolean {
  return isUndoable(gate) || ["stuck", "sign_off", "stalled", "clarify", "effect"].includes(gate.cause);
}

/** The owner put another answer in place of one that was given for them, or of their own. */
export function isOverruled({ undone, via, answer }: Gate): boolean {
  return via === "owner" && undone !== null && undone.answer !== answer;
}

/** Only these are found by their fingerprint, so that asking never meets the rest of history. */
export function bearsOnAsking(gate: Gate): boolean {
  return gate.status === "open" || gate.status === "defaulted" || isOverruled(gate);
}

export function optionsOf(gate: Gate): readonly GateOption[] {
  return gate.options.length > 0 ? gate.options : APPROVAL;
}

/** How many todos cannot go ahead until a gate is answered: `todos`, which it holds, and all that come after them. */
export function workHeld(
  { holds }: Gate,
  goal: Goal,
  todos: readonly string[],
  dependents: ReadonlyMap<string, ReadonlySet<string>>,
): number {
  if (holds === "goal") return todosLeft(goal.tally);
  const held = new Set(todos);
  for (const id of held) for (const next of dependents.get(id) ?? []) held.add(next);
  return held.size;
}
