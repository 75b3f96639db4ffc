import { SIZE } from "../../kernel/limits.ts";
import { recordHandoff } from "../../kernel/transitions/goals.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { stateInWords } from "../../views/goal-text.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findOwnGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { syncBranchIfAny } from "../work/branch.ts";
import { proveIfDue, startIfUnworked } from "../work/prove.ts";
import { commit } from "../write.ts";
import { hasAllReports, stateFileOf, writeViews } from "../write-views.ts";

const fields = { next_action: optional(text("TEXT", "What the next turn should know or do", SIZE.note)) };

export interface Refreshed {
  goal: GoalStateJson;
  state_file: string;
}

export const refreshState = defineOperation({
  summary: "Record the handoff, verify criteria that are due, and write the files in .pawl/",
  who: "anyone",
  writes: true,
  stoppable: true,
  fields,
  async run(context: Context, { next_action }: Parsed<typeof fields>): Promise<Refreshed> {
    const goal = await findOwnGoal(context, ({ spent }) => !spent);
    const { id, project } = goal;
    await syncBranchIfAny(context, id);
    await startIfUnworked(context, goal);
    await proveIfDue(context, id);
    const answer = await commit(context, id, (state) => {
      if (next_action !== undefined) recordHandoff(state, next_action);
      return { ...presentGoal(state), state_file: stateFileOf(project, id) };
    });
    const turns = hasAllReports(goal)
      ? []
      : await context.store.read((reader) => reader.turns({ goal: id }, Number.MAX_SAFE_INTEGER));
    await writeViews(context, id, turns);
    return answer;
  },
  text: ({ goal, state_file }: Refreshed): string =>
    `Wrote ${line(state_file, 400)}\n${goal.id}: ${stateInWords(goal)}. ${line(goal.reason, 400)}`,
});
