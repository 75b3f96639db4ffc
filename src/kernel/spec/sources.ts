import { folded } from "../attention.ts";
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

const TAKES_BACK =
  /\b(only|just|instead|rather|replace|swap|drop|remove|forget|skip|except|without|no longer|not|don['’]t|leave out)\b|只|仅|改|换|删|去掉|取消|不[要用必再]|别/i;

/**
 * The items that the owner gave word for word, and that a model has dropped from a list though the owner's newer words
 * take nothing back. To take back a guard, or a whole list, those must name it. `old` was made from `heard` words.
 */
export function wronglyDropped(
  key: string,
  old: readonly string[],
  given: readonly string[],
  words: readonly Said[],
  heard: number,
): string[] {
  const [earlier, newer] = [words.slice(0, heard), words.slice(heard)];
  const isIn = (whole: string, item: string): boolean => folded(whole).includes(folded(item));
  const mayGo = (item: string): boolean =>
    newer.some(
      ({ field, text }) =>
        field === key ||
        (TAKES_BACK.test(text ?? "") && (isIn(text ?? "", item) || (key !== "guards" && given.length > 0))),
    );
  // A list that is left empty is kept whoever gave it.
  const isKept = (item: string): boolean => given.length === 0 || isIn(textOf(earlier), item);
  return old.filter((item) => isKept(item) && !isIn(given.join("\n"), item) && !mayGo(item));
}
