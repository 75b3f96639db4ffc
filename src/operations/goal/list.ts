import { NO_GOALS, proofCount } from "../../views/goal-text.ts";
import { columns, lines, moreRows } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import { defineOperation } from "../operation.ts";
import { type GoalList, goalListFields, listGoals } from "../overview/status.ts";

export const goalList = defineOperation({
  summary: "List the project's goals",
  who: "anyone",
  writes: false,
  fields: goalListFields,
  run: listGoals,
  text({ goals, total }: GoalList): string {
    const rows = goals.map((goal) => [goal.id, goal.status, proofCount(goal), line(goal.objective, 70)]);
    return lines(columns(rows), moreRows(goals.length, total)) || NO_GOALS;
  },
});
