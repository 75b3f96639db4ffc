import { basename, join } from "node:path";
import { commitsInUse } from "../../kernel/commits-in-use.ts";
import { formatDuration } from "../../kernel/duration.ts";
import { messageOf } from "../../kernel/errors.ts";
import {
  KEPT_FOR_MS,
  mayClearJobs,
  mayDropRef,
  mayEmpty,
  mayRemove,
  mayRemoveLog,
  type Sweep,
} from "../../kernel/garbage.ts";
import type { Goal } from "../../kernel/goal.ts";
import { count } from "../../kernel/text.ts";
import { scratchFolderOf, turnFolderOf } from "../../providers/data-folder.ts";
import { bytesAt, entryAt, namesIn, removeFolder } from "../../providers/files.ts";
import { idOf } from "../../providers/process/process-table.ts";
import { inBatches } from "../../store/rows.ts";
import { clearJobs, jobsFolder, loneFolders, seeJobs } from "../../verify/jobs.ts";
import { dropRefs, keepUnheld, keptRefs } from "../../verify/refs.ts";
import { emptyWorkplace } from "../../verify/workplace.ts";
import { formatBytes } from "../../views/figures.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext, Context } from "../context.ts";
import { duration, optional, toggle } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { findSite } from "../site.ts";
import { withStoreAndReserve } from "./own-store.ts";
import { backupsFolderOf, DRAFT } from "./save-backup.ts";
import { bytesOfWorkplace, seeWorkplaces } from "./workplaces.ts";

const fields = {
  older_than: optional(duration("Remove only what has been unused for this long (default 7d)")),
  all_projects: toggle("Cover the goals of every project"),
  dry_run: toggle("Say what would go, and remove nothing"),
};
type Input = Parsed<typeof fields>;

const NOUNS = { worktrees: "worktree pair", jobs: "job folder", ref: "ref", log: "turn log", scratch: "scratch file" };

export interface Removed {
  kind: keyof typeof NOUNS;
  goal: string | null;
  /** A path, or a ref's name. */
  name: string;
  bytes: number;
}

export interface Collected {
  dry_run: boolean;
  older_than_ms: number;
  removed: Removed[];
  freed_bytes: number;
}

interface Job extends Sweep {
  context: Context;
  /** Does one removal, unless this is a dry run. One that returns false or fails is not counted, and stops no other. */
  remove: (items: Removed[], act: () => unknown) => Promise<void>;
}

function isRunning(pid: number): boolean {
  return idOf(pid).started !== "";
}

async function sweepWorktrees(job: Job, goal: Goal): Promise<string[]> {
  const workplaces = seeWorkplaces(job.context.home, goal);
  for (const workplace of workplaces.filter((each) => mayEmpty(goal, each, job))) {
    const item = { goal: goal.id, name: workplace.folder, bytes: bytesOfWorkplace(workplace) };
    await job.remove([{ kind: "worktrees", ...item }], () => emptyWorkplace(workplace.folder));
  }
  return workplaces.flatMap(({ pending }) => pending ?? []);
}

/** With no goal, it is the folder of a command that was killed and never given again. */
async function sweepJobFolder(job: Job, goal: Goal | null, name: string): Promise<void> {
  const facts = seeJobs(name);
  if (!facts || !mayClearJobs(goal, facts, job)) return;
  const item = { goal: goal?.id ?? null, name, bytes: bytesAt(name) };
  await job.remove([{ kind: "jobs", ...item }], () => clearJobs(job.context.home, name));
}

/** A folder of a turn that this store does not know is another store's. */
async function sweepLogs(job: Job, goals: ReadonlyMap<string, string[]>): Promise<void> {
  const { home, store } = job.context;
  for (const ids of inBatches(namesIn(turnFolderOf(home, "")))) {
    for (const turn of await store.read((reader) => reader.rows("turn", ids))) {
      const [pending, name] = [goals.get(turn.goalId), turnFolderOf(home, turn.id)];
      if (!pending || !mayRemoveLog(turn, pending, job)) continue;
      await job.remove([{ kind: "log", goal: turn.goalId, name, bytes: bytesAt(name) }], () => removeFolder(name));
    }
  }
}

async function sweepScratch(job: Job): Promise<void> {
  const [scratch, backups] = [scratchFolderOf(job.context.home), backupsFolderOf(job.context.home)];
  const drafts = namesIn(backups).filter((file) => file.startsWith(DRAFT));
  for (const name of [
    ...namesIn(scratch).map((file) => join(scratch, file)),
    ...drafts.map((file) => join(backups, file)),
  ]) {
    const file = basename(name);
    const pid = /^\.?[\w-]+\.(\d+)\./.exec(file)?.[1];
    const isWriterAlive = pid === undefined || isRunning(Number(pid));
    // A runner's mark lasts as long as the runner does.
    if (isWriterAlive && file.startsWith("present.")) continue;
    if (!mayRemove({ at: entryAt(name)?.mtimeMs ?? job.now, isWriterAlive }, job)) continue;
    await job.remove([{ kind: "scratch", goal: null, name, bytes: bytesAt(name) }], () => removeFolder(name));
  }
}

