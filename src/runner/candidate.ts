import type { Snapshot } from "../kernel/evidence.ts";
import { withFilesOf } from "../providers/trees.ts";
import { baseMergeOf, incomingOn } from "../verify/base-merge.ts";
import { keep } from "../verify/refs.ts";
import type { Site } from "../verify/site.ts";
import type { Work } from "../verify/verify-change.ts";

/** What a turn left in its worktree. */
export interface Edits {
  base: Snapshot;
  work: Snapshot;
  /** Files that still hold the conflict markers which the turn began with. */
  marked: string[];
  message: string;
}

/** The work on top of whatever has been accepted since the turn began. */
export async function candidateOf(site: Site, { base, work, marked, message }: Edits): Promise<Work> {
  const { repo } = site;
  const head = site.goal.head ?? base;
  const own: Work["own"] = [base.tree, work.tree];
  const change = { own, before: head.tree, changed: await repo.changedFiles(...own) };
  if (head.commit === base.commit) return { ...change, candidate: work, conflicts: marked };
  const { tree, conflicts } = await repo.merge(base.tree, head.tree, work.tree);
  const candidate = tree === head.tree ? head : await repo.commit(tree, [head.commit], message);
  await keep(site, candidate.commit);
  return { ...change, candidate, conflicts: [...new Set([...marked, ...conflicts])] };
}

/** The same for a turn that resolves a conflict with the base branch. It answers only for what it did beyond the merge. */
export async function mergeCandidateOf(site: Site, { base, work, marked, message }: Edits, tip: string): Promise<Work> {
  const { repo } = site;
  const head = site.goal.head ?? base;
  const began = await incomingOn(site, base.commit, tip);
  const now = head.commit === base.commit ? began : await incomingOn(site, head.commit, tip);
  // An agent that resets its worktree must not thereby revert the owner's commits.
  const touched = new Set([...(await repo.changedFiles(base.tree, work.tree)), ...began.conflicts]);
  const dropped = (await repo.changedFiles(base.tree, began.tree)).filter((file) => !touched.has(file));
  const resolved = await withFilesOf(repo, work.tree, began.tree, dropped);

  const { tree, conflicts } = await repo.merge(base.tree, head.tree, resolved);
  const candidate = await repo.commit(tree, now.isMerge ? [head.commit, tip] : [head.commit], message);
  await keep(site, candidate.commit);
  const own: Work["own"] = [began.tree, resolved];
  return {
    ...{ candidate, own, before: now.tree, changed: await repo.changedFiles(...own) },
    conflicts: [...new Set([...marked, ...conflicts])],
    merge: { ...(await baseMergeOf(site, now, null)), conflicts: began.conflicts },
  };
}
