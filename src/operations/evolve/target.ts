import type { Files } from "../../capabilities/capability.ts";
import { type Part, partsOf, requireFits, type Target } from "../../capabilities/evolve/parts.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted, some } from "../../kernel/text.ts";
import type { Repository } from "../../providers/git/repository.ts";

export async function commitOf(repo: Repository, revision: string): Promise<string> {
  const found = revision.startsWith("-") ? undefined : await repo.resolve(revision);
  if (found) return found.commit;
  throw badInput("bad_value", `There is no commit ${quoted(revision)}.`, "See them with: git log --oneline");
}

/** Where a commit's history left another's, so that what only the other has does not show as taken out. */
export async function forkOf(repo: Repository, other: string, commit: string): Promise<string> {
  const from = await commitOf(repo, other);
  return (await repo.forkOf(from, commit)) ?? from;
}

/** Files that were asked for and are not there must not pass for clean ones. A change may well be empty. */
export async function partsToReview(target: Target, files: Files): Promise<Part[]> {
  const parts = await partsOf(target, files, requireFits);
  if (parts.length > 0 || target.since !== null) return parts;
  const message =
    target.paths.length > 0 ? `No file to review matches ${some(target.paths)}.` : "The project has no file to review.";
  throw badInput(
    "nothing_to_review",
    message,
    "Paths start at the project's root. Ignored, generated and binary files are left out.",
  );
}
