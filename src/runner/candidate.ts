import type { Snapshot } from "../kernel/evidence.ts";
import { withFilesOf, withOurLines } from "../providers/git/trees.ts";
import { baseMergeOf, type Incoming, incomingOn } from "../verify/base-merge.ts";
import { readAhead } from "../verify/protection.ts";
import { keep, keptCommit } from "../verify/refs.ts";
import type { Site } from "../verify/site.ts";
import type { Work } from "../verify/verify-change.ts";

/** What a turn left in its worktree. */
interface Edits {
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
  if (head.commit === base.commit) await readAhead(site, own, head.tree, work.tree);
  const change = { own, before: head.tree, changed: await repo.changedFiles(...own) };
  if (head.commit === base.commit) return { ...change, candidate: work, conflicts: marked };
  const { tree, conflicts } = await repo.merge(base.tree, head.tree, work.tree);
  const candidate = tree === head.tree ? head : await repo.commit(tree, [head.commit], message);
  await keep(site, candidate.commit);
  return { ...change, candidate, conflicts: [...new Set([...marked, ...conflicts])] };
}

/**
 * An agent that resets its worktree, or a file in conflict, must not thereby revert the owner's commits. Their changes
 * come back, but for the lines in conflict, which the agent has chosen. To undo only some is the agent's own change.
 */
async function withOwnersChanges({ repo }: Site, base: string, began: Incoming, work: string): Promise<string> {
  const touched = new Set(await repo.changedFiles(base, work));
  const incoming = await repo.changes(base, began.tree);
  const clean = incoming.filter(({ path }) => !began.conflicts.includes(path));
  // Files that the base branch added are untracked in the worktree, and outlast a reset.
  const tracked = clean.some(({ from }) => from) ? clean.filter(({ from }) => from) : clean;
  const wasReset = tracked.every(({ path }) => !touched.has(path));
  const reset = incoming
    .map(({ path }) => path)
    .filter((file) => !touched.has(file) && (wasReset || began.conflicts.includes(file)));
  const marked = await repo.stillConflicted(
    began.tree,
    reset.filter((file) => began.conflicts.includes(file)),
  );
  // A conflict with no markers began from the owner's side, so the goal's version there is a choice unless all was reset.
  const isWholeReset = touched.size === 0 && marked.length + clean.length > 0;
  const whole = reset.filter((file) => !began.conflicts.includes(file) || (isWholeReset && !marked.includes(file)));
  return withOurLines(repo, await withFilesOf(repo, work, began.tree, whole), began.shared, began.tip, marked);
}

/** The same for a turn that resolves a conflict with the base branch. It answers only for what it did beyond the merge. */
export async function mergeCandidateOf(site: Site, { base, work, marked, message }: Edits, tip: string): Promise<Work> {
  const { repo } = site;
  const head = site.goal.head ?? base;
  const began = await incomingOn(site, base.commit, tip);
  const now = head.commit === base.commit ? began : await incomingOn(site, head.commit, tip);
  const resolved = await withOwnersChanges(site, base.tree, began, work.tree);

  const { tree, conflicts } = await repo.merge(base.tree, head.tree, resolved);
  const candidate = await keptCommit(site, tree, now.isMerge ? [head.commit, tip] : [head.commit], message);
  const own: Work["own"] = [began.tree, resolved];
  return {
    ...{ candidate, own, before: now.tree, changed: await repo.changedFiles(...own) },
    conflicts: [...new Set([...marked, ...conflicts])],
    merge: { ...(await baseMergeOf(site, now, null)), conflicts: began.conflicts },
  };
}
