import type { Eligibility } from "../kernel/eligibility.ts";
import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import type { HostReport } from "../kernel/host-report.ts";
import type { KeptEdits } from "../kernel/todo.ts";
import { reportFault } from "../kernel/transitions/health.ts";
import { startTurn } from "../kernel/transitions/leases.ts";
import { setupFault } from "../kernel/transitions/survey.ts";
import { NO_USAGE, type Role, type Turn } from "../kernel/turn.ts";
import { syncBranch } from "../operations/branch.ts";
import { keepingLease } from "../operations/keep-lease.ts";
import { mayRun } from "../operations/present.ts";
import { siteOf } from "../operations/site.ts";
import { write } from "../operations/write.ts";
import { isGitFailure } from "../providers/git.ts";
import type { Merge } from "../providers/repository.ts";
import { newId } from "../store/rows.ts";
import type { Site } from "../verify/site.ts";
import type { Workplace } from "../verify/workplace.ts";
import { conclude } from "./conclude.ts";
import { clearPending, type Pending, savePending } from "./pending.ts";
import { runHost } from "./run-host.ts";
import type { Run, Served } from "./run-state.ts";

export type Allowed = Eligibility & { role: Role };

/** The newest accepted work with the last attempt's edits on top. A conflict between them goes to the agent. */
async function startingFiles({ repo }: Site, head: Snapshot, kept: KeptEdits | null): Promise<Merge> {
  if (!kept || !(await repo.resolve(kept.commit))) return { tree: head.tree, conflicts: [] };
  const { tree, conflicts } = await repo.merge(kept.base, head.tree, kept.commit);
  return { tree, conflicts: [...new Set([...kept.conflicts, ...conflicts])] };
}

/** Fills the agent's worktree. Kept edits that git cannot check out are left behind, or they would stop every turn. */
async function prepare(
  site: Site,
  workplace: Workplace,
  head: Snapshot,
  kept: KeptEdits | null,
): Promise<Merge & { setup: Evidence | undefined }> {
  try {
    const files = await startingFiles(site, head, kept);
    return { ...files, setup: await workplace.work.prepare(site, head.commit, files.tree, "worktree") };
  } catch (error) {
    if (!kept || !isGitFailure(error)) throw error;
    const prepared = await prepare(site, workplace, head, null);
    const text = `The last attempt's edits (${kept.commit.slice(0, 12)}) are left behind. ${error.message}`;
    site.report({ type: "warning", text });
    return prepared;
  }
}

/** Claims only what the worktree was prepared for; another runner may have been quicker. */
function claim(state: GoalState, run: Run, { host }: Served, prepared: Allowed, id: string): Turn | undefined {
  const todo = prepared.todo ? state.todo(prepared.todo.id) : undefined;
  const now = mayRun(state, host.choice.name, todo);
  if (now.role !== prepared.role || now.todo?.id !== todo?.id || todo?.turn !== prepared.todo?.turn) return undefined;
  const { name } = host.choice;
  return startTurn(state, { ...now, role: now.role }, { id, agent: name, host: name, leaseMs: run.turnTimeoutMs });
}

/** One turn, from a prepared worktree to its writeback. Nothing when it did not come to a claim, which costs nothing. */
export async function takeTurn(
  run: Run,
  served: Served,
  site: Site,
  workplace: Workplace,
  allowed: Allowed,
): Promise<Turn | undefined> {
  const { context } = run;
  const { goal } = site;
  if (!goal.head) throw new Error(`The goal ${goal.id} has no start.`);
  const kept = allowed.role === "work" ? (allowed.todo?.kept ?? null) : null;
  const { tree, conflicts, setup } = await prepare(site, workplace, goal.head, kept);
  // Where the kept edits are what broke setup, or the turn is to repair it, the agent must be let in.
  if (setup && !passed(setup) && tree === goal.head.tree && allowed.role !== "repair") {
    await write(context, goal.id, (state) => reportFault(state, setupFault(goal, setup)));
    served.hasProbed = true;
    return undefined;
  }

  const pending: Pending = { turn: newId("turn"), base: goal.head, startTree: tree, conflicts, ended: null };
  savePending(workplace.folder, pending);
  const turn = context.signal?.aborted
    ? undefined
    : await write(context, goal.id, (state) => claim(state, run, served, allowed, pending.turn));
  if (!turn) {
    clearPending(workplace.folder);
    return undefined;
  }
  run.turnsLeft -= 1;
  if (!goal.hasBranch) await syncBranch(context, await siteOf(context, goal.id));
  context.report({
    type: "turn_started",
    number: turn.seq,
    role: turn.role,
    title: turn.title,
    host: turn.agent,
    attempt: turn.attempt,
  });
  const unjudged = conflicts.length === 0 && tree !== goal.head.tree ? kept?.unjudged : undefined;
  if (unjudged) context.report({ type: "activity", text: "The agent had already finished; its work is verified now." });
  return keepingLease(context, turn, async (signal) => {
    const report: HostReport = unjudged
      ? { end: { kind: "result", result: unjudged }, usage: NO_USAGE, denied: [] }
      : await runHost(run, served.host, { turn, worktree: workplace.work.folder, pending, signal });
    const hostEndedAt = Date.now();
    savePending(workplace.folder, { ...pending, ended: { report, at: hostEndedAt } });
    return conclude(run, workplace, { turn, pending, report, hostEndedAt, signal });
  });
}
