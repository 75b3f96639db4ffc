import type { Approval } from "../kernel/protection/approval.ts";
import { foldApprovals } from "../kernel/transitions/approvals.ts";
import type { Repository } from "../providers/git/repository.ts";
import { withFilesOf } from "../providers/git/trees.ts";
import { keptCommit } from "./refs.ts";
import type { Site } from "./site.ts";

/** Where the two conflict, the owner's own edit wins over one that they accepted. */
export async function withApprovals(repo: Repository, start: string, approvals: readonly Approval[]): Promise<string> {
  let tree = start;
  for (const { from, to, files } of approvals) {
    const merged = await repo.merge(from, tree, to);
    tree = await withFilesOf(repo, merged.tree, files ? tree : to, merged.conflicts);
  }
  return tree;
}

/** The approved tree, without the approvals that have yet to be applied. */
export async function lastApproved({ goal, repo }: Site): Promise<string | undefined> {
  return (goal.approved.commit === null ? goal.start : await repo.resolve(goal.approved.commit))?.tree;
}

/** The tree that holds the protected files as the owner last approved them. New approvals are applied only once. */
export async function approvedTree(site: Site): Promise<string> {
  const { goal, repo, store, caller } = site;
  const { approved } = goal;
  // Where that is missing, git says so.
  const known = (await lastApproved(site)) ?? (await repo.git.run(["rev-parse", `${approved.commit}^{tree}`]));
  if (approved.since.length === 0) return known;
  const tree = await withApprovals(repo, known, approved.since);
  // The store names it at once, and it holds nothing of a turn's.
  const { commit } = await keptCommit({ ...site, unpushed: undefined }, tree, [], "chore: approved files\n");
  await store.write(goal.id, caller, (state) => foldApprovals(state, approved, commit));
  return tree;
}
