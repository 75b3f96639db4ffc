import { originOf } from "../kernel/goal.ts";
import { clipBytes } from "../kernel/text.ts";
import { masked } from "../providers/masking.ts";
import type { Site } from "./site.ts";

const LARGEST_FILE = 5_000_000;

/**
 * A goal's work on one tree, for someone who must judge it: what changed, the files that its steps were to deliver, any
 * `more`, and then the patch, without those of them that are new. Each file gets an equal share of `bytes`.
 */
export async function showWork(
  { repo, goal, env }: Site,
  tree: string,
  bytes: number,
  more: readonly string[] = [],
): Promise<string> {
  const origin = originOf(goal) ?? tree;
  const changed = await repo.changedFiles(origin, tree);
  const named = [
    ...goal.deliverables,
    ...changed.filter((path) => goal.deliverables.some((output) => output.includes(path))),
    ...more,
  ];
  const files: string[] = [];
  const added: string[] = [];
  for (const path of new Set(named)) {
    const size = /^[^\n]{1,1000}$/.test(path) && (await repo.git.ask(["cat-file", "-s", `${tree}:${path}`]));
    const text = size && Number(size) <= LARGEST_FILE && (await repo.git.ask(["cat-file", "blob", `${tree}:${path}`]));
    if (!text || text.includes("\0")) continue;
    files.push(`==> ${path} <==\n${text}`);
    if (!(await repo.git.ask(["cat-file", "-s", `${origin}:${path}`]))) added.push(path);
  }
  const stat = clipBytes(await repo.diff(origin, tree, "--stat"), bytes / 4);
  const shares = files.map((file) => clipBytes(file, Math.floor((bytes * 0.7) / files.length)));
  const parts = [stat, ...shares, await repo.diff(origin, tree, "--patch", added)].map((part) => part.trimEnd());
  return clipBytes(await masked(clipBytes(parts.filter(Boolean).join("\n\n"), bytes * 2), env), bytes);
}
