import { refusal } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import { type Checkout, checkoutAround, checkoutAt, projectRootOf } from "../providers/checkout.ts";
import { Repository } from "../providers/repository.ts";
import type { Site } from "../verify/site.ts";
import { readSettings } from "./config/settings.ts";
import type { Context } from "./context.ts";

/** The caller's own checkout if it is one of the project's, and otherwise the project's main one. */
export function checkoutOf({ cwd }: Context, project: string): Checkout | undefined {
  const own = checkoutAround(cwd);
  return own && projectRootOf(own) === project ? own : checkoutAt(project);
}

export function repositoryOf(context: Context, project: string): Repository {
  const checkout = checkoutOf(context, project);
  if (checkout) return new Repository(checkout, context.env, context.home);
  throw refusal("no_git", `${project} is not a git repository.`, "Run git init, and commit its files.");
}

/** A goal as it stands now, with its repository. Nothing when its project has no git. */
export async function findSite(context: Context, goalId: string): Promise<Site | undefined> {
  const { store, caller, home, env, signal, report } = context;
  const goal: Goal = await store.consider(goalId, caller, (state) => state.goal);
  const checkout = checkoutOf(context, goal.project);
  if (!checkout) return undefined;
  const wrapper = (await readSettings(context)).check_wrapper ?? [];
  return { goal, repo: new Repository(checkout, env, home), store, caller, home, env, signal, report, wrapper };
}

export async function siteOf(context: Context, goalId: string): Promise<Site> {
  const site = await findSite(context, goalId);
  if (site) return site;
  const message = `The project of the goal ${goalId} is missing, or is not a git repository.`;
  throw refusal("no_git", message, `See where it should be with: pawl goal show ${goalId}`);
}
