import type { Db } from "./schema.ts";

export type Mode = "read" | "write";

/** All that differs between SQLite and PostgreSQL: how to begin, lock and tell the time. No rule lives here. */
export interface Engine {
  name: "sqlite" | "postgresql";
  /** Where the store is, without any secret. */
  location: string;
  /** Whether a write must lock its goal's row. On SQLite it already holds the whole file. */
  locksRows: boolean;
  /** One transaction. A read sees one moment of the store; `migrate` excludes every other migration. */
  transaction<T>(mode: Mode | "migrate", work: (db: Db) => Promise<T>): Promise<T>;
  now(db: Db): Promise<number>;
  tableNames(db: Db): Promise<string[]>;
  /** What a full scan finds wrong. */
  damage(db: Db): Promise<string | undefined>;
  close(): Promise<void>;
}
