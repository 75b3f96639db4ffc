import { folded } from "./attention.ts";
import type { Source } from "./draft.ts";

/** What a model says of where it got a field. */
export interface SourceClaim {
  field: string;
  quote: string;
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (typeof value !== "object" || value === null) return [];
  // A criterion's id and kind are Pawl's notation, which nobody says.
  return Object.entries(value).flatMap(([key, each]) => (["id", "verify", "at"].includes(key) ? [] : textsIn(each)));
}

/**
 * Where a field's value came from. It is the owner's, or the project's, if it stands there word for word, or if the
 * model quotes words that do. A model's say-so alone makes it assumed.
 */
export function sourceOf(value: unknown, quote: string | undefined, said: string, project: string): Source {
  const isIn = (texts: readonly string[], whole: string): boolean =>
    texts.length > 0 && texts.every((text) => folded(text) !== "" && whole.includes(folded(text)));
  const places = [
    ["owner", folded(said)],
    ["project", folded(project)],
  ] as const;
  const [found] = [textsIn(value), [quote ?? ""]].flatMap((texts) => places.filter(([, whole]) => isIn(texts, whole)));
  return found?.[0] ?? "assumed";
}
