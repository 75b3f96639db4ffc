import type { Db } from "./schema.ts";

export interface Migration {
  name: string;
  up(db: Db): Promise<void>;
}

/** A store's format is how many of these it has had. A released one is never edited; a change is a new one. */
export const MIGRATIONS: readonly Migration[] = [
  { name: "goals, todos, gates, turns and evidence", up: async (db) => (await import("./formats/first.ts")).first(db) },
  {
    name: "protection, monitors and what goals share",
    up: async (db) => (await import("./formats/second.ts")).second(db),
  },
  {
    name: "undoing, standing answers, channels and drafts",
    up: async (db) => (await import("./formats/third.ts")).third(db),
  },
  { name: "memory and capabilities", up: async (db) => (await import("./formats/fourth.ts")).fourth(db) },
  { name: "many machines", up: async (db) => (await import("./formats/fifth.ts")).fifth(db) },
];
