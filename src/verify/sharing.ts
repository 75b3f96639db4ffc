import { setTimeout as sleep } from "node:timers/promises";
import { SECOND } from "../kernel/duration.ts";
import { codeOf, messageOf, refusal } from "../kernel/errors.ts";
import type { Snapshot } from "../kernel/evidence.ts";
import type { Leak } from "../kernel/leaks/leak.ts";
import { some } from "../kernel/text.ts";
import type { Remote } from "../providers/git/remote.ts";
import { leaksIn } from "./leaks.ts";
import { keep, missingCommits, refsOf, remoteOf } from "./refs.ts";
import type { Site } from "./site.ts";

const LONGEST_WAIT_MS = 15 * SECOND;

/** Commits that the remote did not have either, such as edits that leak. They are not asked for at every step. */
const notThere = new Set<string>();

export async function leaksBetween(site: Site, from: string, to: string): Promise<Leak[]> {
  return leaksIn(site, from, to, await site.repo.changedFiles(from, to));
}

async function pushWithin({ report, signal }: Site, remote: Remote, refs: string[], patienceMs: number): Promise<void> {
  const until = performance.now() + patienceMs;
  for (let wait = SECOND; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    try {
      return await remote.push(refs);
    } catch (error) {
      if (codeOf(error) !== "remote_failed" || performance.now() >= until) throw error;
      report({ type: "warning", text: `Trying again. ${messageOf(error)}` });
      await sleep(wait, null, { signal }).catch(() => Promise.reject(error));
    }
  }
}

/**
 * For work that keeps edits which nobody has searched yet. In a shared project all that it kept is pushed when it
 * ends, unless `leaksOf` finds a secret. Such edits are refused anyway, and stay on this machine.
 */
export async function pushingAfter<T>(
  site: Site,
  work: (site: Site) => Promise<T>,
  leaksOf: (result: T) => Promise<Leak[]> | Leak[],
  patienceMs = 0,
): Promise<T> {
  const [remote, unpushed] = [remoteOf(site), []];
  const result = await work(remote ? { ...site, unpushed } : site);
  if (remote && unpushed.length > 0 && (await leaksOf(result)).length === 0)
    await pushWithin(site, remote, unpushed, patienceMs);
  return result;
}

/** Keeps a snapshot of the owner's files. What they have not committed is pushed only if it holds no secret. */
export async function keepSnapshot(site: Site, snapshot: Snapshot, head: Snapshot | undefined): Promise<void> {
  const isPushed = remoteOf(site) !== undefined;
  const leaks = isPushed && head ? await leaksBetween(site, head.tree, snapshot.tree) : [];
  if (leaks.length === 0) return keep(site, snapshot.commit);
  const places = some(leaks.map(({ file, line, rule }) => `${file}:${line} (${rule})`));
  const hint = "Take it out, or have git ignore the file. If it is harmless: pawl config set leaks.allow_paths GLOB";
  throw refusal(
    "private_files",
    `Your uncommitted files would be pushed, and hold something private: ${places}.`,
    hint,
  );
}

/** Fetches what other machines have pushed, if any of these commits is not here. The work cannot go on without `needed`. */
export async function bringIn(site: Site, needed: readonly string[], wanted: readonly string[]): Promise<void> {
  const { goal } = site;
  const remote = remoteOf(site);
  const absent = remote ? await missingCommits(site, [...needed, ...wanted.filter((id) => !notThere.has(id))]) : [];
  if (absent.length === 0) return;
  await remote?.fetch(refsOf(goal));
  const missing = await missingCommits(site, absent);
  for (const commit of missing) notThere.add(commit);
  const lacking = [...new Set(needed)]
    .filter((commit) => missing.includes(commit))
    .map((commit) => commit.slice(0, 12));
  if (lacking.length === 0) return;
  const hint = "On a machine that has them, this pushes them again: pawl connect --remote REMOTE";
  throw refusal(
    "missing_commits",
    `Neither this clone nor the remote has ${some(lacking)}, which ${goal.id} needs.`,
    hint,
  );
}
