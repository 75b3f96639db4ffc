import { type Card as BareCard, compressed, type Stakes } from "../kernel/attention.ts";
import { outsideOf } from "../kernel/capability/outside.ts";
import { iso, isoOrNull } from "../kernel/duration.ts";
import { type Gate, type GateCause, type GateStatus, isAsked, takesWords, type Via } from "../kernel/gate.ts";
import type { Goal } from "../kernel/goal.ts";
import type { Translator } from "../kernel/language.ts";
import type { Todo } from "../kernel/todo.ts";

export interface GateJson {
  id: string;
  goal: string;
  cause: GateCause;
  title: string;
  status: GateStatus;
  answer: string | null;
  /** Where the answer came from. */
  via: Via | null;
  /** Why it was decided or withdrawn without the owner. */
  why: string | null;
  /** Its answer settles the same question whenever that is asked again in the project. */
  standing: boolean;
  stakes: Stakes;
  /** The todos that it names. */
  todos: string[];
  opened_at: string;
  snoozed_until: string | null;
  decided_at: string | null;
}

/** An open gate, put so that someone who has been away can decide it at a glance. */
export interface Card extends BareCard<string> {
  goal: string;
  objective: string;
  project: string;
  /** Why it exists, which decides what an answer does. */
  cause: GateCause;
  /** An agent's name, or null for a gate that Pawl itself raised. Only those can grant anything. */
  asked_by: string | null;
  /** Your own words answer it too. */
  takes_words: boolean;
  /** How many todos wait for the answer, those that come after the ones it holds included. */
  held: number;
  /** The first few that it holds. */
  todos: { id: string; title: string }[];
  /** The answer that the owner undid. */
  undone_answer: string | null;
  opened_at: string;
  snoozed_until: string | null;
}

export interface CardFacts {
  gate: Gate;
  goal: Goal;
  /** The unfinished ones that it holds. */
  todos: Todo[];
  held: number;
}

const TODOS_SHOWN = 3;

function titleOf({ cause, title }: Gate, t: Translator): string {
  return cause === "question" ? title : t.known(title);
}

function whyOf({ via, why, stakes, status }: Gate, t: Translator): string | null {
  if (status === "withdrawn") return why === null ? t`Its reason had gone.` : t.known(why);
  if (via === "policy") return t`The run's policy was any_default.`;
  if (via === "standing") return t`Your standing answer covers it.`;
  if (via !== "default") return null;
  return stakes === "low"
    ? t`Its asker called it reversible, at low stakes.`
    : t`Its asker called it reversible, at medium stakes.`;
}

export function gateJson(gate: Gate, t: Translator): GateJson {
  const { id, cause, status, answer, via, standing, stakes, todos } = gate;
  return {
    ...{ id, goal: gate.goalId, cause, title: titleOf(gate, t), status, answer, via, why: whyOf(gate, t) },
    ...{ standing, stakes, todos, opened_at: iso(gate.openedAt) },
    ...{ snoozed_until: isoOrNull(gate.snoozedUntil || null), decided_at: isoOrNull(gate.decidedAt) },
  };
}

function consequence({ gate: { holds, cause }, goal, todos, held }: CardFacts, t: Translator): string {
  if (cause === "capability" && goal.capability?.waits) return t`The goal cannot finish.`;
  // What its monitors find may end the goal all the same.
  if (cause === "effect" && outsideOf(goal).monitors.length > 0) return t`Nothing is sent.`;
  if (cause === "effect" || cause === "doubt") return t`Nothing is sent, and the goal cannot finish.`;
  if (holds === "nothing") return t`Work goes on, and the question stays open.`;
  if (holds === "goal")
    return held === 0 ? t`The whole goal waits.` : t`The whole goal waits, with ${t.count(held, "todo")}.`;
  if (held === 0) return t`The goal cannot finish.`;
  const waiting = t.count(held, "todo waits", "todos wait");
  const { ready, plan, leased, watched } = goal.tally.todos;
  const goesOn =
    goal.heldBy.length === 0 &&
    ready + plan + watched + leased > todos.filter(({ status }) => status === "claimed").length;
  return goesOn ? t`${waiting}; other work goes on.` : t`${waiting}, and nothing else in the goal can go on.`;
}

export function cardOf(facts: CardFacts, t: Translator, now: number): Card {
  const { gate, goal, todos, held } = facts;
  const isAgents = gate.cause === "question";
  const words = {
    title: titleOf(gate, t),
    detail: isAsked(gate) ? gate.detail : t.known(gate.detail),
    options: gate.options.map(({ value, label }) => ({ value, label: isAgents ? label : t.known(label) })),
  };
  return {
    ...compressed({ ...gate, ...words }, t, consequence(facts, t)),
    ...{ goal: goal.id, objective: goal.contract.objective, project: goal.project },
    ...{ cause: gate.cause, asked_by: isAsked(gate) ? gate.askedBy : null, takes_words: takesWords(gate) },
    ...{ held, todos: todos.slice(0, TODOS_SHOWN).map(({ id, title }) => ({ id, title })) },
    ...{ undone_answer: gate.undone?.answer ?? null, opened_at: iso(gate.openedAt) },
    snoozed_until: isoOrNull(gate.snoozedUntil > now ? gate.snoozedUntil : null),
  };
}
