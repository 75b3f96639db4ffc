import { join } from "node:path";
import { type PawlError, refusal } from "../../kernel/errors.ts";
import type { Snapshot } from "../../kernel/evidence.ts";
import { branchOf } from "../../kernel/goal.ts";
import { clip, some } from "../../kernel/text.ts";
import { entryAt } from "../../providers/files.ts";
import type { Git } from "../../providers/git/git.ts";
import { heldBase } from "../../providers/git/held.ts";
import type { Merge } from "../../providers/git/repository.ts";
import type { Site } from "../../verify/site.ts";
import { lagsBehind } from "../work/follow-base.ts";

/** What the owner's checkout would hold, and how to make it so. Working it out changes nothing of theirs. */
export interface Landing {
  result: Snapshot;
  apply: () => Promise<void>;
}

function treeOf({ tree, conflicts }: Merge, hint: string): string {
  if (conflicts.length === 0) return tree;
  throw refusal(
    "land_conflict",
    `The goal's work conflicts with yours in ${some(conflicts)}. Nothing was changed.`,
    hint,
  );
}

function inTheWay(detail: string): PawlError {
  const message = "Your checkout has changes in the way. Nothing was changed.";
  return refusal("land_blocked", message, "Commit them or move them aside, then land again.", {
    output: clip(detail, 2_000),
  });
}

/** The commit to fast-forward to: the goal's own, or a new one where the owner's branch has moved on. */
async function resultOn(site: Site, head: Snapshot, anchor: string, tip: Snapshot): Promise<Snapshot> {
  const { repo, goal } = site;
  const branch = branchOf(goal.id);
  if (await repo.isAncestor(anchor, tip.commit)) {
    if (await repo.isAncestor(tip.commit, head.commit)) return head;
    const fork = (await repo.forkOf(tip.commit, head.commit)) ?? anchor;
    const base = await heldBase(repo, fork, tip.tree, head.commit);
    const tree = treeOf(
      await (base === fork ? repo.mergeCommits(tip.commit, head.commit) : repo.merge(base, tip.tree, head.tree)),
      `Have it resolved with pawl run --goal ${goal.id}, or merge it yourself: git merge ${branch}`,
    );
    return repo.commit(tree, [tip.commit, head.commit], `chore: merge ${branch}\n`);
  }
  // The branch lacks the commit that the goal began on. A merge would bring back what the owner dropped or left out.
  const hint = (await lagsBehind(site, "HEAD", anchor))
    ? "The goal stands on commits that this clone's branch lacks. Pull them first, or land on the machine that has them."
    : `Apply it yourself: git cherry-pick ${anchor.slice(0, 12)}..${branch}`;
  const base = await heldBase(repo, anchor, tip.tree, head.commit);
  const tree = treeOf(await repo.merge(base, tip.tree, head.commit), hint);
  return tree === tip.tree ? tip : repo.commit(tree, [tip.commit], `chore: apply ${branch}\n`);
}

export async function asCommits(site: Site, head: Snapshot, anchor: string, tip: Snapshot): Promise<Landing> {
  const { repo } = site;
  const result = await resultOn(site, head, anchor, tip);
  const apply = async (): Promise<void> => {
    const args = ["merge", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-squash", "-q", result.commit];
    const { exitCode, stderr } = await repo.git.attempt(args);
    if (exitCode !== 0) throw inTheWay(stderr);
  };
  return { result, apply };
}

/** The goal's own diff, put into the files. Its commits stand on uncommitted work, which is not Pawl's to commit. */
export async function asEdits(site: Site, head: Snapshot, known: string): Promise<Landing> {
  const { repo, goal } = site;
  const { snapshot: mine } = await repo.snapshot(goal.contract.copy);
  const anchor = await heldBase(repo, known, mine.tree, head.commit);
  const hint = `Apply it yourself: git diff ${anchor.slice(0, 12)} ${head.commit.slice(0, 12)} | git apply --reject`;
  const tree = treeOf(await repo.merge(anchor, mine.tree, head.commit), hint);
  const update = async (git: Git, now: string): Promise<void> => {
    if (now !== mine.tree) throw inTheWay("Files changed while the result was being verified.");
    const added = await git.list(["diff-tree", "-r", "-z", "--name-only", "--diff-filter=A", now, tree]);
    // git would overwrite an ignored file without a word.
    const taken = added.filter((path) => entryAt(join(git.folder, path))?.isDirectory() === false);
    if (taken.length > 0) throw inTheWay(taken.join("\n"));
    await git.attempt(["update-index", "-q", "--refresh"]);
    const { exitCode, stderr } = await git.attempt(["read-tree", "-m", "-u", now, tree]);
    if (exitCode !== 0) throw inTheWay(stderr);
  };
  const result = await repo.commit(tree, [mine.commit], `chore: apply ${branchOf(goal.id)}\n`);
  return { result, apply: () => repo.withFilesStaged(update, goal.contract.copy) };
}

/** Whether merging the whole of `head`, with what the goal began from, would bring nothing new to a landing's result. */
export async function holdsAllOf({ repo }: Site, result: Snapshot, head: Snapshot): Promise<boolean> {
  if (result.tree === head.tree) return true;
  const fork = await repo.forkOf(result.commit, head.commit);
  const merged = fork === undefined ? undefined : await repo.merge(fork, result.tree, head.tree);
  return merged?.tree === result.tree && merged.conflicts.length === 0;
}
