import { setTimeout as sleep } from "node:timers/promises";
import type { Reply } from "../kernel/capability/call.ts";
import type { JobCall } from "../kernel/capability/job.ts";
import { refusal } from "../kernel/errors.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { lockFolder } from "../providers/folder-lock.ts";
import { masked } from "../providers/masking.ts";
import { endOrphans } from "../providers/process/run-process.ts";
import { digest } from "../store/rows.ts";
import { CALLER, clearJobs, jobsFolder, LONE, pollJob } from "./jobs.ts";
import type { Site } from "./site.ts";

const LOOK_MS = 250;

async function ended(site: Site, call: JobCall): Promise<Reply> {
  for (;;) {
    const reply = await pollJob(site, { id: "lone", seq: 0 }, call);
    if (site.signal?.aborted) throw refusal("interrupted", "Stopped before the runs ended.", "Run the command again.");
    if (reply.status !== "pending") return { ...reply, output: await masked(reply.output, site.env) };
    await sleep(LOOK_MS);
  }
}

/**
 * Waits for a job that no stored goal has. Its folder is named for what it runs and stays until `use` has returned,
 * so the same command after a crash finds that job and starts no other.
 */
export async function withLoneJob<Result>(given: Site, call: JobCall, use: (reply: Reply) => Result): Promise<Result> {
  const { setup, copy } = given.goal.contract;
  const site = { ...given, goal: { ...given.goal, id: LONE + digest(call, setup, copy).slice(0, 16) } };
  const folder = jobsFolder(site);
  const release = lockFolder(privateFolder(folder, CALLER));
  if (!release) throw refusal("job_busy", "Another process is waiting for the same runs.", "Wait for it, or stop it.");
  await endOrphans(site.home);
  let result: Result;
  try {
    result = use(await ended(site, call));
  } catch (error) {
    release();
    if (site.signal?.aborted) await clearJobs(site.home, folder);
    throw error;
  }
  await clearJobs(site.home, folder);
  return result;
}
