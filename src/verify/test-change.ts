import type { TestChange } from "../kernel/approval.ts";
import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import { SIZE } from "../kernel/limits.ts";
import { clipBytes } from "../kernel/text.ts";
import { masked } from "../providers/masking.ts";
import type { Checker } from "./checker.ts";
import type { Inspection } from "./protection.ts";
import { keep } from "./refs.ts";
import type { Site } from "./site.ts";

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
  { files, breaches, programs, restored: tree }: Inspection,
  candidate: Snapshot,
  failing: Evidence | null,
): Promise<TestChange> {
  const { repo, goal, env } = site;
  const base = goal.head?.commit ?? candidate.commit;
  const restored = (await repo.commit(tree, [base], "chore: put protected files back\n")).commit;
  await keep(site, restored);
  const patch = await repo.diff(restored, candidate.commit, "--patch");
  const diff = await masked(clipBytes(patch, 2 * SIZE.diffBytes), env);
  return { files, breaches, programs, failing, base, candidate: candidate.commit, restored, diff };
}
