import { EVOLVE } from "../../capabilities/evolve/finding.ts";
import { type Goal, lacksWork } from "../../kernel/goal.ts";
import { requireApproved } from "../../kernel/import/imported.ts";
import { askForApproval } from "../../kernel/transitions/import-gate.ts";
import { goOnWithout } from "../../kernel/transitions/imported.ts";
import type { Context } from "../context.ts";
import { findSite } from "../site.ts";
import { write } from "../write.ts";

/** Refuses while an imported goal's commands wait, and sees that their card is in the inbox, as a finished goal's is not. */
export async function requireApproval(context: Context, goal: Goal): Promise<void> {
  if (goal.importGate !== undefined) await write(context, goal.id, askForApproval);
  requireApproved(goal);
}

/** Before work on an imported goal: gives up the commits that are still not there, unless the owner has yet to approve it. */
export async function giveUpLacking(context: Context, goal: Goal): Promise<void> {
  const { id, lacks, importGate, capability } = goal;
  if (lacks === undefined || importGate !== undefined) return;
  // Before anything is written, since a small bundle lacks it and starts again in the whole one.
  const loop = capability?.name === EVOLVE ? await import("./restart-loop.ts") : undefined;
  await findSite(context, id);
  const startedOver = await write(context, id, (state) => {
    const isOver = lacksWork(state.goal);
    goOnWithout(state);
    return isOver;
  });
  if (!startedOver) return;
  await loop?.restartLoop(context, goal);
  const text = `This project lacks the commits of ${id}, so its work goes on from the files here, and is proven anew.`;
  context.report({ type: "warning", text });
}
