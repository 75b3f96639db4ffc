import { join } from "node:path";
import { commitsInUse } from "../../kernel/commits-in-use.ts";
import { PawlError } from "../../kernel/errors.ts";
import { branchOf, type Goal, isCurrent, isFinished } from "../../kernel/goal.ts";
import { FETCH_WORK } from "../../kernel/import/imported.ts";
import { shellWord, some } from "../../kernel/text.ts";
import { entryAt, isFolder } from "../../providers/files.ts";
import { isGitFailure } from "../../providers/git/git.ts";
import { missingCommits } from "../../verify/refs.ts";
import type { Site } from "../../verify/site.ts";
import type { Context } from "../context.ts";
import { findSite } from "../site.ts";
import { type Diagnosis, fault, ok, warning } from "./diagnosis.ts";

/** Git holds a ref's lock for a moment. One this old is a killed process's. */
const STALE_LOCK_MS = 60_000;

async function checkBranch({ repo, goal }: Site, name: string, head: string): Promise<Diagnosis> {
  const [branch, run] = [branchOf(goal.id), `pawl run --goal ${goal.id}`];
  const lock = join(repo.checkout.commonDir, "refs/heads", `${branch}.lock`);
  if (Date.now() - (entryAt(lock)?.mtimeMs ?? Date.now()) > STALE_LOCK_MS)
    return fault(name, `${branch} cannot move, since git left a lock on it`, `Remove it: rm ${shellWord(lock)}`);
  const tip = (await repo.resolve(`refs/heads/${branch}`))?.commit;
  if (tip === head) return ok(name, `${branch} has its accepted work`);
  // A clone gets the branch when it first runs or lands the goal.
  if (goal.shared && (!tip || (await repo.isAncestor(tip, head)))) return ok(name, "its commits are there");
  if (!tip)
    return warning(
      name,
      `${branch} is gone; its work is safe`,
      `Make it again: git branch ${branch} ${head.slice(0, 12)}`,
    );
  if (!(await repo.isAncestor(tip, head)))
    return warning(
      name,
      `${branch} has commits that the store does not know`,
      `To take them in and check them: ${run}`,
    );
  const hint = (await repo.isCheckedOut(branch))
    ? `It is checked out. There, run: git merge ${head.slice(0, 12)}`
    : `To move it: ${run}`;
  return warning(name, `${branch} is behind the accepted work`, hint);
}

async function checkCommits(site: Site, name: string, head: string): Promise<Diagnosis> {
  const { goal, store, caller } = site;
  const missing = await missingCommits(site, await store.consider(goal.id, caller, commitsInUse));
  if (missing.length === 0) return goal.hasBranch ? checkBranch(site, name, head) : ok(name, "its commits are there");
  const detail = `${goal.project} lacks its commits ${some(missing.map((commit) => commit.slice(0, 12)))}`;
  const fetch = `Fetch them from a copy of the repository: ${FETCH_WORK}`;
  // An imported goal can go on without them.
  if (isFinished(goal) || goal.lacks) return warning(name, detail, fetch);
  return (missing.includes(head) ? fault : warning)(name, detail, `${fetch}. Or give up: pawl goal cancel ${goal.id}`);
}

/** Holds a goal against its repository, while it has work to do or to land. */
export async function checkGoal(context: Context, goal: Goal): Promise<Diagnosis[]> {
  const { id, project, head } = goal;
  const [name, orCancel] = [`goal ${id}`, `Put it back, or run: pawl goal cancel ${id}`];
  if (!isCurrent(goal) || (isFinished(goal) && !isFolder(project))) return [];
  if (goal.shared?.remote === null) return [];
  if (!isFolder(project)) return [warning(name, `${project} is missing`, orCancel)];
  const stopped = goal.fault ? [warning(name, goal.fault.message, goal.fault.hint)] : [];
  if (!head) return stopped;
  const site = await findSite(context, id).catch((error: unknown) =>
    error instanceof PawlError ? error : Promise.reject(error),
  );
  if (site instanceof PawlError) return [fault(name, site.message, site.hint)];
  if (!site) return [warning(name, `the git repository of ${project} is missing`, orCancel)];
  const commits = await checkCommits(site, name, head.commit).catch((error: unknown) => {
    if (!isGitFailure(error)) throw error;
    return fault(name, error.message, `See what is wrong: git -C ${shellWord(project)} fsck`);
  });
  return [commits, ...stopped];
}
