import type { Snapshot } from "../kernel/evidence.ts";
import { type BaseMerge, originOf } from "../kernel/goal.ts";
import type { Merge } from "../providers/git/repository.ts";
import { withChange, withFilesOf } from "../providers/git/trees.ts";
import { keep, keptCommit } from "./refs.ts";
import type { Site } from "./site.ts";

/** The base branch's new commits on top of one of the goal's. */
export interface Incoming extends Merge {
  from: string;
  tip: string;
  /** The newest commit that the goal and the branch share. */
  shared: string;
  /** False when the branch was rewritten. Its changes then come in without it, or landing would bring back the old commits. */
  isMerge: boolean;
}

export async function incomingOn({ repo, goal }: Site, onto: string, tip: string): Promise<Incoming> {
  const from = goal.base?.tip ?? (await repo.forkOf(goal.start?.commit ?? onto, tip)) ?? tip;
  const anchor = goal.anchor?.commit ?? from;
  const isMerge = (await repo.isAncestor(from, tip)) && (await repo.isAncestor(from, onto));
  const { tree, conflicts } = await (isMerge ? repo.mergeCommits(onto, tip) : repo.merge(from, onto, tip));
  // Where the goal has only what the owner already had, the owner's newer version is simply the right one.
  const own = conflicts.length > 0 ? await repo.changedFiles(anchor, onto) : [];
  const known = conflicts.length > 0 ? await repo.changedFiles(from, anchor) : [];
  const theirs = conflicts.filter((file) => known.includes(file) && !own.includes(file));
  const left = conflicts.filter((file) => !theirs.includes(file));
  // A conflict with no markers starts from the owner's side, so that an agent who overlooks it undoes nothing of theirs.
  const marked = await repo.stillConflicted(tree, left);
  const taken = conflicts.filter((file) => !marked.includes(file));
  const shared = (isMerge && (await repo.forkOf(onto, tip))) || from;
  return { from, tip, shared, isMerge, tree: await withFilesOf(repo, tree, tip, taken), conflicts: left };
}

/** Where the goal's origin and anchor stand once `merged` is its head. */
export async function baseMergeOf(
  site: Site,
  { from, tip, shared }: Incoming,
  merged: Snapshot | null,
): Promise<BaseMerge> {
  const { repo, goal } = site;
  const moved = async (commit: string): Promise<string> => {
    if (merged && commit === goal.head?.commit) return merged.commit;
    if (await repo.isAncestor(commit, tip)) return tip;
    const tree = await withChange(repo, commit, from, tip);
    return (await keptCommit(site, tree, [commit], `chore: follow ${goal.baseBranch}\n`)).commit;
  };
  const old = goal.anchor ?? { commit: from, uncommitted: false, checkout: null };
  const [origin, commit] = [await moved(originOf(goal) ?? from), await moved(old.commit)];
  await keep(site, tip);
  return { from: shared, tip, origin, anchor: { ...old, commit, uncommitted: old.uncommitted && commit !== tip } };
}
