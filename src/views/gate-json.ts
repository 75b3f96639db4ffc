import type { Stakes } from "../kernel/attention.ts";
import { iso, isoOrNull } from "../kernel/duration.ts";
import { type Gate, type GateCause, type GateOption, type GateStatus, optionsOf } from "../kernel/gate.ts";
import { count } from "../kernel/text.ts";

export interface GateJson {
  id: string;
  goal: string;
  title: string;
  status: GateStatus;
  answer: string | null;
  stakes: Stakes;
  /** The todos that it names. */
  todos: string[];
  opened_at: string;
  decided_at: string | null;
}

/** An open gate, put so that it can be decided at a glance. */
export interface Card {
  id: string;
  goal: string;
  /** Why it exists, which decides what an answer does. */
  cause: GateCause;
  headline: string;
  must_know: string;
  decision: string;
  options: GateOption[];
  consequence_if_ignored: string;
  /** A recommendation. It is never applied without an answer. */
  default_if_ignored: string | null;
  reversible: boolean;
  stakes: Stakes;
  /** An agent's name, or null for a gate that Pawl itself raised. Only those can grant anything. */
  asked_by: string | null;
}

export function gateJson(gate: Gate): GateJson {
  const { id, title, status, answer, stakes, todos } = gate;
  return {
    id,
    goal: gate.goalId,
    title,
    status,
    answer,
    stakes,
    todos,
    opened_at: iso(gate.openedAt),
    decided_at: isoOrNull(gate.decidedAt),
  };
}

function consequence({ holds, todos }: Gate): string {
  if (holds === "nothing") return "Work goes on, and the question stays open.";
  if (holds === "goal") return "The whole goal waits.";
  return `${count(todos.length, "todo waits", "todos wait")}; other work goes on.`;
}

export function cardOf(gate: Gate): Card {
  const options = [...optionsOf(gate)];
  return {
    id: gate.id,
    goal: gate.goalId,
    cause: gate.cause,
    headline: gate.title,
    must_know: gate.detail,
    decision: `Answer ${options.map(({ value }) => value).join(" or ")}.`,
    options,
    consequence_if_ignored: consequence(gate),
    default_if_ignored: gate.default,
    reversible: gate.reversible,
    stakes: gate.stakes,
    asked_by: gate.cause === "question" ? gate.askedBy : null,
  };
}
