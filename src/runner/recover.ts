import { statSync } from "node:fs";
import { join } from "node:path";
import { HOST_LOG } from "../hosts/host-log.ts";
import type { HostReport } from "../kernel/host-report.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import { keepingLease } from "../operations/keep-lease.ts";
import { turnFolderOf } from "../operations/turn-folder.ts";
import { endOrphans } from "../providers/run-process.ts";
import type { Site } from "../verify/site.ts";
import { tryWorkplace, type Workplace, workplacesOf } from "../verify/workplace.ts";
import { conclude } from "./conclude.ts";
import { clearPending, readPending } from "./pending.ts";
import type { Run } from "./run-state.ts";

const RUNNER_DIED: HostReport = {
  end: { kind: "interrupted", reason: "The runner ended in the middle of the turn; its edits are kept." },
  usage: NO_USAGE,
  denied: [],
};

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
  // The time until someone noticed is not the turn's, so it is charged only up to its host's last sign of life.
  const lastSign = statSync(join(turnFolderOf(context.home, turn.id), HOST_LOG), { throwIfNoEntry: false })?.mtimeMs;
  const { report, at } = pending.ended ?? { report: RUNNER_DIED, at: Math.round(lastSign ?? turn.startedAt) };
  await keepingLease(context, turn, (signal) =>
    conclude(run, workplace, { turn, pending, report, hostEndedAt: at, signal }),
  );
  return true;
}

/** Finishes what dead runners left in any of a goal's workplaces. Those of living runners are locked. */
export async function recover(run: Run, site: Site): Promise<void> {
  for (const folder of workplacesOf(site).filter(readPending)) {
    const workplace = tryWorkplace(site, folder);
    try {
      if (workplace) await finishPending(run, workplace);
    } finally {
      workplace?.release();
    }
  }
}
