import { explore } from "../../capabilities/explore/explore.ts";
import { type Exploration, type ExploreView, Graph, LIMITS } from "../../capabilities/explore/graph.ts";
import { added, limited } from "../../capabilities/explore/steer.ts";
import { SIZE } from "../../kernel/limits.ts";
import { oneLine } from "../../kernel/text.ts";
import { consult } from "../../operations/capability/consult.ts";
import type { Context } from "../../operations/context.ts";
import { repeated, text, words } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { masked } from "../../providers/masking.ts";
import { earlierGoals } from "../earlier-goals.ts";
import { PACK_RUN, type PackRun, packFields, runPack } from "../run-pack.ts";
import { limitFields } from "./steer.ts";

const DEFAULTS = { budget: 12, width: 3 };

const fields = {
  question: words("What you want to know", SIZE.objective),
  ...limitFields,
  hypothesis: repeated(text("TEXT", "A hunch of yours, which is tested first", LIMITS.text), SIZE.page),
  ...packFields,
};

type Given = Pick<Parsed<typeof fields>, "id" | "budget" | "width"> & Pick<Exploration, "question" | "seeds">;

/** The same question goes on with its exploration, so what the command says beside it must reach that. */
async function amendEarlier(context: Context, { id, question, budget, width, seeds }: Given): Promise<void> {
  const { earlier } = await earlierGoals(context, explore.name, id, ({ contract }) => contract.objective === question);
  if (!earlier) return;
  await consult(context, earlier.id, { propose: (view: ExploreView) => limited(view, budget, width) });
  for (const text of seeds) {
    const propose = (view: ExploreView): ReturnType<typeof added> | undefined =>
      new Graph(view).saying("hypothesis", text) ? undefined : added(view, { kind: "hypothesis", text }, undefined);
    await consult(context, earlier.id, { propose });
  }
}

export const exploreStart = defineOperation({
  ...PACK_RUN,
  summary: "Explore a question with parallel turns, within a budget, and report what the evidence supports",
  fields,
  positional: ["question"],
  example: 'pawl explore start "Why is the total a cent short?" --budget 8',
  async run(context: Context, given: Parsed<typeof fields>): Promise<PackRun> {
    const { question: asked, hypothesis = [], budget, width, ...input } = given;
    const ran = await runPack(context, input, explore, async () => {
      const { question, seeds } = await masked({ question: asked.trim(), seeds: hypothesis.map(oneLine) }, context.env);
      await amendEarlier(context, { id: input.id, question, budget, width, seeds });
      const data: Exploration = {
        ...{ question, seeds, budget: budget ?? DEFAULTS.budget, width: width ?? DEFAULTS.width },
        ...{ spent: 0, omitted: 0, commit: null, end: null },
      };
      const criterion = "The question is explored until no branch or no budget is left";
      return { objective: question, criterion, data, same: question };
    });
    const next = `pawl explore report --goal ${ran.goal}`;
    return { ...ran, goals: ran.goals.map((goal) => (goal.status === "done" ? { ...goal, next } : goal)) };
  },
});
