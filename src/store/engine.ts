import type { Db } from "./schema.ts";

/**
 * A read sees one moment of the store. A write locks its goal. What has no goal to lock (a migration, a setting,
 * a new goal) is `exclusive`, and waits for every other of its kind.
 */
export type Mode = "read" | "write" | "exclusive";

/** How long a transaction waits for a lock before the store counts as busy. */
export const LOCK_WAIT_MS = 30_000;

/** All that differs between SQLite and PostgreSQL: how to begin, lock and tell the time. No rule lives here. */
export interface Engine {
  name: "sqlite" | "postgresql";
  /** Where the store is, without any secret. */
  location: string;
  /** Whether a write must lock its goal's row. On SQLite it already holds the whole file. */
  locksRows: boolean;
  transaction<T>(mode: Mode, work: (db: Db) => Promise<T>): Promise<T>;
  /**
   * The same for a store in today's format, on an engine that can be away. It waits for the store to come back, and
   * `work` may then run again. A write takes effect once, also when its connection is cut in the middle of the commit.
   * One whose result `isNews` wakes those who listen.
   */
  outlast?<T>(mode: Mode, work: (db: Db) => Promise<T>, isNews?: (result: T) => boolean): Promise<T>;
  /** Calls `wake` soon after there is news, on an engine that can tell. It may miss some. Returns the way to stop. */
  listen?(wake: () => void): () => Promise<void>;
  now(db: Db): Promise<number>;
  /** Differs from this connection's last one if another has committed since. It may also differ for nothing. */
  stamp(db: Db): Promise<string>;
  tableNames(db: Db): Promise<string[]>;
  /** What a full scan finds wrong. */
  damage(db: Db): Promise<string | undefined>;
  /** Whether another store has taken the place of the one that it opened. */
  isReplaced(): boolean;
  /** Shortens the wait for a lock, on an engine whose wait blocks the process and so outlasts any timer. */
  waitAtMost?(ms: number): void;
  close(): Promise<void>;
}
