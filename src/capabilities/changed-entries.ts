import type { Entry } from "../kernel/capability/capability.ts";

/** What a step has to propose of its working copies: those that are new, or differ from what is stored. */
export function changedEntries<Kept extends Entry>(stored: readonly Kept[], copies: readonly Kept[]): Kept[] {
  const known = new Set(stored.map((entry) => JSON.stringify(entry)));
  return copies.filter((entry) => !known.has(JSON.stringify(entry)));
}
