import { isObject } from "./json.ts";

type Fields = Record<string, unknown>;

const MOST_DEPTH = 8;

function shown(value: unknown, depth = 0): string {
  if (typeof value !== "object" || value === null) return String(value ?? "").trim();
  if (depth > MOST_DEPTH) return "…";
  const parts = isObject(value)
    ? Object.entries(value).map(([key, inner]) => `${key}: ${shown(inner, depth + 1)}`)
    : (value as unknown[]).map((inner) => shown(inner, depth + 1));
  const text = parts.filter(Boolean).join(", ");
  return depth > 0 && text !== "" ? `(${text})` : text;
}

/**
 * A todo's details: its own prose, and then each field under the source's name for it. All but those that are `used`
 * are kept, so that a field which the tool adds later is not lost.
 */
export function detailOf(prose: unknown, fields: Fields, used: readonly string[] = [], more: Fields = {}): string {
  const rows: string[] = [];
  const add = (key: string, value: unknown): void => {
    const text = shown(value);
    if (text !== "") rows.push(`${key}:${text.includes("\n") ? "\n" : " "}${text}`);
  };
  for (const key of Object.keys(fields).sort()) if (!used.includes(key)) add(key, fields[key]);
  for (const key in more) add(key, more[key]);
  return [shown(prose), rows.join("\n")].filter(Boolean).join("\n\n");
}

const PRIORITIES = new Map(
  Object.entries({ critical: 0, urgent: 0, highest: 0, high: 1, medium: 2, normal: 2, low: 3, lowest: 4 }),
);

/** A word, or 0 to 4 with or without a P. Anything else is told to `warn`. */
export function priorityOf(value: unknown, warn: (sentence: string) => void): number | undefined {
  const word = shown(value).toLowerCase();
  const priority = /^p?[0-4]$/.test(word) ? Number(word.at(-1)) : PRIORITIES.get(word);
  if (priority === undefined && word !== "")
    warn(`The priority "${word.slice(0, 40)}" is unknown, so it has the default.`);
  return priority;
}

/** Takes `[P0]` to `[P4]` off the start of a title. */
export function prioritised(text: string): { title: string; priority: number | undefined } {
  const [mark = "", , digit] = /^(\*\*|`)?\\?[[［【]P([0-4])\\?[\]］】]\1(?!\()\s*/i.exec(text) ?? [];
  return { title: text.slice(mark.length), priority: digit === undefined ? undefined : Number(digit) };
}
