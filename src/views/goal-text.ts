import { ENGLISH } from "../kernel/language.ts";
import type { CriterionJson, GoalJson, GoalStateJson } from "./goal-json.ts";
import { columns, facts, lines, quotation } from "./layout.ts";
import { line } from "./plain.ts";

const FAULT_LINES = 15;

export function proofInWords({ proof, red_at_start, verify, judge, by_rule, capability }: CriterionJson): string {
  if (verify !== "check") {
    const own = capability !== null && proof === "none" ? `the ${capability} capability` : "a reviewer";
    const who = by_rule
      ? `the ${capability} capability's rule`
      : verify === "review" && judge !== "owner"
        ? own
        : "you";
    const words = {
      fresh: "accepted by",
      stale: "accepted on an older tree by",
      failing: "refused by",
      none: "still to be judged by",
    };
    return `${words[proof]} ${who}`;
  }
  if (proof === "fresh")
    return red_at_start ? "failed before the work, passes now" : "passes, as it did before the work";
  return { stale: "passed on an older tree", failing: "its last run failed", none: "not tried yet" }[proof];
}

export function criteriaRows(criteria: readonly CriterionJson[]): string[] {
  const marks = { fresh: "✓", stale: "~", failing: "✗", none: "·" };
  return columns(
    criteria.map((c) => [`${marks[c.proof]} ${c.id}`, line(c.check ?? c.text, 60), `${c.proof}: ${proofInWords(c)}`]),
    "  ",
  );
}

export function todoCounts({ todos }: GoalJson, t = ENGLISH): string {
  const parts = Object.entries(todos).flatMap(([status, amount]) =>
    amount > 0 ? [`${amount} ${t.known(status)}`] : [],
  );
  return parts.join(t`, `) || t`none`;
}

export function faultText({ fault }: GoalJson): string[] {
  return fault ? [...quotation(fault.output, "  ", FAULT_LINES), fault.hint] : [];
}

function listed(items: readonly string[]): string {
  return items.map((item) => line(item)).join(", ");
}

/** A finished goal with nothing to land has none: its `next` only shows it. */
export function hasNextStep({ state, unlanded }: GoalStateJson): boolean {
  return state !== "done" || unlanded;
}

export function goalText(goal: GoalStateJson): string {
  const about = facts({
    Status: goal.state === "done" ? goal.status : `${goal.status}, ${goal.state}: ${line(goal.reason, 400)}`,
    Amendment: goal.amending && `waits for you: pawl inbox --goal ${goal.id}`,
    Project: line(goal.project, 400),
    Work: goal.unlanded && `on ${goal.branch} (${goal.commit?.slice(0, 7)}), not landed`,
    Todos: todoCounts(goal),
    Gates: goal.open_gates > 0 && `${goal.open_gates} open`,
    Research: Object.entries(goal.research ?? {})
      .map(([key, value]) => `${key}: ${listed([value].flat())}`)
      .join("; "),
    Scope: listed(goal.scope),
    Setup: goal.setup && line(goal.setup),
    Protects: listed(goal.protect),
    Unprotects: listed(goal.unprotect),
    Probe: goal.probe && line(goal.probe),
    Flaky: listed(goal.flaky),
    Copies: listed(goal.copy),
    Allows: listed(goal.allow),
    Guards: listed(goal.guards),
    Authority: listed(goal.authority_sources),
    Agents: listed(goal.agents),
    "Self-repair": goal.self_repair && "on",
    "Sign-off": goal.signed_off && "approved by the owner",
    Handoff: goal.handoff && line(goal.handoff, 400),
  });
  const criteria =
    goal.criteria.length > 0
      ? ["Criteria", criteriaRows(goal.criteria)]
      : goal.status !== "needs_clarification" && "No criteria: only the owner closes this goal.";
  return lines(
    `${goal.id}: ${line(goal.objective, 400)}`,
    "",
    about,
    "",
    criteria,
    faultText(goal),
    hasNextStep(goal) && ["", `Next: ${goal.next}`],
  );
}

export function proofCount({ criteria, status }: GoalJson, t = ENGLISH): string {
  if (status === "needs_clarification") return t`a draft`;
  return criteria.length === 0
    ? t`open-ended`
    : t`${criteria.filter(({ proof }) => proof === "fresh").length}/${criteria.length} pass`;
}

export const NO_GOALS = 'No goals yet. Start one with: pawl run "Make the failing tests pass" --check "npm test"';

/** The state `done` also stands for a goal that was given up, which a person must not take for a finished one. */
export function stateInWords({ state, status }: GoalStateJson): string {
  return state === "done" ? status : state;
}

/** The reasons come in the reader's language, as the JSON has them. */
export function statusText(goals: readonly GoalStateJson[], t = ENGLISH): string {
  const openGates = goals.reduce((sum, goal) => sum + goal.open_gates, 0);
  const rows = columns(
    goals.map((goal) => [goal.id, t.known(stateInWords(goal)), proofCount(goal, t), t`todos: ${todoCounts(goal, t)}`]),
  );
  const detail = (goal: GoalStateJson): string | false =>
    hasNextStep(goal) && lines(`  ${line(goal.reason, 300)}`, `  ${t`Next: ${goal.next}`}`);
  return lines(
    goals.length === 0 && t.known(NO_GOALS),
    goals.map((goal, i) => lines(rows[i], detail(goal))),
    openGates > 0 && ["", t`${t.count(openGates, "gate waits", "gates wait")} for you: pawl inbox`],
  );
}

/** After a write: what was done, where that leaves the goal, and the next command. */
export function goalChanged(what: string, goal: GoalStateJson, t = ENGLISH): string {
  return lines(what, `${goal.id}: ${line(t.known(goal.reason), 300)}`, t`Next: ${goal.next}`);
}

export function goalAdded(goal: GoalStateJson): string {
  const terms = facts(
    {
      Checks: listed(goal.criteria.flatMap(({ check }) => check ?? [])),
      Judged: listed(goal.criteria.flatMap(({ check, text }) => (check === null ? text : []))),
      Allows: listed(goal.allow),
      Setup: goal.setup && line(goal.setup),
      Scope: listed(goal.scope),
    },
    "  ",
  );
  const split = `pawl todo add TITLE --goal ${goal.id}`;
  const next =
    goal.status === "ready"
      ? "the owner confirms it in pawl inbox"
      : goal.todos.open > 0
        ? `pawl run --goal ${goal.id}`
        : `pawl run --goal ${goal.id}, or first add steps with: ${split}`;
  return lines(
    `Added the goal ${goal.id}: ${line(goal.objective)}`,
    terms,
    goal.criteria.length === 0 && "  It has no check, so it is open-ended: only the owner closes it.",
    `Next: ${next}`,
  );
}
