import {
  BATCH_SIZE,
  type Card,
  CONSUMERS,
  type Consumer,
  compressed,
  defaultVia,
  type Fork,
  inOrderOfNeed,
  POLICIES,
  type Policy,
  type Value,
} from "./kernel/attention.ts";
import { forksOf, type Item } from "./kernel/attention-items.ts";
import { badInput } from "./kernel/errors.ts";
import { ENGLISH } from "./kernel/language.ts";
import { quoted } from "./kernel/text.ts";

export type { Card, Consumer, Item, Policy };

/** Each item is in exactly one of these. */
export interface Routed {
  /** In the order given. `via` is `policy` for a default that only `any_default` allowed. */
  applied: { id: string; value: Value; via: "default" | "policy" }[];
  /** One batch for a person, the most pressing first. */
  shown: Card[];
  /** What a person gets in later batches, in that order. */
  overflow: Card[];
  /** What an AI consumer leaves for a person, in the same order. */
  deferred: Card[];
}

function cardOf(fork: Fork): Card {
  return compressed(fork, ENGLISH);
}

function oneOf<Word extends string>(name: string, given: unknown, words: readonly Word[]): Word {
  const word = words.find((word) => word === given);
  if (word) return word;
  throw badInput("bad_value", `${name} ${quoted(given)} is not valid.`, `Use one of ${words.join(", ")}.`);
}

/** Parts the items that can safely take their default from those that need a person. Both keep their order. */
export function classify<Given extends Item>(items: readonly Given[]): { mustDecide: Given[]; autoDefault: Given[] } {
  const isSafe = forksOf(items).map((fork) => defaultVia(fork, "safe_only") !== undefined);
  return { mustDecide: items.filter((_, i) => !isSafe[i]), autoDefault: items.filter((_, i) => isSafe[i]) };
}

/** Makes a card of an item, or of each in a list. */
export function compress(item: Item): Card;
export function compress(items: readonly Item[]): Card[];
export function compress(given: Item | readonly Item[]): Card | Card[] | undefined {
  const cards = forksOf(Array.isArray(given) ? given : [given]).map(cardOf);
  return Array.isArray(given) ? cards : cards[0];
}

/** Takes the defaults that may be taken, and puts the rest in order. `policy` counts only for an AI consumer. */
export function route(items: readonly Item[], to: { consumer: Consumer; policy?: Policy | undefined }): Routed {
  const isHuman = oneOf("consumer", to?.consumer, CONSUMERS) === "human";
  const policy = oneOf("policy", to.policy ?? "safe_only", POLICIES);
  const forks = forksOf(items).map((fork) => ({ ...fork, via: defaultVia(fork, isHuman ? "safe_only" : policy) }));
  const applied = forks.flatMap(({ id, default: value, via }) => (via && value !== null ? [{ id, value, via }] : []));
  const waiting = forks.filter(({ via }) => !via);
  const cards = inOrderOfNeed(waiting, 0).map(cardOf);
  return isHuman
    ? { applied, shown: cards.slice(0, BATCH_SIZE), overflow: cards.slice(BATCH_SIZE), deferred: [] }
    : { applied, shown: [], overflow: [], deferred: cards };
}
