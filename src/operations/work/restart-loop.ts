import { restarted } from "../../capabilities/evolve/decisions.ts";
import type { LoopProposals, LoopView } from "../../capabilities/evolve/loop.ts";
import { type Goal, hasUnlandedWork } from "../../kernel/goal.ts";
import { consult } from "../capability/consult.ts";
import type { Context } from "../context.ts";

/** For an imported review loop whose commits are not here. `before` is the goal as it came. */
export async function restartLoop(context: Context, before: Goal): Promise<void> {
  const propose = (view: LoopView): LoopProposals => restarted(view, hasUnlandedWork(before));
  await consult(context, before.id, { propose, takes: "all" });
}
