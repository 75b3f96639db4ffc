import type { Snapshot } from "../../kernel/evidence.ts";
import { branchOf } from "../../kernel/goal.ts";
import { some } from "../../kernel/text.ts";
import { addMergeTodo, dropMergeTodo, mergeTodoOf, takeBase } from "../../kernel/transitions/base.ts";
import { baseMergeOf, type Incoming, incomingOn } from "../../verify/base-merge.ts";
import { keptCommit } from "../../verify/refs.ts";
import type { Site } from "../../verify/site.ts";
import type { Context } from "../context.ts";
import { look, write } from "../write.ts";

async function commitOf(site: Site, head: Snapshot, tip: Snapshot, { tree, isMerge }: Incoming): Promise<Snapshot> {
  const { repo, goal } = site;
  if (await repo.isAncestor(head.commit, tip.commit)) return tip;
  if (isMerge ? await repo.isAncestor(tip.commit, head.commit) : tree === head.tree) return head;
  const message = `chore: merge ${goal.baseBranch} into ${branchOf(goal.id)}\n`;
  return keptCommit(site, tree, isMerge ? [head.commit, tip.commit] : [head.commit], message);
}

/** Whether a commit is not on a branch and never was. A branch that once had it was rewritten on purpose. */
export async function neverHad({ repo }: Site, branch: string, known: string | undefined): Promise<boolean> {
  if (known === undefined || (await repo.isAncestor(known, branch))) return false;
  return !(await repo.git.ask(["rev-list", "--walk-reflogs", branch, "--"]))?.includes(known);
}

/** Whether a branch lacks a commit that the goal took from another machine's. Following it would undo that commit. */
export async function lagsBehind(site: Site, branch: string, known: string | undefined): Promise<boolean> {
  return Boolean(site.goal.shared) && neverHad(site, branch, known);
}

/** Takes in the new commits of the goal's base branch, or adds a todo for their conflict. False when nothing changed. */
export async function followBase(context: Context, site: Site): Promise<boolean> {
  const { repo, goal } = site;
  const { id, head, baseBranch } = goal;
  if (!head || baseBranch === null || baseBranch === branchOf(id)) return false;
  if (goal.base && goal.mergeTodo === null && (await repo.tipOf(baseBranch)) === goal.base.tip) return false;
  const tip = await repo.resolve(`refs/heads/${baseBranch}`);
  const todo = goal.mergeTodo === null ? null : await look(context, id, mergeTodoOf);
  if (await lagsBehind(site, `refs/heads/${baseBranch}`, todo?.merges ?? goal.base?.tip)) return false;
  if (tip && todo?.merges && !(await repo.isAncestor(todo.merges, tip.commit)))
    return write(context, id, dropMergeTodo);
  if (!tip || tip.commit === goal.base?.tip) return false;
  if (todo?.merges === tip.commit && !(await repo.isAncestor(tip.commit, head.commit))) return false;

  const incoming = await incomingOn(site, head.commit, tip.commit);
  const { tree, conflicts } = incoming;
  if (conflicts.length > 0) {
    const { commit } = await keptCommit(site, tree, [head.commit, tip.commit], `chore: conflict with ${baseBranch}\n`);
    const isNew = await write(context, id, (state) =>
      addMergeTodo(state, tip.commit, { commit, base: head.commit, conflicts }),
    );
    if (isNew)
      context.report({
        type: "note",
        text: `${baseBranch} conflicts with ${id} in ${some(conflicts)}. That is now a todo.`,
      });
    return isNew;
  }
  const merged = await commitOf(site, head, tip, incoming);
  const merge = await baseMergeOf(site, incoming, merged);
  const isTaken = await write(context, id, (state) => takeBase(state, head.commit, merged, merge));
  if (isTaken && merged !== head)
    context.report({ type: "note", text: `Merged the new commits on ${baseBranch} into ${id}.` });
  return isTaken;
}
