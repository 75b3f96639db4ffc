import { folded } from "./attention.ts";
import type { Said, Source } from "./draft.ts";

/** A letter or two would be found in anything. */
const QUOTE = /\S{4}|\S+\s+\S+\s+\S|\p{Script=Han}{2}/u;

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
  const [found] = [textsIn(value), [quote && QUOTE.test(quote) ? quote : ""]].flatMap((texts) =>
    places.filter(([, whole]) => isIn(texts, whole)),
  );
  return found?.[0] ?? "assumed";
}

export function textOf(words: readonly Said[]): string {
  return words.map(({ text }) => text ?? "").join("\n");
}

/**
 * A field's new value, with what the owner gave word for word put back, unless their newer words speak of the field. A
 * guard goes only if they speak of that very guard. `old` was made from the first `heard` words.
 */
export function keptOfOwners(
  key: string,
  old: unknown,
  value: unknown,
  quote: string | undefined,
  words: readonly Said[],
  heard: number,
): unknown {
  const [earlier, newer] = [words.slice(0, heard), words.slice(heard)];
  const isIn = (part: readonly Said[], text: string): boolean =>
    sourceOf(text, undefined, textOf(part), "") === "owner";
  const [olds, news] = [textsIn(old), textsIn(value)];
  const isSpokenOf =
    newer.some(({ field }) => field === key) || [...olds, ...news, quote ?? ""].some((text) => isIn(newer, text));
  if (isSpokenOf && key !== "guards") return value;
  const lost = olds.filter(
    (text) => isIn(earlier, text) && !isIn(newer, text) && !isIn([{ question: null, text: news.join("\n") }], text),
  );
  if (lost.length === 0) return value;
  return Array.isArray(old) ? [...lost, ...news] : old;
}
