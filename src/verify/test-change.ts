import { allChecks } from "../kernel/contract.ts";
import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import { SIZE } from "../kernel/limits.ts";
import type { TestChange } from "../kernel/protection/approval.ts";
import { languageOf } from "../kernel/protection/names.ts";
import { clipBytes } from "../kernel/text.ts";
import { withFilesOf } from "../providers/git/trees.ts";
import { masked } from "../providers/masking.ts";
import { approvedTree } from "./approved.ts";
import type { Checker } from "./checker.ts";
import { type Inspection, inspectProtected } from "./protection.ts";
import { keptCommit } from "./refs.ts";
import type { Site } from "./site.ts";

export interface Inspected extends Inspection {
  /** The tree that it was held against. */
  approved: string;
}

/** The first of the checks that passed on a candidate and passes on no trial with the approved files. */
export async function failingWhenApproved(
  { repo }: Site,
  checker: Checker,
  { trials }: Inspection,
  candidate: Snapshot,
  passes: readonly Evidence[],
): Promise<Evidence | null> {
  const snapshots: Snapshot[] = [];
  for (const tree of passes.length > 0 ? trials : []) {
    snapshots.push(await repo.commit(tree, [candidate.commit], "chore: approved files\n"));
  }
  const failure = async (command: string): Promise<Evidence | undefined> => {
    const runs: Evidence[] = [];
    for (const snapshot of snapshots) {
      runs.push(await checker.recallOrRun(snapshot, command, "approved"));
      if (runs.some(passed)) return undefined;
    }
    const [[first], [snapshot]] = [runs, snapshots];
    const last = first && snapshot && (await checker.again(snapshot, first));
    return last && !passed(last) ? last : undefined;
  };
  for (const { command } of passes) {
    const failing = await failure(command);
    if (failing) return { ...failing, command };
  }
  return null;
}

/** All that the owner needs to decide on a change, and Pawl to act on either answer. */
export async function testChangeOf(
  site: Site,
  { files, breaches, programs, restored: tree, approved }: Inspected,
  candidate: Snapshot,
  failing: Evidence | null,
): Promise<TestChange> {
  const { repo, goal, env } = site;
  const base = goal.head?.commit ?? candidate.commit;
  const kept = async (tree: string, parents: string[], message: string): Promise<string> =>
    (await keptCommit(site, tree, parents, `chore: ${message}\n`)).commit;
  const restored = await kept(tree, [base], "put protected files back");
  const from = await kept(approved, [], "approved files");
  const to = await kept(await withFilesOf(repo, approved, candidate.tree, files), [from], "accept protected files");
  // One NUL would have git call a test binary, and show the owner nothing of it.
  const form = ["-r", "-p", "-M", "--no-ext-diff", ...(files.some(languageOf) ? ["--text"] : [])];
  const patch = await repo.git.run(["diff-tree", ...form, restored, candidate.commit]);
  const diff = await masked(clipBytes(patch, 2 * SIZE.diffBytes), env);
  return {
    files,
    breaches,
    programs,
    failing,
    base,
    candidate: candidate.commit,
    restored,
    approval: { from, to },
    diff,
  };
}

/** How the goal's accepted work differs from the approved files. */
export async function editsIn(site: Site, { tree }: Snapshot): Promise<Inspected | null> {
  const approved = await approvedTree(site);
  const checks = allChecks(site.goal.contract);
  const edits = await inspectProtected(site, { approved, before: tree, candidate: tree }, checks);
  return edits && { ...edits, approved };
}

/** A check that no turn was held to, such as a slow one, may pass only because of what turns did to protected files. */
export async function weakenedIn(
  site: Site,
  checker: Checker,
  head: Snapshot,
  passes: Evidence[],
): Promise<TestChange | null> {
  const checks = allChecks(site.goal.contract);
  const own = passes.filter(({ command }) => checks.includes(command));
  if (own.length === 0 || site.goal.seq.turn === 0) return null;
  const edits = await editsIn(site, head);
  const failing = edits && (await failingWhenApproved(site, checker, edits, head, own));
  return failing && testChangeOf(site, { ...edits, breaches: [] }, head, failing);
}
