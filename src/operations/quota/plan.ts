import { isoOrNull } from "../../kernel/duration.ts";
import { type State, shouldRun } from "../../kernel/eligibility.ts";
import { isFinished } from "../../kernel/goal.ts";
import { inOrderOfTurn } from "../../kernel/order.ts";
import { NO_GOALS } from "../../views/goal-text.ts";
import { columns, lines, moreRows } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { pageSize, paging } from "../paging.ts";
import { mayRun } from "../present.ts";
import { look } from "../write.ts";

export interface PlannedGoal {
  id: string;
  project: string;
  state: State;
  reason: string;
  compute: number;
  /** Its part of the turns, among the goals that may run now. */
  share: number;
  wake_at: string | null;
}

export interface QuotaPlan {
  next: string | null;
  /** Those that may run, in the order of their next turns, and then the others. */
  goals: PlannedGoal[];
  total: number;
}

export const quotaPlan = defineOperation({
  summary: "Show the order in which all projects' goals get their turns. It grants nothing",
  who: "anyone",
  writes: false,
  leavesLeases: true,
  fields: paging,
  async run(context: Context, input: Parsed<typeof paging>): Promise<QuotaPlan> {
    const names = (await context.store.read((reader) => reader.goalNames(null))).filter((name) => !isFinished(name));
    const all = [];
    for (const { id } of names) all.push(await look(context, id, (state) => ({ goal: state.goal, ...mayRun(state) })));
    const ordered = inOrderOfTurn(all).sort((a, b) => Number(shouldRun(b)) - Number(shouldRun(a)));
    const ready = ordered.filter(shouldRun);
    const weight = ready.reduce((sum, { goal }) => sum + goal.quota.compute, 0);
    const goals = ordered.slice(0, pageSize(input)).map((each): PlannedGoal => {
      const { goal, state, reason, wakeAt } = each;
      const { compute } = goal.quota;
      const share = shouldRun(each) ? Number((compute / weight).toFixed(4)) : 0;
      return { id: goal.id, project: goal.project, state, reason, compute, share, wake_at: isoOrNull(wakeAt) };
    });
    return { next: ready[0]?.goal.id ?? null, goals, total: names.length };
  },
  text({ next, goals, total }: QuotaPlan): string {
    const row = ({ id, state, compute, share, reason }: PlannedGoal): string[] => [
      ...[id, state, `compute ${compute}`],
      share > 0 ? `${Math.round(share * 100)}% of turns` : line(reason, 100),
    ];
    if (total === 0) return NO_GOALS.replace("No goals yet", "No goal is unfinished");
    return lines(
      next ? `Next: ${next}` : "No goal may run now.",
      columns(goals.map(row), "  "),
      moreRows(goals.length, total),
    );
  },
});
