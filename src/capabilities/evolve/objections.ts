import { matcher } from "../../kernel/paths.ts";
import { belongsToTests } from "../../kernel/protection/names.ts";
import { some } from "../../kernel/text.ts";
import type { Files, Offer } from "../capability.ts";
import { type Finding, isWorkable } from "./finding.ts";
import type { Assigned, FixTask } from "./loop.ts";
import { removedNames } from "./public-names.ts";
import { readOtherFiles, readTriage } from "./read-answers.ts";

export const CHANGES_INTERFACE = "A change of a public interface is the owner's decision.";

export function undeclined(assigned: readonly Assigned[], said: unknown): Assigned[] {
  const declined = readTriage(
    said,
    assigned.map(({ id }) => id),
  );
  return assigned.filter(({ id }) => !declined.some(({ finding }) => finding === id));
}

/** A commit holds one group's change. Any file beyond the group's own, tests and new ones must be owned up to. */
function strayIn(
  { paths, taken }: FixTask,
  changed: readonly string[],
  existed: ReadonlyMap<string, unknown>,
  said: unknown,
): string | undefined {
  const [isOwn, isTaken, listed] = [matcher(paths), matcher(taken), readOtherFiles(said)];
  const beyond = changed.filter(
    (file) => existed.has(file) && !belongsToTests(file) && !(paths.length > 0 && isOwn(file)),
  );
  const others = beyond.filter((file) => taken.length > 0 && isTaken(file));
  if (others.length > 0) return `It changes files that belong to other findings: ${some(others)}. Undo that.`;
  const stray = paths.length === 0 ? [] : beyond.filter((file) => !listed.includes(file));
  if (stray.length === 0) return undefined;
  return `It changes files that its findings do not name: ${some(stray)}. Undo that, or list them in other_files.`;
}

/** Why a fix must not land. `findings` are as they stand now, since the owner may have had a say meanwhile. */
export async function objectToFix(
  task: FixTask,
  findings: readonly Finding[],
  { said, from, to }: Offer,
  project: Files,
): Promise<string | undefined> {
  const wanted = findings.filter(isWorkable);
  const left = undeclined(task.findings, said).filter(({ id }) => wanted.some((finding) => finding.id === id));
  if (from === to) {
    const ignored = left.filter(({ mayBeGone }) => !mayBeGone).map(({ id }) => id);
    if (ignored.length === 0) return undefined;
    return `It changes nothing, and does not decline ${some(ignored)} with a class and a reason.`;
  }
  if (left.length === 0) return "It declines every finding, and yet changes files.";
  const changed = await project.changed(from, to);
  const stray = strayIn(task, changed, await project.sizes(from), said);
  if (stray || wanted.some(({ id, mayRedesign }) => mayRedesign && left.some((each) => each.id === id))) return stray;
  const names = removedNames(await project.texts(from, changed), await project.texts(to, changed));
  if (names.length === 0) return undefined;
  return `It takes away or renames what is exported: ${some(names)}. ${CHANGES_INTERFACE}`;
}
