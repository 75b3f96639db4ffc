import type { Goal } from "../kernel/goal.ts";
import { wordsOf } from "../kernel/import/identify.ts";
import type { Additions } from "../kernel/import/plan.ts";
import { DEFAULT_PRIORITY, SIZE } from "../kernel/limits.ts";
import { count, some } from "../kernel/text.ts";
import type { TodoStatus } from "../kernel/todo.ts";
import { columns, type Lines, lines } from "./layout.ts";
import { line } from "./plain.ts";

export interface ImportedGoal {
  id: string;
  objective: string;
  is_new: boolean;
  /** `done` counts the added todos that the source calls done. */
  added: { todos: number; done: number; gates: number };
  /** The source's todos that the goal had already. */
  known: number;
  /** The first of the added todos. */
  preview: { title: string; status: TodoStatus; priority: number }[];
  /** Those that the source has registered. They do not restrict the goal. */
  agents: string[];
}

export interface Imported {
  format: string;
  dry_run: boolean;
  goals: ImportedGoal[];
  warnings: string[];
}

export function importedGoalJson(goal: Goal, isNew: boolean, added: Additions, agents: string[]): ImportedGoal {
  const { todos, gates, known } = added;
  return {
    ...{ id: goal.id, objective: goal.contract.objective, is_new: isNew },
    added: { todos: todos.length, done: todos.filter(({ status }) => status === "done").length, gates },
    known,
    preview: todos.slice(0, SIZE.page).map((item) => ({
      title: wordsOf(item).title,
      status: item.status === "open" && item.parked !== undefined ? "blocked" : item.status,
      priority: item.priority ?? DEFAULT_PRIORITY,
    })),
    agents,
  };
}

function goalLines(goal: ImportedGoal, isDry: boolean, hasProof: boolean): Lines {
  const { id, objective, is_new, added, known, preview, agents } = goal;
  const parts = [
    count(added.todos, "new todo") + (added.done > 0 ? ` (${added.done} done${hasProof ? "" : ", not verified"})` : ""),
    added.gates > 0 && count(added.gates, "new gate"),
    known > 0 && `${known} already there`,
    agents.length > 0 && `agents: ${line(some(agents))}`,
  ];
  const rows = preview.map(({ title, status, priority }) => [`P${priority}`, status, line(title, 100)]);
  return [
    `${id}${is_new ? " (new)" : ""}: ${line(objective)}`,
    `  ${parts.filter(Boolean).join(", ")}`,
    isDry && [columns(rows, "    "), added.todos > rows.length && `    … ${added.todos - rows.length} more`],
  ];
}

export function importText({ format, dry_run, goals, warnings }: Imported): string {
  const more = warnings.length - SIZE.page;
  const hasGates = goals.some((goal) => goal.added.gates > 0);
  const next = `See the todos: pawl todo list --goal ${goals[0]?.id}${hasGates ? "\nAnswer the gates: pawl inbox" : ""}`;
  return lines(
    `${dry_run ? "Would import" : "Imported"} from ${format}:`,
    goals.map((goal) => goalLines(goal, dry_run, format === "pawl")),
    warnings.length > 0 && ["", "Warnings", warnings.slice(0, SIZE.page).map((each) => `  ${line(each, 1_000)}`)],
    more > 0 && `  … ${more} more. Use --json to see them all.`,
    "",
    dry_run ? "Nothing was changed. Run it without --dry-run to import." : goals.length > 0 && next,
  );
}
