import { isDeepStrictEqual } from "node:util";
import type { Proposals } from "../../kernel/capability.ts";
import type { Finding } from "./finding.ts";

function noteOf(finding: Finding | undefined): Proposals["notes"] {
  if (!finding?.dismissal) return [];
  const { id, summary, files, dismissal } = finding;
  const text = `${id} is not to be fixed: ${summary}\n${dismissal.reason}`;
  return [
    { kind: "dismissal", text, agent: dismissal.class === null ? null : "fixer", turn: null, paths: files, source: id },
  ];
}

/** Memory has a note for a finding for as long as it stays dismissed. */
export function dismissalNotes(before: readonly Finding[], changed: readonly Finding[]): Proposals["notes"] {
  return changed.flatMap((finding) => {
    const earlier = before.find(({ id }) => id === finding.id);
    if (isDeepStrictEqual(earlier?.dismissal, finding.dismissal)) return [];
    return [...noteOf(earlier).map((note) => ({ ...note, isRetraction: true })), ...noteOf(finding)];
  });
}
