import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { refusal } from "../../kernel/errors.ts";
import { howItEnded, passed, type Snapshot } from "../../kernel/evidence.ts";
import type { Recheck } from "../../kernel/recheck.ts";
import { clipBytes } from "../../kernel/text.ts";
import { privateFolder } from "../../providers/data-folder.ts";
import { removeFolder } from "../../providers/files.ts";
import type { Repository } from "../../providers/git/repository.ts";
import { Checker } from "../checker.ts";
import { PreparedWorktree } from "../prepared-worktree.ts";
import type { Site } from "../site.ts";

/** How far back a tree is looked for. */
const MOST_COMMITS = 100_000;
const OUTPUT_BYTES = 4_000;

/** The commit itself, or after a squash or a rebase another with its tree. Both names are plain hashes. */
export async function findSnapshot(repo: Repository, { commit, tree }: Snapshot): Promise<Snapshot | undefined> {
  const named = await repo.resolve(commit);
  if (named?.tree === tree) return named;
  if (named) {
    const message = `The commit ${commit} has the tree ${named.tree}, and the receipt says ${tree}.`;
    throw refusal("receipt_altered", message, "Ask its author for a new one.");
  }
  const everywhere = ["--ignore-missing", "--all", "--reflog", "FETCH_HEAD", "--"];
  const log = ["rev-list", `--max-count=${MOST_COMMITS}`, "--no-commit-header", "--format=%T %H", ...everywhere];
  const row = (await repo.git.run(log)).split("\n").find((row) => row.startsWith(`${tree} `));
  return row === undefined ? undefined : { commit: row.slice(tree.length + 1), tree };
}

/** Tries claims as Pawl first did, in a checkout that is gone afterwards. Nothing is remembered, so no store is read. */
export async function runRechecks(
  site: Omit<Site, "store">,
  due: readonly Recheck[],
  snapshots: Record<Recheck["claim"], Snapshot | undefined>,
): Promise<void> {
  const folder = mkdtempSync(join(privateFolder(site.home, "scratch"), `verify.${process.pid}.`));
  try {
    const worktree = new PreparedWorktree(site, folder, "check");
    const checker = new Checker(site as Site, () => worktree);
    // The work goes first, so that a check cannot be red for want of a cache that its first run fills.
    for (const claim of ["passes", "red_before"] as const) {
      const [snapshot, stage] = [snapshots[claim], claim === "passes" ? "newest" : "start"] as const;
      const rechecks = due.filter((recheck) => recheck.claim === claim);
      if (!snapshot || rechecks.length === 0) continue;
      const failedSetup = await checker.prepare(snapshot, stage);
      for (const recheck of rechecks) {
        const run = failedSetup ?? (await checker.run(snapshot, recheck.command, stage));
        const isSetup = run.purpose === "setup";
        recheck.detail = `${isSetup ? "setup " : ""}${howItEnded(run)}`;
        // A start that cannot be set up shows nothing. Work that cannot be set up does not pass.
        recheck.holds = claim === "passes" ? passed(run) : isSetup ? null : !passed(run);
        if (recheck.holds === false) recheck.output = clipBytes(run.output, OUTPUT_BYTES, "end");
      }
    }
  } finally {
    removeFolder(folder);
  }
}
