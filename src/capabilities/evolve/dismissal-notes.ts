import { isDeepStrictEqual } from "node:util";
import type { Note } from "../../kernel/slice.ts";
import type { Finding } from "./finding.ts";

function noteOf(finding: Finding | undefined): Omit<Note, "seq" | "at">[] {
  if (!finding?.dismissal) return [];
  const { id, summary, files, dismissal } = finding;
  const text = `${id} is not to be fixed: ${summary}\n${dismissal.reason}`;
  return [
    { kind: "dismissal", text, agent: dismissal.class === null ? null : "fixer", turn: null, paths: files, source: id },
  ];
}

/** Memory has a note for a finding for as long as it stays dismissed. */
export function dismissalNotes(before: readonly Finding[], changed: readonly Finding[]): Omit<Note, "seq" | "at">[] {
  return changed.flatMap((finding) => {
    const earlier = before.find(({ id }) => id === finding.id);
    if (isDeepStrictEqual(earlier?.dismissal, finding.dismissal)) return [];
    return [...noteOf(earlier).map((note) => ({ ...note, isRetraction: true })), ...noteOf(finding)];
  });
}
