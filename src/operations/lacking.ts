import { type Goal, lacksWork } from "../kernel/goal.ts";
import { goOnWithout } from "../kernel/transitions/imported.ts";
import type { Context } from "./context.ts";
import { findSite } from "./site.ts";
import { write } from "./write.ts";

/** Before work on an imported goal: gives up the commits that are still not there, unless the owner has yet to approve it. */
export async function giveUpLacking(context: Context, { id, lacks, importGate }: Goal): Promise<void> {
  if (lacks === undefined || importGate !== undefined) return;
  await findSite(context, id);
  const startedOver = await write(context, id, (state) => {
    const isOver = lacksWork(state.goal);
    goOnWithout(state);
    return isOver;
  });
  const text = `This project lacks the commits of ${id}, so its work goes on from the files here, and is proven anew.`;
  if (startedOver) context.report({ type: "warning", text });
}
