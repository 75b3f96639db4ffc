import { addedLeaks, type Leak } from "../kernel/leaks/leak.ts";
import { SIZE } from "../kernel/limits.ts";
import type { FileChange } from "../kernel/protection/tree.ts";
import { isSubmodule } from "../kernel/protection/tree.ts";
import { readBlobs } from "../providers/git/blobs.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { LeakScan } from "./leak-scan.ts";
import type { Site } from "./site.ts";

/** One side of a change. A link is a blob that holds its target; a submodule is none. */
async function scanned(site: Site, changes: readonly FileChange[], side: "from" | "to"): Promise<LeakScan> {
  const scan = await LeakScan.start(site);
  const wanted = changes.flatMap(({ path, [side]: entry }) =>
    entry && !isSubmodule(entry) && !scan.isAllowed(path) ? { file: path, id: entry.id } : [],
  );
  await readBlobs(site.repo, site.env, wanted, (file) => scan.open(file));
  return scan;
}

/** What a change from one tree to another adds that is private. `changed` lists the files that differ. */
export async function leaksIn(site: Site, before: string, after: string, changed: readonly string[]): Promise<Leak[]> {
  if (changed.length === 0) return [];
  const changes = await site.repo.changes(before, after);
  const { found, skipped } = await scanned(site, changes, "to");
  const [file, reason] = [...skipped].find(([, why]) => why !== "binary") ?? [];
  if (file) site.report({ type: "warning", text: `The search for leaks was cut short in ${file}: ${reason}.` });
  if (found.length === 0) return [];
  return addedLeaks((await scanned(site, changes, "from")).found, found)
    .slice(0, SIZE.filesPerTurn)
    .map(({ file, line, rule }) => ({ file: quicklyMasked(file, site.env), line, rule }));
}
