import { withHypothesis } from "../../capabilities/experiment/decisions.ts";
import { experiment } from "../../capabilities/experiment/experiment.ts";
import { HYPOTHESIS_LENGTH, type LabView } from "../../capabilities/experiment/trial.ts";
import type { LabProposals } from "../../capabilities/experiment/work.ts";
import { type Goal, requireNotCancelled } from "../../kernel/goal.ts";
import { consult } from "../../operations/capability/consult.ts";
import { goalWith, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { words } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { masked } from "../../providers/masking.ts";

const fields = { hypothesis: words("An idea for an agent to try before its own", HYPOTHESIS_LENGTH) };

export interface Queued {
  goal: string;
  /** The owner's hypotheses that wait for a turn, in order. */
  queue: string[];
}

export const experimentAdd = defineOperation({
  summary: "Add a hypothesis of your own to an experiment",
  who: "owner",
  writes: true,
  fields,
  positional: ["hypothesis"],
  example: "pawl experiment add Standardising the inputs will help",
  async run(context: Context, { hypothesis }: Parsed<typeof fields>): Promise<Queued> {
    const { id } = await goalWith(context, experiment.name);
    const idea = await masked(hypothesis.trim(), context.env);
    const propose = (view: LabView, _capability: unknown, goal: Goal): LabProposals => {
      requireNotCancelled(goal);
      return withHypothesis(view, idea);
    };
    await consult(context, id, { propose });
    return { goal: id, queue: (await shownOf({ ...context, goal: id }, experiment)).view.data.queue };
  },
  text: ({ goal, queue }: Queued): string =>
    `Added. Your hypotheses that wait: ${queue.length}.\nNext: pawl run --goal ${goal}`,
});
