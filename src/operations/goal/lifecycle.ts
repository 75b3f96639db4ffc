import type { Transition } from "../../kernel/decide.ts";
import { cancelGoal, closeGoal, pause, resume } from "../../kernel/transitions/goals.ts";
import type { GoalStateJson } from "../../views/goal-json.ts";
import { goalChanged } from "../../views/goal-text.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Operation } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { commit } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";

type Output = { goal: GoalStateJson };

/** Verbs that are one transition of the kernel. */
function lifecycle(
  summary: string,
  done: string,
  transition: Transition<void>,
): Operation<{ id: typeof goalIdField }, Output> {
  return defineOperation({
    summary,
    who: "owner",
    writes: true,
    fields: { id: goalIdField },
    positional: ["id"],
    async run(context: Context, { id }: { id?: string | undefined }): Promise<Output> {
      const found = await findGoal(context, id);
      const output = await commit(context, found.id, (state) => {
        transition(state);
        return presentGoal(state);
      });
      if (found.capability?.outside && output.goal.status === "cancelled")
        (await import("../../verify/jobs.ts")).removeJobs({ home: context.home, goal: { ...found, liveMonitors: [] } });
      return output;
    },
    text: ({ goal }: Output): string => goalChanged(done, goal),
  });
}

export const goalPause = lifecycle("Start no more turns; one that is running finishes", "Paused.", pause);
export const goalResume = lifecycle("Undo a pause, and end a rate limit's rest early", "Resumed.", resume);
export const goalCancel = lifecycle("Give a goal up. Its accepted work stays on its branch", "Cancelled.", cancelGoal);
export const goalClose = lifecycle("Finish an open-ended goal", "Closed.", closeGoal);
