import { expect } from "vitest";

/** The goal's one open card, which must have this cause. */
export async function cardOf(box, cause) {
  const { cards } = await box.ok("inbox");
  expect(cards.map((card) => card.cause)).toEqual([cause]);
  return cards[0];
}

/** Answers the goal's one open card, and returns it. */
export async function answer(box, cause, value) {
  const card = await cardOf(box, cause);
  await box.ok("inbox", "answer", card.id, value);
  return card;
}

/** `twice` runs a write again under its key, which must give the first answer. `expectAll` holds that each write of a table was. */
export function keyed(box) {
  const tried: string[] = [];
  return {
    async twice(exitCode, ...args) {
      const key = ["--key", `key ${tried.push(args.slice(0, 2).join(" "))}`];
      const first = await box.exits(exitCode, ...args, ...key);
      expect(await box.exits(exitCode, ...args, ...key)).toEqual(first);
      return first;
    },
    async expectAll(table) {
      const writes: string[] = [];
      for (const { verb, load } of Object.values(table)) if ((await load()).writes) writes.push(verb);
      expect(new Set(tried)).toEqual(new Set(writes));
    },
  };
}

/** Enough of a context to mask with, in a store that has no settings. */
export function contextWith(env, more = {}) {
  return { env, store: { read: (ask) => ask({ settings: async () => ({}) }) }, report() {}, ...more };
}