async function sweepRefs(job: Job, id: string, pending: string[]): Promise<void> {
  const { store, caller } = job.context;
  const site = await findSite(job.context, id);
  if (!site) return;
  // The writers are looked for before the store is read, so whatever a dead one named is seen.
  // One on another machine cannot be seen, and counts as alive.
  const isAlive = (pid = -1): boolean => site.goal.shared !== undefined || isRunning(pid);
  const refs = (await keptRefs(site)).map((ref) => ({ ...ref, isWriterAlive: isAlive(ref.written?.pid) }));
  const goal = await store.consider(id, caller, (state) => ({
    inUse: commitsInUse(state),
    openTurns: state.rows("turn", [...state.goal.liveTurns, ...pending]),
  }));
  // A ref with no mark is this store's only if one of its turns made the commit.
  const hasUnmarked = refs.some(({ written, commit }) => !written && !goal.inUse.includes(commit));
  const turns = hasUnmarked ? await store.read((reader) => reader.turns({ goal: id }, site.goal.seq.turn)) : [];
  const old = refs.filter((ref) => {
    const at = ref.written?.at ?? turns.find(({ commit }) => commit === ref.commit)?.endedAt;
    return typeof at === "number" && mayDropRef({ ...ref, at }, goal, job);
  });
  if (old.length === 0) return;
  await job.remove(
    old.map(({ name }) => ({ kind: "ref", goal: id, name, bytes: 0 })),
    async () => {
      // A commit in use may be held only as the ancestor of one that is let go.
      await keepUnheld(site, goal.inUse, refs);
      await dropRefs(site, old);
    },
  );
}

async function collect(context: Context, input: Input): Promise<Collected> {
  const { store, report } = context;
  const removed: Removed[][] = [];
  const warn = (what: string, error: unknown): void =>
    report({ type: "warning", text: `${what} stayed: ${messageOf(error)}` });
  const remove: Job["remove"] = async (items, act) => {
    try {
      if (input.dry_run || (await act()) !== false) removed.push(items);
    } catch (error) {
      warn(items[0]?.name ?? "", error);
    }
  };
  const job: Job = { context, remove, now: Date.now(), olderThanMs: input.older_than ?? KEPT_FOR_MS };

  const pending = new Map<string, string[]>();
  for (const { id } of await store.read((reader) => goalsInView(context, reader, input.all_projects))) {
    const goal = await store.read((reader) => reader.goal(id));
    if (!goal) continue;
    pending.set(id, await sweepWorktrees(job, goal));
    await sweepJobFolder(job, goal, jobsFolder({ home: context.home, goal }));
  }
  for (const folder of loneFolders(context.home)) await sweepJobFolder(job, null, folder);
  await sweepLogs(job, pending);
  await sweepScratch(job);
  // Refs come last, since git needs room to remove one.
  for (const [id, turns] of pending) await sweepRefs(job, id, turns).catch((error) => warn(`The refs of ${id}`, error));
  const freed_bytes = removed.flat().reduce((sum, { bytes }) => sum + bytes, 0);
  return { dry_run: input.dry_run ?? false, older_than_ms: job.olderThanMs, removed: removed.flat(), freed_bytes };
}

function gcText({ dry_run, older_than_ms, removed, freed_bytes }: Collected): string {
  if (removed.length === 0)
    return `Nothing to remove. What is in use or newer than ${formatDuration(older_than_ms)} stays; see --older-than.`;
  const rows = [...new Set(removed.map(({ goal }) => goal))].map((goal) => {
    const own = removed.filter((item) => item.goal === goal);
    const counts = Object.entries(NOUNS).flatMap(([kind, noun]) => {
      const { length } = own.filter((item) => item.kind === kind);
      return length > 0 ? [count(length, noun)] : [];
    });
    return [line(goal ?? "(no goal)"), counts.join(", ")];
  });
  const total = formatBytes(freed_bytes);
  return lines(
    dry_run ? `This would free ${total}, by removing:` : `✓ Freed ${total}, by removing:`,
    columns(rows, "  "),
  );
}

export const gc = defineOperation({
  summary: "Remove old worktrees, refs and logs, never unlanded work",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  example: "pawl gc --older-than 2d --dry-run",
  run: (bare: BareContext, input: Input): Promise<Collected> =>
    withStoreAndReserve(bare, (context) => collect(context, input)),
  text: gcText,
});
