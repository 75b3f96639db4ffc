import type { Card } from "./gate-json.ts";
import type { GoalStateJson } from "./goal-json.ts";
import { hasNextStep, proofInWords, stateInWords, todoCounts } from "./goal-text.ts";
import { lines } from "./layout.ts";
import { bullets, fenced, inline, section } from "./markdown.ts";
import type { QuotaJson } from "./quota-json.ts";
import { quotaFacts } from "./quota-text.ts";
import type { TodoJson } from "./todo-json.ts";
import { statusInWords } from "./todo-text.ts";
import type { TurnJson } from "./turn-json.ts";

interface StateFile {
  goal: GoalStateJson;
  quota: QuotaJson;
  todos: TodoJson[];
  cards: Pick<Card, "id" | "headline">[];
  turns: Pick<TurnJson, "id" | "result_kind" | "title">[];
}

/** `STATE.md`: a goal on one page, for people and for agents that read files. */
export function stateFile({ goal, quota, todos, cards, turns }: StateFile): string {
  const contract = bullets({
    Scope: goal.scope.join(", "),
    Setup: goal.setup,
    "Hosts may use": goal.allow.join(", "),
    Guards: goal.guards.join("; "),
    "Authority sources": goal.authority_sources.join(", "),
  });
  const work = goal.unlanded && `${goal.branch} at ${goal.commit}, not landed`;
  const unlisted = Object.values(goal.todos).reduce((sum, amount) => sum + amount) - todos.length;
  return `${lines(
    `# ${inline(goal.objective, 4_000)}`,
    "",
    "Pawl writes this view from its store. Edits here change nothing, and are overwritten.",
    "",
    bullets({
      Goal: `${goal.id}, ${goal.status}`,
      State: `${stateInWords(goal)}. ${goal.reason}`,
      Next: hasNextStep(goal) && goal.next,
      Work: work,
    }),
    section(
      "Criteria",
      goal.criteria.map((c) => `- ${c.id} (${c.proof}): ${inline(c.check ?? c.text)}: ${proofInWords(c)}`),
    ),
    section("Contract", contract),
    section(
      "Waiting for the owner",
      cards.map((card) => `- ${card.id}: ${inline(card.headline)}`),
    ),
    section(`Todos: ${todoCounts(goal)}`, [
      todos.map(
        (todo) =>
          `- [${todo.status === "done" ? "x" : " "}] ${inline(todo.title)} (${todo.id}, ${statusInWords(todo)})`,
      ),
      unlisted > 0 && `- ${unlisted} more: pawl todo list --goal ${goal.id} --all`,
    ]),
    section("Handoff", [goal.handoff && fenced(goal.handoff)]),
    section(
      "Latest turns",
      turns.map((turn) => `- ${turn.id}, ${turn.result_kind ?? "running"}: ${inline(turn.title, 100)}`),
    ),
    section("Quota", bullets(quotaFacts(quota))),
  )}\n`;
}
