import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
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

const PACKAGE = "@photostructure/sqlite";

/** Earlier versions can corrupt a WAL file that several processes write. */
const FIRST_SAFE_VERSION = "3.51.3";

/** Comparing with a numeric collator would load ICU's data in every command. */
function rankOf(version: string): number {
  return version.split(".", 3).reduce((rank, part) => rank * 1_000 + Number(part), 0);
}

function builtIn(): Driver | undefined {
  const version = process.versions.sqlite;
  if (!version || rankOf(version) < rankOf(FIRST_SAFE_VERSION)) return undefined;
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

/**
 * The package's loader takes several times longer than its binary, so the usual binary is tried first.
 * The version is pinned exactly, which keeps that path true.
 */
function prebuilt(require: NodeJS.Require): Driver | undefined {
  const binary = `${PACKAGE}/prebuilds/${process.platform}-${process.arch}/@photostructure+sqlite.glibc.node`;
  const path = require.resolve
    .paths(PACKAGE)
    ?.map((folder) => join(folder, binary))
    .find(existsSync);
  try {
    const addon = { exports: {} };
    if (path) process.dlopen(addon, path);
    return path ? (addon.exports as Driver) : undefined;
  } catch {
    return undefined;
  }
}

function packaged(): Driver {
  const require = createRequire(import.meta.url);
  try {
    return prebuilt(require) ?? (require(PACKAGE) as Driver);
  } catch {
    const message = `This Node has no SQLite ${FIRST_SAFE_VERSION} or newer, and ${PACKAGE} does not load.`;
    throw refusal("no_sqlite", message, "Install Pawl again with optional dependencies, or use the newest Node.");
  }
}

let driver: Driver | undefined;

export function openSqliteFile(path: string): SqliteFile {
  driver ??= builtIn() ?? packaged();
  return new driver.DatabaseSync(path);
}
