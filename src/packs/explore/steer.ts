import { explore } from "../../capabilities/explore/explore.ts";
import { BRANCH_KINDS, type Branch, type ExploreView, Graph, LIMITS } from "../../capabilities/explore/graph.ts";
import { type BranchJson, branchJson } from "../../capabilities/explore/graph-json.ts";
import { added, branchNamed, limited, pruned } from "../../capabilities/explore/steer.ts";
import type { Moves } from "../../capabilities/explore/step.ts";
import { type Goal, requireNotCancelled } from "../../kernel/goal.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { oneLine } from "../../kernel/text.ts";
import { consult } from "../../operations/capability/consult.ts";
import { goalWith, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { choice, id, optional, text, whole, words } from "../../operations/fields.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { masked } from "../../providers/masking.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";

export const limitFields = {
  budget: optional(whole("The most turns that it sends, in all (at first 12)", 1, LIMITS.budget)),
  width: optional(whole("How many branches it explores side by side (at first 3)", 1, SIZE.liveErrands)),
};

export interface Steered {
  goal: string;
  budget: number;
  width: number;
  spent: number;
  /** The branch that was added or pruned. */
  branch: BranchJson | null;
  /** The command that goes on from here. */
  next: string;
}

async function steer(
  context: Context,
  change: (view: ExploreView) => Moves | undefined,
  subject?: (graph: Graph) => Branch | undefined,
): Promise<Steered> {
  const { id: goal } = await goalWith(context, explore.name);
  const propose = (view: ExploreView, _capability: unknown, row: Goal): Moves | undefined => {
    requireNotCancelled(row);
    return change(view);
  };
  await consult(context, goal, { propose });
  const { view } = await shownOf({ ...context, goal }, explore);
  const [graph, { budget, width, spent, end }] = [new Graph(view), view.data];
  const branch = subject?.(graph);
  const needsTurns = branch?.isOrdered && spent >= budget;
  const next = needsTurns
    ? `pawl explore set --budget ${spent + 1}`
    : end === null
      ? "pawl run"
      : "pawl explore report";
  return {
    goal,
    budget,
    width,
    spent,
    branch: branch ? branchJson(graph, branch) : null,
    next: `${next} --goal ${goal}`,
  };
}

const STEERS = {
  who: "owner",
  writes: true,
  text: ({ branch, budget, spent, next }: Steered, t: Translator): string =>
    lines(
      branch && `${branch.dead_end ? t`Pruned ${branch.id}` : t`${branch.id} is in line`}: ${line(branch.text)}`,
      `${t`Turns sent`}: ${spent}/${budget}`,
      t`Next: ${next}`,
    ),
} as const;

const addFields = {
  text: words("The hypothesis or question", LIMITS.text),
  kind: optional(choice("What it is (default: a question if it ends in a question mark)", BRANCH_KINDS)),
  under: optional(id("BRANCH", "The branch that it follows from (default: the first question)")),
};

export const exploreAdd = defineOperation({
  ...STEERS,
  summary: "Add a branch that goes before the agents' own, or open a known one again",
  fields: addFields,
  positional: ["text"],
  example: 'pawl explore add "The discount is rounded twice" --under H002',
  async run(context: Context, input: Parsed<typeof addFields>): Promise<Steered> {
    const text = await masked(oneLine(input.text), context.env);
    const kind = input.kind ?? (/[?？]$/.test(text) ? "question" : "hypothesis");
    return steer(
      context,
      (view) => added(view, { kind, text }, input.under),
      (graph) => graph.saying(kind, text),
    );
  },
});

const pruneFields = {
  branch: id("BRANCH", "Its id, such as H002"),
  reason: optional(text("TEXT", "Why. It reaches later briefs and the report", LIMITS.text)),
};

export const explorePrune = defineOperation({
  ...STEERS,
  summary: "Make a branch a dead end, and stop the turns on it and below it",
  fields: pruneFields,
  positional: ["branch"],
  example: 'pawl explore prune H003 --reason "That code is not deployed"',
  async run(context: Context, { branch, reason }: Parsed<typeof pruneFields>): Promise<Steered> {
    const why = await masked(reason === undefined ? null : oneLine(reason), context.env);
    return steer(
      context,
      (view) => pruned(view, branch, why),
      (graph) => branchNamed(graph, branch),
    );
  },
});

export const exploreSet = defineOperation({
  ...STEERS,
  summary: "Change an exploration's budget or width. More turns open one that had run out",
  fields: limitFields,
  example: "pawl explore set --budget 20",
  run: (context: Context, { budget, width }: Parsed<typeof limitFields>): Promise<Steered> =>
    steer(context, (view) => limited(view, budget, width)),
});
