import type { Eligibility } from "../kernel/eligibility.ts";
import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import type { GoalState } from "../kernel/goal-state.ts";
import type { HostReport } from "../kernel/host-report.ts";
import { PATIENCE } from "../kernel/limits.ts";
import type { KeptEdits } from "../kernel/todo.ts";
import { reportFault } from "../kernel/transitions/health.ts";
import { startTurn } from "../kernel/transitions/leases.ts";
import { setupFault } from "../kernel/transitions/survey.ts";
import { NO_USAGE, type Role, type Turn } from "../kernel/turn.ts";
import type { ChosenHost } from "../operations/choose-host.ts";
import { mayRun } from "../operations/present.ts";
import { siteOf } from "../operations/site.ts";
import { syncBranch } from "../operations/work/branch.ts";
import { keepingLease } from "../operations/work/keep-lease.ts";
import { write } from "../operations/write.ts";
import { isFull, spendingReserve } from "../providers/full-disk.ts";
import { isGitFailure } from "../providers/git/git.ts";
import type { Merge } from "../providers/git/repository.ts";
import { newId } from "../store/rows.ts";
import type { Site } from "../verify/site.ts";
import type { Workplace } from "../verify/workplace.ts";
import { conclude } from "./conclude.ts";
import { clearPending, type Pending, savePending } from "./pending.ts";
import { runHost } from "./run-host.ts";
import { putOffRecheck, type Run, type Served } from "./run-state.ts";

/** A turn that the kernel allowed a moment ago. */
export interface Start {
  allowed: Eligibility & { role: Role };
  host: ChosenHost;
  place: number;
  /** From here on, the goal may be given another turn beside this one. */
  onClaimed: () => void;
}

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
    return { ...files, setup: await workplace.work.prepare(site, head, "worktree", files.tree) };
  } catch (error) {
    if (!kept || !isGitFailure(error)) throw error;
    const prepared = await prepare(site, workplace, head, null);
    const text = `The last attempt's edits (${kept.commit.slice(0, 12)}) are left behind. ${error.message}`;
    site.report({ type: "warning", text });
    return prepared;
  }
}

/** Claims only what the worktree was prepared for; another runner may have been quicker. */
function claim(state: GoalState, run: Run, { allowed, host, place }: Start, id: string): Turn | undefined {
  const todo = allowed.todo ? state.todo(allowed.todo.id) : undefined;
  const { name } = host.choice;
  const now = mayRun(state, todo?.errand?.host ? null : name, todo, [name]);
  if (now.role !== allowed.role || now.todo?.id !== todo?.id || todo?.turn !== allowed.todo?.turn) return undefined;
  if (JSON.stringify(todo?.kept) !== JSON.stringify(allowed.todo?.kept)) return undefined;
  // No other machine can see that this one has died, so a shared lease is short, and is renewed as the turn goes.
  const leaseMs = state.goal.shared ? PATIENCE.silenceMs : run.turnTimeoutMs;
  return startTurn(state, { ...now, role: now.role }, { id, agent: name, host: name, leaseMs, place });
}

/** The run's own count is taken first, since another goal's claim may be under way. */
async function claimWithinLimit(run: Run, goalId: string, start: Start, id: string): Promise<Turn | undefined> {
  const { context, ledger } = run;
  if (context.signal?.aborted || ledger.turnsLeft <= 0) return undefined;
  let turn: Turn | undefined;
  ledger.turnsLeft -= 1;
  try {
    turn = await write(context, goalId, (state) => claim(state, run, start, id));
    return turn;
  } finally {
    if (!turn) ledger.turnsLeft += 1;
  }
}

/** One turn, from a prepared worktree to its writeback. Nothing when it did not come to a claim, which costs nothing. */
export async function takeTurn(
  run: Run,
  served: Served,
  site: Site,
  workplace: Workplace,
  start: Start,
): Promise<Turn | undefined> {
  const { context } = run;
  const { allowed } = start;
  const { goal } = site;
  if (!goal.head) throw new Error(`The goal ${goal.id} has no start.`);
  const kept = allowed.role === "work" ? (allowed.todo?.kept ?? null) : null;
  const { tree, conflicts, setup } = await prepare(site, workplace, goal.head, kept);
  // Where the kept edits are what broke setup, or the turn is to repair it, the agent must be let in.
  if (setup && !passed(setup) && tree === goal.head.tree && allowed.role !== "repair") {
    await write(context, goal.id, (state) => reportFault(state, setupFault(goal, setup)));
    putOffRecheck(run, served);
    return undefined;
  }

  const unjudged = kept?.unjudged;
  if (unjudged && (conflicts.length > 0 || tree === goal.head.tree)) {
    // The goal has moved under the finished work, which therefore needs its agent again.
    await write(context, goal.id, (state) => delete state.todo(allowed.todo?.id ?? "").kept?.unjudged);
    return undefined;
  }
  const known: HostReport | undefined = unjudged && {
    end: { kind: "result", result: unjudged },
    usage: NO_USAGE,
    denied: [],
  };
  const ended = known ? { report: known, at: context.store.timeOf() } : null;
  const pending: Pending = { turn: newId("turn"), base: goal.head, startTree: tree, conflicts, ended };
  savePending(workplace.folder, pending);
  const turn = await claimWithinLimit(run, goal.id, start, pending.turn);
  if (!turn) {
    clearPending(workplace.folder);
    return undefined;
  }
  if (!goal.hasBranch) await syncBranch(context, await siteOf(context, goal.id));
  context.report({
    type: "turn_started",
    number: turn.seq,
    role: turn.role,
    title: turn.title,
    host: turn.agent,
    attempt: turn.attempt,
  });
  if (known) context.report({ type: "activity", text: "The agent had already finished; its work is verified now." });
  served.live.add(turn.id);
  start.onClaimed();
  return keepingLease(context, turn, async (signal) => {
    const said = known ?? (await runHost(run, start.host, { turn, worktree: workplace.work.folder, pending, signal }));
    const hostEndedAt = context.store.timeOf();
    const hadNoRoom = said.end.kind !== "result" && isFull(context.home);
    const end = { kind: "interrupted", reason: "The disk filled up during the turn; its edits are kept." } as const;
    const report = hadNoRoom ? { ...said, end } : said;
    await spendingReserve(context.home, async () =>
      savePending(workplace.folder, { ...pending, ended: { report, at: hostEndedAt } }),
    );
    return conclude(run, workplace, { turn, pending, report, hostEndedAt, signal });
  }).finally(() => served.live.delete(turn.id));
}
