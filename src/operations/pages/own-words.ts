import { isGoalId } from "../../kernel/goal.ts";
import { knownSecrets } from "../../kernel/secrets.ts";

/** Under these is one of a few words of Pawl's, by which a page chooses what to draw. */
const CHOICES = new Set([
  ...[
    "actor",
    "capability",
    "cause",
    "change",
    "column",
    "for",
    "judge",
    "language",
    "landed",
    "proof",
    "purpose",
    "queue",
  ],
  ...["ran_on", "severity", "tone", "until", "verified_by", "verify", "via"],
]);

/** Under these is what a link or an action gives back. */
const REFERENCES = new Set([
  ...["id", "goal", "todo", "todos", "turn", "gates", "after", "evidence", "commit", "range"],
  ...["version", "contract", "quota", "work", "notes"],
]);

/** An owner's pattern may match a time or such a word by chance, and masking it would only break the page. */
export function isOwnWord(key: string, text: string): boolean {
  if (key === "by") return text === "owner";
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z?$/.test(text) || (CHOICES.has(key) && /^[a-z_]{1,16}$/.test(text));
}

/** The dashboard also needs ids whole. A report links to nothing, so there a goal's id is masked as any text is. */
export function isOwnWordOrId(key: string, text: string): boolean {
  return (
    isOwnWord(key, text) || (REFERENCES.has(key) && isGoalId(text) && !knownSecrets(text).some(({ sure }) => sure))
  );
}
