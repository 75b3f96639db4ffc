import { isFinished } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { statusText } from "../../views/goal-text.ts";
import { lines, moreRows } from "../../views/layout.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";
import { presentGoal } from "../present.ts";
import { look } from "../write.ts";

export const goalListFields = { all_projects: toggle("Include the goals of every project"), ...paging };

export interface GoalList {
  goals: GoalStateJson[];
  total: number;
}

/** Unfinished goals first, then finished ones from the newest. */
export async function listGoals(context: Context, input: Parsed<typeof goalListFields>): Promise<GoalList> {
  const names = await context.store.read((reader) => goalsInView(context, reader, input.all_projects));
  if (names.length === 0) await (await import("../share/elsewhere.ts")).warnOfGoalsElsewhere(context);
  const ordered = [...names.filter((name) => !isFinished(name)), ...names.filter(isFinished).reverse()];
  const goals: GoalStateJson[] = [];
  for (const { id } of ordered.slice(0, pageSize(input))) goals.push((await look(context, id, presentGoal)).goal);
  return { goals, total: names.length };
}

function needsOwner({ state }: GoalStateJson): number {
  return Number(state === "operator_gate" || state === "blocked_health");
}

export const status = defineOperation({
  summary: "Show where each goal stands and who must act next",
  who: "anyone",
  writes: false,
  fields: goalListFields,
  async run(context: Context, input: Parsed<typeof goalListFields>): Promise<GoalList> {
    const { goals, total } = await listGoals(context, input);
    const told = goals.map((goal) => ({ ...goal, reason: context.t.known(goal.reason) }));
    return { goals: told.sort((a, b) => needsOwner(b) - needsOwner(a)), total };
  },
  text: ({ goals, total }: GoalList, t: Translator): string =>
    lines(statusText(goals, t), moreRows(goals.length, total, t)),
});
