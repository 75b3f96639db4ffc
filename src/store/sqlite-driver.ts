import { createRequire } from "node:module";
import { refusal } from "../kernel/errors.ts";

export interface SqliteStatement {
  all(...values: unknown[]): unknown[];
  run(...values: unknown[]): { changes: number | bigint; lastInsertRowid: number | bigint };
  columns(): unknown[];
}

export interface SqliteFile {
  exec(sql: string): void;
  prepare(sql: string): SqliteStatement;
  close(): void;
}

type Driver = { DatabaseSync: new (path: string) => SqliteFile };

/** Earlier versions can corrupt a WAL file that several processes write. */
const FIRST_SAFE_VERSION = "3.51.3";

function builtIn(): Driver | undefined {
  const version = process.versions.sqlite;
  if (!version || version.localeCompare(FIRST_SAFE_VERSION, "en", { numeric: true }) < 0) return undefined;
  const { emitWarning } = process;
  process.emitWarning = (warning: string | Error, ...rest: unknown[]): void => {
    if (!String(warning).includes("SQLite is an experimental")) Reflect.apply(emitWarning, process, [warning, ...rest]);
  };
  try {
    return process.getBuiltinModule("node:sqlite") as Driver | undefined;
  } finally {
    process.emitWarning = emitWarning;
  }
}

function packaged(): Driver {
  try {
    return createRequire(import.meta.url)("@photostructure/sqlite") as Driver;
  } catch {
    const message = `This Node has no SQLite ${FIRST_SAFE_VERSION} or newer, and @photostructure/sqlite does not load.`;
    throw refusal("no_sqlite", message, "Install Pawl again with optional dependencies, or use the newest Node.");
  }
}

export function openSqliteFile(path: string): SqliteFile {
  return new (builtIn() ?? packaged()).DatabaseSync(path);
}
