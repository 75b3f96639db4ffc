import { statSync } from "node:fs";
import { join } from "node:path";
import { HOST_LOG } from "../hosts/host-log.ts";
import { salvageUsage } from "../hosts/salvage.ts";
import { messageOf } from "../kernel/errors.ts";
import { hasUnlandedWork } from "../kernel/goal.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Turn } from "../kernel/turn.ts";
import type { Context } from "../operations/context.ts";
import { syncBranchIfAny } from "../operations/work/branch.ts";
import { keepingLease } from "../operations/work/keep-lease.ts";
import { turnFolderOf } from "../providers/data-folder.ts";
import { endOrphans } from "../providers/process/run-process.ts";
import type { Site } from "../verify/site.ts";
import { tryWorkplace, type Workplace, workplacesOf } from "../verify/workplace.ts";
import { conclude } from "./conclude.ts";
import { clearPending, type Pending, readPending } from "./pending.ts";
import type { Run } from "./run-state.ts";

/** What is known of a turn whose runner died before its host's report was kept. */
async function cutOff({ context: { home, env, store } }: Run, turn: Turn): Promise<NonNullable<Pending["ended"]>> {
  const folder = turnFolderOf(home, turn.id);
  // The time until someone noticed is not the turn's, so it is charged only up to its host's last sign of life.
  const lastSign = statSync(join(folder, HOST_LOG), { throwIfNoEntry: false })?.mtimeMs;
  const end = {
    kind: "interrupted",
    reason: "The runner ended in the middle of the turn; its edits are kept.",
  } as const;
  const usage = await salvageUsage(turn.host ?? "", folder, env);
  return { report: { end, usage, denied: [] }, at: lastSign ? store.timeOf(Math.round(lastSign)) : turn.startedAt };
}

/** Finishes the turn that a dead runner left in a workplace, which the caller now holds. False when there was none. */
export async function finishPending(run: Run, workplace: Workplace): Promise<boolean> {
  const { context } = run;
  const pending = readPending(workplace.folder);
  if (!pending) return false;
  await endOrphans(context.home);
  const [turn] = await context.store.read((reader) => reader.rows("turn", [pending.turn]));
  if (!turn || turn.wroteBack) {
    clearPending(workplace.folder);
    return false;
  }
  context.report({ type: "note", text: `Finishing ${turn.id}, which an earlier run left open.` });
  const { report, at } = pending.ended ?? (await cutOff(run, turn));
  await keepingLease(context, turn, (signal) =>
    conclude(run, workplace, { turn, pending, report, hostEndedAt: at, signal }),
  );
  return true;
}

/** A workplace in which a dead runner left a turn, now held by the caller. Those of living runners are locked. */
export function takeAbandoned(site: Site): Workplace | undefined {
  for (const folder of workplacesOf(site).filter(readPending)) {
    const workplace = tryWorkplace(site, folder);
    if (workplace) return workplace;
  }
  return undefined;
}

export async function recover(run: Run, site: Site, first = takeAbandoned(site)): Promise<void> {
  for (let workplace = first; workplace; workplace = takeAbandoned(site)) {
    await finishPending(run, workplace).finally(workplace.release);
  }
}

/** A runner that died just after a goal's last turn left its branch behind, and a goal that is done is not served. */
export async function healBranches(context: Context, project: string | null): Promise<void> {
  const names = await context.store.read((reader) => reader.goalNames(project));
  for (const { id } of names.filter(({ status }) => status === "done").slice(-SIZE.page)) {
    try {
      const goal = await context.store.read((reader) => reader.goal(id));
      if (goal && hasUnlandedWork(goal)) await syncBranchIfAny(context, id);
    } catch (error) {
      context.report({ type: "warning", text: `${id}: ${messageOf(error)}` });
    }
  }
}
