import { type Fork, type Option, optionsFault, STAKES, stakesOf, type Value, type Waiting } from "./attention.ts";
import { badInput, type PawlError } from "./errors.ts";
import { quoted } from "./text.ts";

/** A decision as a program hands it to `pawl/attention`. Null says as much as leaving a key out. */
export interface Item {
  id: string;
  title: string;
  detail?: string | null | undefined;
  kind?: string | null | undefined;
  /** None makes it an approval. */
  options?: readonly (string | { value: Value; label?: string | undefined })[] | null | undefined;
  /** `false`, `0` and `""` are defaults. */
  default?: Value | null | undefined;
  /** Unstated means irreversible. */
  reversible?: boolean | null | undefined;
  /** `low`, `medium` or `high`, in any case. Unstated means medium. */
  stakes?: string | null | undefined;
  /** How much work waits for it, in any unit that all items share. */
  held?: number | null | undefined;
  /** How long it has waited. */
  waited_ms?: number | null | undefined;
}

function invalid(message: string): PawlError {
  return badInput("bad_item", message, "Correct it and call again; nothing was decided.");
}

function isValue(value: unknown): value is Value {
  return typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
}

function isOption(option: unknown): boolean {
  const { value, label } = Object(option) as Record<string, unknown>;
  return typeof option === "string" || (isValue(value) && typeof (label ?? "") === "string");
}

const isText = (value: unknown): boolean => typeof value === "string";
const isFilled = (value: unknown): boolean => typeof value === "string" && value.trim() !== "";
const isAmount = (value: unknown): boolean => Number.isFinite(value) && Number(value) >= 0;
const stakesIn = (value: unknown): Fork["stakes"] | undefined =>
  STAKES.find((stakes) => isText(value) && stakes === String(value).trim().toLowerCase());

/** What each key must hold if it is there, and the words that complete "It must be …". */
const KEYS: Record<keyof Item, [isRight: (value: unknown) => unknown, expects: string]> = {
  id: [isFilled, "text that is not empty"],
  title: [isFilled, "text that is not empty"],
  detail: [isText, "text"],
  kind: [isText, "text"],
  options: [(list) => Array.isArray(list) && [...list].every(isOption), "a list of strings or of { label, value }"],
  default: [isValue, "a string, a number or a boolean"],
  reversible: [(value) => typeof value === "boolean", "true or false"],
  stakes: [stakesIn, `one of ${STAKES.join(", ")}`],
  held: [isAmount, "a number from 0 up"],
  waited_ms: [isAmount, "a number from 0 up"],
};

function forkOf(item: Item, seq: number): Fork & Waiting {
  const name = isFilled(item?.id) ? quoted(item.id) : String(seq + 1);
  for (const [key, [isRight, expects]] of Object.entries(KEYS)) {
    const value = item?.[key as keyof Item] ?? null;
    if (value === null ? key !== "id" && key !== "title" : isRight(value)) continue;
    const shown = isValue(value) ? ` ${quoted(value)}` : "";
    throw invalid(`Item ${name}: ${key}${shown} is not valid. It must be ${expects}.`);
  }
  const options = (item.options ?? []).map(
    (option): Option =>
      typeof option === "string"
        ? { value: option, label: option }
        : { value: option.value, label: option.label ?? String(option.value) },
  );
  const [kind, preferred] = [item.kind ?? null, item.default ?? null];
  const fault = optionsFault(
    options.map(({ value }) => value),
    preferred,
  );
  if (fault) throw invalid(`Item ${name}: ${fault}`);
  return {
    ...{ id: item.id, title: item.title, detail: item.detail ?? "", kind, options, default: preferred },
    ...{ reversible: item.reversible ?? false, stakes: stakesOf({ kind, stakes: stakesIn(item.stakes) ?? "medium" }) },
    ...{ held: item.held ?? 0, openedAt: -(item.waited_ms ?? 0), seq },
  };
}

/** The items with all that they leave unstated filled in, as of the time 0. One that is not valid fails them all. */
export function forksOf(items: readonly Item[]): (Fork & Waiting)[] {
  if (!Array.isArray(items)) throw invalid("The items must be a list.");
  const forks = Array.from(items, forkOf);
  const ids = new Set<string>();
  const repeated = forks.find(({ id }) => ids.size === ids.add(id).size);
  if (repeated) throw invalid(`Two items have the id ${quoted(repeated.id)}.`);
  return forks;
}
