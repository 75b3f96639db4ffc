import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import type { Snapshot } from "../kernel/evidence.ts";
import type { HostEnd, HostReport } from "../kernel/host-report.ts";
import { PATIENCE } from "../kernel/limits.ts";
import { mergeTodoOf } from "../kernel/transitions/base.ts";
import { claimOf, isAsking, type Writeback, writeBack } from "../kernel/transitions/writeback.ts";
import { mayEdit, type ResultKind, type Turn } from "../kernel/turn.ts";
import { siteOf } from "../operations/site.ts";
import { syncBranch } from "../operations/work/branch.ts";
import { look, withViews } from "../operations/write.ts";
import { diskFull, isFull } from "../providers/full-disk.ts";
import { isGitFailure } from "../providers/git/git.ts";
import { keptCommit } from "../verify/refs.ts";
import { leaksBetween, pushingAfter } from "../verify/sharing.ts";
import type { Site } from "../verify/site.ts";
import { verifyChange } from "../verify/verify-change.ts";
import type { Workplace } from "../verify/workplace.ts";
import { commitMessage } from "../views/commit-message.ts";
import { turnJson } from "../views/turn-json.ts";
import { candidateOf, mergeCandidateOf } from "./candidate.ts";
import { errandOf } from "./errand.ts";
import { clearPending, type Pending } from "./pending.ts";
import { type Run, recordTurn } from "./run-state.ts";

const RETRY_DELAYS_MS = [250, 1_000, 3_000];

interface Ending {
  turn: Turn;
  pending: Pending;
  report: HostReport;
  hostEndedAt: number;
  /** Fires on Ctrl-C, or when the lease is lost. */
  signal: AbortSignal;
}

/** The worktree's files as a commit on the turn's base. What the agent did to its own git counts for nothing. */
async function commitWorktree(site: Site, workplace: Workplace, ending: Ending, message: string): Promise<Snapshot> {
  const { base } = ending.pending;
  // What a turn that only answers has left there is scratch.
  const hasWork = mayEdit(ending.turn.role) && ending.report.end.kind !== "answer";
  const tree = hasWork ? await workplace.work.snapshot(site) : base.tree;
  if (tree === base.tree) return base;
  return keptCommit(site, tree, [base.commit], message);
}

function isCapabilitysFault(error: unknown): boolean {
  return codeOf(error) === "capability_failed";
}

/** What becomes of a turn whose files or checks Pawl could not get through. Other errors leave it pending. */
function endAfter(error: unknown, { end }: HostReport): HostEnd {
  if (codeOf(error) === "interrupted" || isCapabilitysFault(error)) {
    const reason = "The turn was stopped while it was verified. The next run goes on from there.";
    return { kind: "interrupted", reason, result: end.kind === "result" ? end.result : undefined };
  }
  if (isGitFailure(error)) return { kind: "unreadable", reason: error.message };
  throw error;
}

interface Observed extends Writeback {
  /** What ends the run, once the turn has given back its lease and its work is kept. */
  failure?: unknown;
}

