import { originOf } from "../../kernel/goal.ts";
import { requireWork } from "../../kernel/import/imported.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { siteOf } from "../site.ts";
import { goalIdField } from "./contract-fields.ts";

const fields = { id: goalIdField, stat: toggle("Show only which files changed, and how much") };

export interface Diff {
  from: string | null;
  to: string | null;
  files: string[];
  diff: string;
}

export const goalDiff = defineOperation({
  summary: "Show all that a goal's accepted work changed",
  who: "anyone",
  writes: false,
  fields,
  positional: ["id"],
  async run(context: Context, { id, stat }: Parsed<typeof fields>): Promise<Diff> {
    const goal = await findGoal(context, id);
    const [from, to] = [originOf(goal), goal.head?.commit];
    if (!from || !to) return { from: null, to: null, files: [], diff: "" };
    const { repo, goal: now } = await siteOf(context, goal.id);
    requireWork(now);
    return {
      from,
      to,
      files: await repo.changedFiles(from, to),
      diff: await repo.diff(from, to, stat ? "--stat" : "--patch"),
    };
  },
  text: ({ diff }: Diff): string => diff.replace(/\n$/, "") || "No work has been accepted yet.",
});
