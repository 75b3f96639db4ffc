import { EVOLVE } from "../../capabilities/evolve/finding.ts";
import type { LoopProposals, LoopView } from "../../capabilities/evolve/loop.ts";
import { type Goal, hasUnlandedWork, lacksWork } from "../../kernel/goal.ts";
import { requireApproved } from "../../kernel/import/imported.ts";
import { askForApproval } from "../../kernel/transitions/import-gate.ts";
import { goOnWithout } from "../../kernel/transitions/imported.ts";
import type { Context } from "../context.ts";
import { findSite } from "../site.ts";
import { write } from "../write.ts";

async function restartLoop(context: Context, before: Goal): Promise<void> {
  const [{ consult }, { restarted }] = [
    await import("../capability/consult.ts"),
    await import("../../capabilities/evolve/decisions.ts"),
  ];
  const propose = (view: LoopView): LoopProposals => restarted(view, hasUnlandedWork(before));
  await consult(context, before.id, { propose, takes: "all" });
}

/** Refuses while an imported goal's commands wait, and sees that their card is in the inbox, as a finished goal's is not. */
export async function requireApproval(context: Context, goal: Goal): Promise<void> {
  if (goal.importGate !== undefined) await write(context, goal.id, askForApproval);
  requireApproved(goal);
}

/** Before work on an imported goal: gives up the commits that are still not there, unless the owner has yet to approve it. */
export async function giveUpLacking(context: Context, goal: Goal): Promise<void> {
  const { id, lacks, importGate, capability } = goal;
  if (lacks === undefined || importGate !== undefined) return;
  await findSite(context, id);
  const startedOver = await write(context, id, (state) => {
    const isOver = lacksWork(state.goal);
    goOnWithout(state);
    return isOver;
  });
  if (!startedOver) return;
  if (capability?.name === EVOLVE) await restartLoop(context, goal);
  const text = `This project lacks the commits of ${id}, so its work goes on from the files here, and is proven anew.`;
  context.report({ type: "warning", text });
}
