import type { Snapshot } from "../kernel/evidence.ts";
import type { Goal } from "../kernel/goal.ts";
import { NO_REMOTE } from "../providers/git/clones.ts";
import { addLooseRef } from "../providers/git/loose.ts";
import { Remote } from "../providers/git/remote.ts";
import { digest } from "../store/rows.ts";
import type { Site } from "./site.ts";

type Place = Pick<Site, "repo" | "goal" | "unpushed">;

interface KeptRef {
  name: string;
  commit: string;
  /** When it was written, and by which process. Null for a name that holds only its commit, as format 1's do. */
  written: { at: number; pid: number } | null;
}

/** Keeps apart goals of one name in stores that share a data folder or a repository. */
export function markOf(goal: Goal): string {
  return digest(goal.shared?.name ?? goal.project, goal.createdAt).slice(0, 6);
}

export function refsOf(goal: Goal): string {
  return `refs/pawl/${goal.id}/`;
}

/** Nothing unless machines share the goal's project. */
export function remoteOf({ repo, goal }: Place): Remote | undefined {
  const name = goal.shared?.remote;
  return name && name !== NO_REMOTE ? new Remote(repo.git, name) : undefined;
}

/**
 * Holds a commit under `refs/pawl/`, where no branch shows it and `git gc` leaves it, before the store names it.
 * The name says whose it is, and when and by which process it was written. So `pawl gc` can tell one that the store
 * has yet to name, and a commit that is kept again gets a ref that no running `pawl gc` has listed.
 * In a shared project it is pushed too, so that the store names nothing that another machine cannot get.
 */
export async function keep(place: Place, commit: string): Promise<void> {
  const { repo, goal, unpushed } = place;
  const ref = refsOf(goal) + [commit.slice(0, 12), markOf(goal), Date.now(), process.pid].join("-");
  if (!addLooseRef(repo.checkout, ref, commit)) await repo.setRef(ref, commit);
  if (unpushed) unpushed.push(ref);
  else await remoteOf(place)?.push([ref]);
}

export async function keptCommit(place: Place, tree: string, parents: string[], message: string): Promise<Snapshot> {
  const made = await place.repo.commit(tree, parents, message);
  await keep(place, made.commit);
  return made;
}

/** The refs under a goal's name, but for those that are marked as another store's or are not of Pawl's making. */
export async function keptRefs({ repo, goal }: Place): Promise<KeptRef[]> {
  const listed = await repo.git.run(["for-each-ref", "--format=%(objectname) %(refname)", refsOf(goal)]);
  const form = new RegExp(`^(\\w+) (refs/pawl/[^/]+/[0-9a-f]{12}(?:-${markOf(goal)}-(\\d+)-(\\d+))?)$`, "gm");
  return Array.from(listed.matchAll(form), ([, commit = "", name = "", at, pid]) => ({
    name,
    commit,
    written: at ? { at: Number(at), pid: Number(pid) } : null,
  }));
}

export async function dropRefs(place: Place, refs: readonly KeptRef[]): Promise<void> {
  await remoteOf(place)?.push(refs.map(({ name }) => `:${name}`));
  const stdin = refs.map(({ name }) => `delete ${name}\n`).join("");
  await place.repo.git.run(["update-ref", "--no-deref", "--stdin"], { stdin });
}

/** Those of `commits` that the repository does not have. */
export async function missingCommits({ repo }: Pick<Site, "repo">, commits: readonly string[]): Promise<string[]> {
  const found = await repo.git.run(["cat-file", "--batch-check"], { stdin: commits.map((id) => `${id}\n`).join("") });
  return commits.filter((commit) => found.includes(`${commit} missing`));
}

/** Keeps those of `commits` that the repository has, and that none of `refs` names. */
export async function keepUnheld(place: Place, commits: readonly string[], refs: readonly KeptRef[]): Promise<void> {
  const settled = [...refs.map(({ commit }) => commit), ...(await missingCommits(place, commits))];
  for (const commit of commits.filter((commit) => !settled.includes(commit))) await keep(place, commit);
}
