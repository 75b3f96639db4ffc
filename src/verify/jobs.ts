import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Reply } from "../kernel/capability/call.ts";
import type { JobCall, JobRun } from "../kernel/capability/job.ts";
import { SECOND } from "../kernel/duration.ts";
import { howItEnded, passed } from "../kernel/evidence.ts";
import type { JobsFacts } from "../kernel/garbage.ts";
import type { Monitor } from "../kernel/monitor.ts";
import { quoted } from "../kernel/text.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { checkEnv, type Env } from "../providers/environment.ts";
import { entryAt, namesIn, readText, removeFolder, writeWhole } from "../providers/files.ts";
import { lockFolder, lockState } from "../providers/folder-lock.ts";
import {
  type JobState,
  jobState,
  type PlannedRun,
  planJob,
  startJob,
  stopJob,
} from "../providers/process/job-folder.ts";
import { endOrphans, shell } from "../providers/process/run-process.ts";
import { pythonEnv } from "../providers/python-env.ts";
import { PreparedWorktree } from "./prepared-worktree.ts";
import { markOf } from "./refs.ts";
import type { Site } from "./site.ts";

type Place = Pick<Site, "home" | "goal">;

/** A job is looked at after a tenth of its time so far, within these. */
const [SOONEST_MS, LATEST_MS] = [200, 30 * SECOND];

/** How the folder of a job with no goal begins, which no goal's id can. Whoever waits for it locks `CALLER`. */
export const [LONE, CALLER] = ["@", "caller"];

export function jobsFolder({ home, goal }: Place, ...parts: string[]): string {
  return join(home, "jobs", `${goal.id}-${markOf(goal)}`, ...parts);
}

function isBusy(place: Place, job: string | undefined): boolean {
  return job !== undefined && ["planned", "running"].includes(jobState(jobsFolder(place, "runs", job)).stage);
}

/** Checkouts are used again from job to job, which spares their setup. The caller holds the folder's lock. */
function freeSlots(site: Site, job: string, amount: number): string[] {
  const slots: string[] = [];
  for (let number = 1; slots.length < amount; number++) {
    const slot = privateFolder(jobsFolder(site, "slots", String(number)));
    if (isBusy(site, readText(join(slot, "job")))) continue;
    writeWhole(join(slot, "job"), job);
    slots.push(slot);
  }
  return slots;
}

function envOf({ env, goal }: Site): Env {
  return checkEnv(env, goal.capability?.credentials);
}

/** Gives each commit a checkout with its setup done, or says why one cannot have it. */
async function plan(site: Site, job: string, { runs, timeoutMs }: JobCall): Promise<PlannedRun[] | string> {
  const commits = [...new Set(runs.map(({ commit }) => commit))];
  const [slots, folders, base] = [freeSlots(site, job, commits.length), new Map<string, string>(), envOf(site)];
  for (const [i, commit] of commits.entries()) {
    const snapshot = /^[0-9a-f]{40,64}$/.test(commit) ? await site.repo.resolve(commit) : undefined;
    if (!snapshot) return `The repository lacks the commit ${quoted(commit)}.`;
    const worktree = new PreparedWorktree(site, slots[i] ?? "", "check");
    const setup = await worktree.prepare(site, snapshot, "change");
    if (setup && !passed(setup)) return `Setup ${howItEnded(setup)}.\n${setup.output}`;
    folders.set(commit, worktree.folder);
  }
  return runs.map(({ commit, command, env }: JobRun) => {
    const cwd = folders.get(commit) ?? "";
    const layered = Object.entries(pythonEnv(site.goal.project, cwd, base)).filter(
      ([name, value]) => base[name] !== value,
    );
    return {
      argv: [...site.wrapper, ...shell(command)],
      cwd,
      env: { ...Object.fromEntries(layered), ...env },
      timeoutMs,
    };
  });
}

function replyOf({ stage, startedAt, results }: JobState): Reply {
  const failure = results.find((result) => !passed(result));
  if (stage === "lost")
    return {
      status: "failed",
      output: "The job was ended from outside, as by a restart of the machine.",
      value: results,
    };
  if (failure) return { status: "failed", output: `It ${howItEnded(failure)}.\n${failure.log}`, value: results };
  if (stage === "ended") return { status: "ok", output: "", value: results };
  const wait = (Date.now() - (startedAt ?? Date.now())) / 10;
  return {
    status: "pending",
    output: "",
    retryAt: Date.now() + Math.round(Math.min(Math.max(wait, SOONEST_MS), LATEST_MS)),
  };
}

/** Starts a job if it has never been started, and says how it stands. */
export async function pollJob(site: Site, { id, seq }: Pick<Monitor, "id" | "seq">, call: JobCall): Promise<Reply> {
  const job = `${seq}-${id}`;
  const folder = jobsFolder(site, "runs", job);
  const release = jobState(folder).stage === "new" ? lockFolder(privateFolder(jobsFolder(site))) : undefined;
  try {
    if (release && jobState(folder).stage === "new") {
      const runs = await plan(site, job, call);
      if (typeof runs === "string") return { status: "failed", output: runs, value: [] };
      planJob(privateFolder(folder), { home: site.home, runs });
    }
  } finally {
    release?.();
  }
  const state = jobState(folder);
  if (state.stage === "planned") startJob(folder, envOf(site));
  // The run that it left would share its checkout with the next job.
  if (state.stage === "lost") await endOrphans(site.home);
  return replyOf(state);
}

/** Ends the jobs that no monitor waits for any longer, and removes what they left. */
export function sweepJobs(place: Place): void {
  const { liveMonitors, seq } = place.goal;
  for (const job of namesIn(jobsFolder(place, "runs"))) {
    const [, number, monitor = ""] = /^(\d+)-(.+)$/.exec(job) ?? [];
    // Another runner may have started one since the goal was read.
    if (liveMonitors.includes(monitor) || Number(number) > seq.monitor) continue;
    const folder = jobsFolder(place, "runs", job);
    stopJob(folder);
    if (!isBusy(place, job)) removeFolder(folder);
  }
}

/** For a goal that has ended. */
export function removeJobs(place: Place): void {
  sweepJobs(place);
  if (namesIn(jobsFolder(place, "runs")).length === 0) removeFolder(jobsFolder(place));
}

/** Nothing when there is no such folder. */
export function seeJobs(folder: string): JobsFacts | undefined {
  if (!entryAt(folder)) return undefined;
  const runs = namesIn(join(folder, "runs")).map((job) => join(folder, "runs", job));
  const locks = [folder, join(folder, CALLER)].map(lockState);
  return {
    ...{ hasRuns: runs.length > 0, isRunning: runs.some((run) => jobState(run).stage === "running") },
    isHeld: locks.some(({ isHeld }) => isHeld),
    usedAt: Math.max(...locks.map(({ at }) => at), ...runs.map((run) => entryAt(run)?.mtimeMs ?? 0)),
  };
}

export function loneFolders(home: string): string[] {
  return namesIn(join(home, "jobs")).flatMap((name) => (name.startsWith(LONE) ? join(home, "jobs", name) : []));
}

/** Stops every job in a folder, and removes it once they have ended. False, and it stays, if one will not. */
export async function clearJobs(home: string, folder: string): Promise<boolean> {
  for (const job of namesIn(join(folder, "runs"))) stopJob(join(folder, "runs", job));
  for (let waited = 0; seeJobs(folder)?.isRunning; waited += SOONEST_MS) {
    if (waited > LATEST_MS) return false;
    await sleep(SOONEST_MS);
  }
  await endOrphans(home);
  removeFolder(folder);
  return true;
}
