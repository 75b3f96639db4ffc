import { type Goal, originOf } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { type Receipt, receiptOf, type ShownCommand } from "../../kernel/receipt.ts";
import { costOf } from "../../kernel/spent.ts";
import { isGitFailure } from "../../providers/git/git.ts";
import { quicklyMasked } from "../../providers/masking.ts";
import { decidedGates } from "../../store/gates.ts";
import { spentBy } from "../../store/spending.ts";
import { type SealedReceipt, sealed } from "../../verify/receipt/seal.ts";
import type { Site } from "../../verify/site.ts";
import { editsIn } from "../../verify/test-change.ts";
import { safeJson } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { optional, text } from "../fields.ts";
import { findGoal } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { forStrangers, requireOwnerToWrite, writeOut } from "../outward/sending.ts";
import { findSite } from "../site.ts";
import { goalIdField } from "./contract-fields.ts";

const fields = {
  id: goalIdField,
  out: optional(text("FILE", "Write it to this file: JSON if the name ends in .json, and else Markdown", SIZE.path)),
};

export interface GoalReceipt {
  receipt: SealedReceipt;
  markdown: string;
  /** Where `--out` put it. */
  file: string | null;
}

/** A receipt outlives its project's folder, and then only lacks the count of files. */
async function diffOf(site: Site | undefined, goal: Goal): Promise<Receipt["diff"]> {
  const [from, to] = [originOf(goal), goal.head?.commit];
  if (!from || !to) return null;
  const files = await site?.repo.changedFiles(from, to).catch((error: unknown) => {
    if (!isGitFailure(error)) throw error;
  });
  return { from, to, files: files?.length ?? null };
}

async function unapprovedIn(site: Site | undefined): Promise<string[]> {
  const edits = await (site?.goal.head && editsIn(site, site.goal.head))?.catch((error: unknown) => {
    if (!isGitFailure(error)) throw error;
  });
  return edits?.files ?? [];
}

async function published(context: Context, project: string, receipt: Receipt): Promise<Omit<GoalReceipt, "file">> {
  const safe = await forStrangers(context, project, receipt);
  const commandsOf = ({ setup, criteria }: Receipt): ShownCommand[] => (setup ? [setup, ...criteria] : criteria);
  const ran = commandsOf(receipt);
  for (const [i, shown] of commandsOf(safe).entries()) shown.masked = shown.command !== ran[i]?.command;
  return sealed(safe, (body) => quicklyMasked(body, context.env));
}

export async function receiptFor(context: Context, found: Goal): Promise<Omit<GoalReceipt, "file">> {
  const sources = await context.store.read(async (reader) => {
    const goal = (await reader.goal(found.id)) ?? found;
    return {
      goal,
      evidence: await reader.evidence(Object.values(goal.standings).flatMap(({ last }) => last?.evidence ?? [])),
      doneTodos: await reader.todos(goal, ["done"], goal.seq.todo),
      gates: await decidedGates(reader, { goal: goal.id }),
      cost: costOf(await spentBy(reader, [goal.id])),
    };
  });
  const site = await findSite(context, found.id);
  const whole = receiptOf({
    ...sources,
    diff: await diffOf(site, sources.goal),
    unapproved: await unapprovedIn(site),
  });
  return published(context, found.project, whole);
}

export const goalReceipt = defineOperation({
  summary: "Write what a goal proved, what is only claimed and what it cost, for a pull request",
  who: "anyone",
  writes: false,
  fields,
  positional: ["id"],
  example: "pawl goal receipt --out receipt.md",
  async run(context: Context, { id, out }: Parsed<typeof fields>): Promise<GoalReceipt> {
    requireOwnerToWrite(context, out, "Leave out --out, and save the output.");
    const { receipt, markdown } = await receiptFor(context, await findGoal(context, id));
    if (out === undefined) return { receipt, markdown, file: null };
    const file = writeOut(context, out, /\.json$/i.test(out) ? `${safeJson(receipt, 2)}\n` : markdown);
    return { receipt, markdown, file };
  },
  text: ({ markdown, file }: GoalReceipt): string => (file === null ? markdown.trimEnd() : `✓ Wrote ${file}`),
});
