import { commitsInUse, commitsOfGoal } from "../kernel/commits-in-use.ts";
import { refusal } from "../kernel/errors.ts";
import { type Goal, isCurrent } from "../kernel/goal.ts";
import { type Checkout, checkoutAround, checkoutAt, projectRootOf } from "../providers/git/checkout.ts";
import { NO_REMOTE } from "../providers/git/clones.ts";
import { Repository } from "../providers/git/repository.ts";
import { missingCommits } from "../verify/refs.ts";
import type { Site } from "../verify/site.ts";
import { readSettings } from "./config/settings.ts";
import type { Context } from "./context.ts";

/** The caller's own checkout if it is one of the project's, and otherwise the project's main one. */
export function checkoutOf({ cwd }: Context, project: string): Checkout | undefined {
  const own = checkoutAround(cwd);
  return own && projectRootOf(own) === project ? own : checkoutAt(project);
}

export function findRepository(context: Context, project: string): Repository | undefined {
  const checkout = checkoutOf(context, project);
  return checkout && new Repository(checkout, context.env, context.home);
}

export function repositoryOf(context: Context, project: string): Repository {
  const repo = findRepository(context, project);
  if (repo) return repo;
  throw refusal("no_git", `${project} is not a git repository.`, "Run git init, and commit its files.");
}

/** An imported goal, with those of its commits crossed off that have been fetched since. */
async function withFetched(site: Site, lacks: string[]): Promise<Goal> {
  const missing = await missingCommits(site, lacks);
  if (missing.length === lacks.length) return site.goal;
  const { answer } = await site.store.write(site.goal.id, site.caller, ({ goal }) => {
    goal.lacks = goal.lacks?.filter((commit) => missing.includes(commit));
    if (goal.lacks?.length === 0) delete goal.lacks;
    return goal;
  });
  return answer;
}

/** Sees that a shared project's clone has what other machines did to the goal. */
async function catchUp(site: Site, inUse: readonly string[]): Promise<void> {
  const { goal, store } = site;
  if (goal.shared?.remote === NO_REMOTE && store.engine.name !== "sqlite") {
    const message = "Other machines can reach this store, and this clone has no remote for Pawl's refs.";
    throw refusal("no_remote", message, "Name one: pawl connect --remote REMOTE");
  }
  const needed = isCurrent(goal) ? commitsOfGoal(goal).filter((commit) => !goal.lacks?.includes(commit)) : [];
  await (await import("../verify/sharing.ts")).bringIn(site, needed, inUse);
}

/** A project that is not shared is known by its folder, which another machine may have too. Its goals must take no harm there. */
async function requireOwnCommits(site: Site): Promise<void> {
  const { goal, store } = site;
  if (store.engine.name === "sqlite" || !goal.head || goal.lacks || !isCurrent(goal)) return;
  if ((await missingCommits(site, [goal.head.commit])).length === 0) return;
  const message = `${goal.project} lacks the work of ${goal.id}, and the project is not shared.`;
  const hint = `On the machine that has it, run: pawl connect --remote origin. Or give up: pawl goal cancel ${goal.id}`;
  throw refusal("missing_commits", message, hint);
}

/** A goal as it stands now, with its repository, which has the goal's commits and `also`. Nothing when its project has no git. */
export async function findSite(context: Context, goalId: string, also: string[] = []): Promise<Site | undefined> {
  const { store, caller, home, env, signal, report } = context;
  const [goal, inUse] = await store.consider(goalId, caller, (state): [Goal, string[]] => [
    state.goal,
    state.goal.shared?.remote ? commitsInUse(state) : [],
  ]);
  const repo = findRepository(context, goal.project);
  if (!repo) return undefined;
  const wrapper = (await readSettings(context)).check_wrapper ?? [];
  const site = { goal, repo, store, caller, home, env, signal, report, wrapper };
  await (goal.shared ? catchUp(site, [...inUse, ...also]) : requireOwnCommits(site));
  return goal.lacks ? { ...site, goal: await withFetched(site, goal.lacks) } : site;
}

export async function siteOf(context: Context, goalId: string): Promise<Site> {
  const site = await findSite(context, goalId);
  if (site) return site;
  const message = `The project of the goal ${goalId} is missing, or is not a git repository.`;
  throw refusal("no_git", message, `See where it should be with: pawl goal show ${goalId}`);
}
