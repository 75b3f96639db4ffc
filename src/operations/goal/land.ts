import { refusal } from "../../kernel/errors.ts";
import { type Evidence, howItEnded, passed, type Snapshot } from "../../kernel/evidence.ts";
import { branchOf, type Goal, originOf } from "../../kernel/goal.ts";
import { requireWork } from "../../kernel/import/imported.ts";
import { testChangeFault } from "../../kernel/judge.ts";
import { anchorIn, beganIn, criteriaToLand, hasAllOf, requireLandable } from "../../kernel/landing.ts";
import { count, quoted } from "../../kernel/text.ts";
import { recordLanding } from "../../kernel/transitions/goals.ts";
import { Checker } from "../../verify/checker.ts";
import type { Site } from "../../verify/site.ts";
import { weakenedIn } from "../../verify/test-change.ts";
import { removeWorktrees, withWorkplace } from "../../verify/workplace.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { toggle } from "../fields.ts";
import { findGoal } from "../find.ts";
import { checkoutName } from "../machine.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { siteOf } from "../site.ts";
import { syncBranch } from "../work/branch.ts";
import { neverHad } from "../work/follow-base.ts";
import { giveUpLacking, requireApproval } from "../work/lacking.ts";
import { proveIfDue } from "../work/prove.ts";
import { commit, write } from "../write.ts";
import { goalIdField } from "./contract-fields.ts";
import { asCommits, asEdits, holdsAllOf } from "./landing.ts";

const fields = {
  id: goalIdField,
  partial: toggle("Land the work of a goal that is not done; only what is proven so far must pass"),
  here: toggle("Land on the current branch, though the goal began on another"),
};
type Input = Parsed<typeof fields>;

export interface Landed {
  /** `edits` leaves the work uncommitted in the checkout. `already` means that nothing was left to bring. */
  landed: "commits" | "edits" | "already";
  branch: string | null;
  /** How many checks passed on the merged result. */
  checks: number;
}

/** Returns the passes. Any failure refuses the landing. */
async function verifyMerged(context: Context, site: Site, result: Snapshot): Promise<Evidence[]> {
  const { goal } = site;
  return withWorkplace(site, async (workplace) => {
    const checker = new Checker(site, () => workplace.check);
    for (const { check } of criteriaToLand(goal)) {
      const run = await checker.recallOrRun(result, check, "merged");
      if (passed(run)) continue;
      await write(context, goal.id, (state) => state.evidence.push(...checker.runs));
      const message = `With your branch merged in, ${quoted(run.command)} ${howItEnded(run)}. Nothing was changed.`;
      const hint = `Have your branch merged in and the work mended: pawl run --goal ${goal.id}`;
      throw refusal("land_check_failed", message, hint, { output: run.output });
    }
    const passes = checker.runs.filter(({ purpose }) => purpose === "check");
    const weakened = goal.head && (await weakenedIn(site, checker, goal.head, passes));
    if (!weakened) return passes;
    const hint = `Go on until the goal is done, which puts that change to you: pawl run --goal ${goal.id}`;
    throw refusal("land_check_failed", `${testChangeFault(weakened)} Nothing was changed.`, hint, {
      output: weakened.diff,
    });
  });
}

/** An imported goal lands only work that is there, and runs its checks only once they are approved. */
async function requireUsable(context: Context, goal: Goal): Promise<void> {
  requireWork(goal);
  await requireApproval(context, goal);
  await giveUpLacking(context, goal);
}

export const goalLand = defineOperation({
  summary: "Verify a goal's work merged with your branch, then fast-forward to it",
  who: "owner",
  writes: true,
  stoppable: true,
  fields,
  positional: ["id"],
  async run(context: Context, input: Input): Promise<Landed> {
    const { id } = await findGoal(context, input.id);
    await requireUsable(context, (await siteOf(context, id)).goal);
    const isSound = await syncBranch(context, await siteOf(context, id));
    await proveIfDue(context, id);
    const site = await siteOf(context, id);
    const { goal, repo } = site;
    context.seen?.requireOf(goal);
    if (!isSound && goal.fault) throw refusal("land_conflict", goal.fault.message, goal.fault.hint);
    const [branch, tip] = [await repo.currentBranch(), await repo.resolve("HEAD")];
    const { head } = goal;
    const checkout = checkoutName(site);
    const anchor = anchorIn(goal, checkout, await neverHad(site, "HEAD", goal.anchor?.commit));
    if (!head || !anchor || (head.commit === originOf(goal) && goal.anchor?.checkout === null)) {
      throw refusal(
        "nothing_to_land",
        `No work of the goal ${id} has been accepted.`,
        `Start it with: pawl run --goal ${id}`,
      );
    }
    if (head.commit === anchor.commit) return { landed: "already", branch, checks: 0 };
    const isMerged = tip && branch !== branchOf(id) && (await repo.isAncestor(head.commit, tip.commit));
    if (!isMerged) requireLandable(goal, branch, input);

    const isEdits = !isMerged && (anchor.uncommitted || !tip);
    const landing = isMerged
      ? undefined
      : await (isEdits || !tip ? asEdits(site, head, anchor.commit) : asCommits(site, head, anchor.commit, tip));
    const passes = landing ? await verifyMerged(context, site, landing.result) : [];
    if ((await repo.currentBranch()) !== branch || (await repo.resolve("HEAD"))?.commit !== tip?.commit) {
      const message = "Your checkout moved while the result was being verified. Nothing was changed.";
      throw refusal("land_blocked", message, `Land again: pawl goal land ${id}`);
    }
    const hadAll = beganIn(goal, checkout) || hasAllOf(anchor, checkout);
    const isWhole = !landing || hadAll || (await holdsAllOf(site, landing.result, head));
    await landing?.apply();
    if (goal.status === "done") removeWorktrees(site);
    return commit(context, id, (state): Landed => {
      state.evidence.push(...passes);
      recordLanding(state, {
        commit: head.commit,
        uncommitted: isEdits,
        checkout,
        ...(isWhole ? {} : { incomplete: true }),
      });
      return { landed: isMerged ? "already" : isEdits ? "edits" : "commits", branch, checks: passes.length };
    });
  },
  text({ landed, branch, checks }: Landed): string {
    if (landed === "already") return "Your checkout already has the goal's work.";
    const where =
      landed === "edits"
        ? "in your files, uncommitted like the work that it began from"
        : `on ${line(branch ?? "HEAD")}`;
    return `✓ Landed ${where}. ${checks === 0 ? "The goal has no check to run" : `${count(checks, "check passes", "checks pass")}`} on the result.`;
  },
});