async function inspect(run: Run, site: Site, workplace: Workplace, ending: Ending): Promise<Observed> {
  const { turn, pending, report, hostEndedAt } = ending;
  const writeback: Writeback = {
    report,
    hostEndedAt,
    edits: null,
    edited: false,
    seen: null,
    baseTree: pending.base.tree,
  };
  const { end } = report;
  const errand = site.goal.capability ? await errandOf(run.context, turn) : undefined;
  const message = commitMessage(turn, end.kind === "result" ? end.result.summary : null, errand?.describe(end));
  try {
    const work = await commitWorktree(site, workplace, ending, message);
    const conflicts = await site.repo.stillConflicted(work.tree, pending.conflicts);
    writeback.edits = work === pending.base ? null : { commit: work.commit, base: pending.base.commit, conflicts };
    writeback.edited = work.tree !== pending.startTree;
    const claim = writeback.edits && isAsking(turn.role, report.end) ? "ask" : claimOf(turn.role, report.end);
    if (!claim) return writeback;
    const edits = { base: pending.base, work, marked: conflicts, message };
    const tip = site.goal.mergeTodo === turn.todo ? (await look(run.context, turn.goalId, mergeTodoOf))?.merges : null;
    const change = await (tip ? mergeCandidateOf(site, edits, tip) : candidateOf(site, edits));
    const objection = claim === "ask" ? undefined : await errand?.object(site, end, change.own);
    const seen = await verifyChange(site, () => workplace, turn, claim, { ...change, objection });
    // A check that had no room says nothing about the work.
    if (isFull(site.home)) throw diskFull(site.home);
    return { ...writeback, seen };
  } catch (error) {
    const failure = isCapabilitysFault(error) ? error : undefined;
    return { ...writeback, report: { ...report, end: endAfter(error, report) }, failure };
  }
}

/** In a shared project, the candidate is on the remote by the time this returns. If it cannot be, the turn stays pending. */
async function observe(run: Run, workplace: Workplace, ending: Ending): Promise<Observed> {
  const site = await siteOf(run.context, ending.turn.goalId);
  return pushingAfter(
    { ...site, signal: ending.signal },
    (site) => inspect(run, site, workplace, ending),
    ({ seen, edits }) => seen?.leaks ?? (edits ? leaksBetween(site, edits.base, edits.commit) : []),
    // Once the lease is gone, another machine would pay for the same todo, and could not push it either.
    run.watch ? PATIENCE.remoteMs : 0,
  );
}

/** A store that fails is tried again. The host never is: what it did stays in the workplace for the next run. */
async function store(run: Run, turn: Turn, writeback: Writeback): Promise<Turn | undefined> {
  const { context } = run;
  for (let tries = 0; ; tries++) {
    try {
      return await withViews(
        context,
        await context.store.write(turn.goalId, context.caller, (state) => writeBack(state, turn.id, writeback)),
      );
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
      const kind: ResultKind = error.code === "quota_spend_failed" ? error.code : "writeback_failed";
      const delay = RETRY_DELAYS_MS[tries];
      if (delay === undefined) {
        const turns = [...run.ledger.turns, { ...turn, resultKind: kind }].map(turnJson);
        const hint = `${error.hint} The next pawl run finishes this turn without running the host again.`;
        throw refusal(
          error.code === "disk_full" ? error.code : kind,
          `The turn ${turn.id} could not be recorded. ${error.message}`,
          hint,
          {
            result_kind: kind,
            turns,
          },
        );
      }
      context.report({ type: "warning", text: `${kind}, trying again: ${messageOf(error)}` });
      await sleep(delay);
    }
  }
}

async function finish(run: Run, workplace: Workplace, ending: Ending): Promise<Turn> {
  const { context } = run;
  let ended: Turn | undefined;
  let failure: unknown;
  while (!ended) {
    const observed = await observe(run, workplace, ending);
    [ended, failure] = [await store(run, ending.turn, observed), observed.failure];
  }
  clearPending(workplace.folder);
  recordTurn(run, ended);
  context.report({ type: "turn_ended", turn: turnJson(ended) });
  await syncBranch(context, await siteOf(context, ended.goalId));
  if (failure) throw failure;
  return ended;
}

/**
 * From a host's end to the store and the branch. If the goal moves meanwhile, the work is verified again at no charge.
 * A run's own turns of one goal go through one at a time, since all but one would have to be verified again.
 */
export function conclude(run: Run, workplace: Workplace, ending: Ending): Promise<Turn> {
  const { verifying } = run.ledger;
  const { goalId } = ending.turn;
  const ended = Promise.resolve(verifying.get(goalId)).then(() => finish(run, workplace, ending));
  verifying.set(
    goalId,
    ended.catch(() => undefined),
  );
  return ended;
}
