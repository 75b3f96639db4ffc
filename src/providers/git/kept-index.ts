import { linkSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { entryAt, namesIn, removeFile } from "../files.ts";
import type { Checkout } from "./checkout.ts";
import type { Git } from "./git.ts";
import { movesSubmodule, plainlyUnstaged, type Staging, stage, unstaged } from "./stage.ts";

/** One snapshot of a checkout in the making. */
export interface Draft {
  checkout: Checkout;
  head: string;
  /** It works on `index`, a scratch file that is not there yet. */
  git: Git;
  index: string;
  staging: Staging;
}

/**
 * The tree of a checkout's files, without reading those that have not been touched since its last snapshot.
 *
 * For that an index of Pawl's own is kept among the scratch files, until HEAD moves or the repository's settings
 * change. It has HEAD's paths and no others, so what is ignored is decided anew each time. Its name holds its tree,
 * if that was a whole snapshot. `held` is a tree that the repository is known to have.
 */
export async function treeByKeptIndex(draft: Draft, held?: string): Promise<string> {
  const { checkout, head, index } = draft;
  const [folder, stem] = [dirname(index), `checkout-${statSync(checkout.gitDir).ino}-`];
  const older = namesIn(folder).filter((name) => name.startsWith(stem));
  const current = `${stem}${head}-${entryAt(join(checkout.commonDir, "config"))?.mtimeMs}-`;
  const last = older.find((name) => name.startsWith(current));
  const next = `${index}.next`;

  const goOnFrom = async (kept: string | undefined): Promise<string> => {
    const { git, staging } = draft;
    removeFile(index);
    removeFile(next);
    // Git replaces an index and never writes into it. A link also has its time, by which git knows which files to doubt.
    if (kept) linkSync(join(folder, kept), index);
    else await git.run(["read-tree", head]);
    const changes = (kept && (await plainlyUnstaged(git, staging))) || (await unstaged(git, staging));
    const { edited, deleted, added, leavesOut } = changes;
    // A file that is left out is as HEAD has it, and not as it was last seen.
    if (kept && leavesOut) return goOnFrom(undefined);
    const isWhole = deleted.length + added.length === 0;
    if (held && isWhole && edited.length === 0 && kept?.endsWith(`-${held}`)) return held;

    await stage(git, staging, { edited });
    linkSync(index, next);
    await stage(git, staging, { deleted, added });
    const tree = await git.run(["write-tree"]);
    for (const name of older) removeFile(join(folder, name));
    // Git would not notice a submodule being emptied, and its moved commit would stay.
    if (!leavesOut && !movesSubmodule(git, changes)) renameSync(next, join(folder, current + (isWhole ? tree : "")));
    return tree;
  };

  try {
    // It may be gone or cut short, or name a blob that git has pruned.
    return await (last ? goOnFrom(last).catch(() => goOnFrom(undefined)) : goOnFrom(undefined));
  } finally {
    removeFile(next);
  }
}
