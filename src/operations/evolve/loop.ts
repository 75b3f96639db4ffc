import { resumed } from "../../capabilities/evolve/decisions.ts";
import { EVOLVE, LIMITS } from "../../capabilities/evolve/finding.ts";
import { CRITERION, type LoopView, newLoop, type Settings } from "../../capabilities/evolve/loop.ts";
import { panelOf } from "../../capabilities/evolve/reviewers.ts";
import { type LoopJson, loopJson } from "../../capabilities/evolve/summary.ts";
import { type Goal, type HostChoice, isUnconfirmed } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import { costOf } from "../../kernel/spent.ts";
import { engage, requireFreeFor } from "../../kernel/transitions/proposals.ts";
import { spentBy } from "../../store/spending.ts";
import { consult, hearAnswers } from "../capability/consult.ts";
import { readView } from "../capability/view.ts";
import { choosePanel } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { write } from "../write.ts";

export interface Wanted {
  /** From the flags. With none, a loop keeps the reviewers that it has. */
  reviewers: HostChoice[];
  worker: HostChoice;
  changes?: Partial<Settings>;
  /** Otherwise only a loop that the goal has goes on. */
  isAsked: boolean;
}

export function startLoop(
  state: GoalState,
  leads: boolean,
  settings: Pick<Settings, "panel"> & Partial<Settings>,
): void {
  const data = newLoop({ paths: [], since: null, until: "clean", maxRounds: LIMITS.rounds, ...settings });
  engage(state, { name: EVOLVE, criterion: CRITERION, leads, data });
}

/** Puts the loop at the end of a goal's own work, or has the goal's loop go on with what the flags now say. */
export async function engageLoop(
  context: Context,
  goal: Goal,
  { reviewers, worker, changes, isAsked }: Wanted,
): Promise<void> {
  const { id, status, capability, quota } = goal;
  if (status === "cancelled" || !(isAsked || capability?.name === EVOLVE)) return;
  requireFreeFor(goal, EVOLVE);
  if (isUnconfirmed(goal)) {
    const text = `The contract of ${id} awaits you. Once it is confirmed, run: pawl run --goal ${id} --review`;
    return context.report({ type: "warning", text });
  }
  const isKept = capability !== null && reviewers.length === 0;
  const panel = isKept ? undefined : panelOf(await choosePanel(context, reviewers, worker, quota.maxCostUsd));
  // An amendment may have taken the criterion away, and asking for the review puts it back.
  if (isAsked) await write(context, id, (state) => startLoop(state, false, { panel: panel ?? [] }));
  if (!capability) return;
  await hearAnswers(context, id);
  await consult(context, id, { propose: (view: LoopView) => resumed(view, { ...changes, ...(panel && { panel }) }) });
}

/** Nothing for a goal that has no loop. */
export function loopOf({ store }: Context, id: string): Promise<LoopJson | undefined> {
  return store.read(async (reader) => {
    if ((await reader.goal(id))?.capability?.name !== EVOLVE) return undefined;
    const view = (await readView(reader, id))?.view as LoopView;
    return loopJson(id, view.data, view.entries, costOf(await spentBy(reader, [id])));
  });
}
