import { dirname, isAbsolute } from "node:path";
import { codeOf, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import { diskFull, isFull, isNoSpace } from "../providers/full-disk.ts";

export function damaged(location: string, detail: string): PawlError {
  const hint =
    "Pawl has left it as it is. Run pawl restore FILE with a backup, or move it aside, with any -wal file, to start anew.";
  return refusal("store_damaged", `The store at ${location} is damaged: ${detail}`, hint);
}

export function foreign(location: string): PawlError {
  const hint = "Pawl has left it as it is. Give Pawl an empty database, or another PAWL_HOME.";
  return refusal("store_damaged", `The database at ${location} holds tables that are not Pawl's.`, hint);
}

export function tooNew(location: string, found: number, known: number): PawlError {
  const message = `The store at ${location} is from a newer Pawl (format ${found}; this one reads up to ${known}).`;
  return refusal("store_too_new", message, "Pawl has left it as it is. Upgrade Pawl to open it.");
}

export function moved(location: string, to: string): PawlError {
  const hint = isAbsolute(to)
    ? "On the machine that has it, unset PAWL_DATABASE_URL."
    : "Set PAWL_DATABASE_URL to that database, also for your services and agents.";
  return refusal("store_moved", `The store at ${location} has been moved to ${to}.`, hint);
}

/** The server is stopping, starting or full, or the network does not reach it. */
const AWAY =
  /^(57P0[123]|53300|E(CONNREFUSED|CONNRESET|TIMEDOUT|NETUNREACH|HOSTUNREACH|AI_AGAIN))$|^Connection terminated|^timeout expired/;

/** A failure that waiting may mend, as it cannot a wrong password or certificate. */
export class StoreAway extends PawlError {}

export function failed(location: string, error: unknown): PawlError {
  const hint = "Check that it can be reached and written (PAWL_HOME, PAWL_DATABASE_URL), then try again.";
  const Failure = AWAY.test(codeOf(error) ?? messageOf(error)) ? StoreAway : PawlError;
  return new Failure(1, "store_failed", `The store at ${location} failed: ${messageOf(error) || codeOf(error)}`, hint);
}

/** Marks a failure to write a turn's charge, which has a result kind of its own. */
export class ChargeFailed extends Error {}

const SQLITE = {
  error: 1,
  constraint: 19,
  busy: 5,
  io: 10,
  corrupt: 11,
  full: 13,
  cannotOpen: 14,
  notADatabase: 26,
  primaryKey: 1555,
  unique: 2067,
};
const POSTGRES = {
  unique: "23505",
  deadlock: "40P01",
  noColumn: "42703",
  noTable: "42P01",
  full: "53100",
  lockTimeout: "55P03",
};

function sqliteCodes(error: unknown): number[] {
  const { errcode, sqliteExtendedCode } = (error ?? {}) as { errcode?: number; sqliteExtendedCode?: number };
  return errcode === undefined ? [] : [errcode & 0xff, sqliteExtendedCode ?? errcode];
}

/** Another writer took the same key, id or lock first. Trying again sees what it wrote. */
export function isLostRace(error: unknown): boolean {
  const isDuplicate = sqliteCodes(error).some((code) => code === SQLITE.primaryKey || code === SQLITE.unique);
  return isDuplicate || [POSTGRES.unique, POSTGRES.deadlock].includes(codeOf(error) ?? "");
}

export function isSqliteBusy(error: unknown): boolean {
  return sqliteCodes(error).includes(SQLITE.busy);
}

/** The fault lies with what was to be written: a table, column, key or value that the schema does not take. */
export function isUnfitRow(error: unknown): boolean {
  const isRefused = sqliteCodes(error).some((code) => code === SQLITE.error || code === SQLITE.constraint);
  const isUnparsed = error instanceof SyntaxError || error instanceof TypeError;
  return isRefused || isUnparsed || /^(22|23|42(P01|703|601))/.test(codeOf(error) ?? "");
}

/** SQLite reports a quota, or no room for its log's index, as a mere I/O error. */
function isOutOfRoom(error: unknown, location: string): boolean {
  const codes = sqliteCodes(error);
  if (codes.includes(SQLITE.full) || isNoSpace(error) || codeOf(error) === POSTGRES.full) return true;
  const isVague = codes.includes(SQLITE.io) || codes.includes(SQLITE.cannotOpen) || codeOf(error) === "SQLITE_CANTOPEN";
  return isVague && isAbsolute(location) && isFull(dirname(location));
}

/** An engine's error as one of Pawl's. Errors that are not an engine's pass through. */
export function explain(error: unknown, location: string): unknown {
  if (error instanceof PawlError) return error;
  if (isOutOfRoom(error instanceof ChargeFailed ? error.cause : error, location)) return diskFull(location);
  const detail = messageOf(error);
  if (error instanceof ChargeFailed) {
    return refusal(
      "quota_spend_failed",
      `The store refused a charge: ${detail}`,
      "Nothing was written. Run: pawl doctor",
    );
  }
  const codes = sqliteCodes(error);
  const isBroken = codes.includes(SQLITE.corrupt) || codes.includes(SQLITE.notADatabase);
  const isMissingPart =
    /^no such (table|column)/.test(detail) || [POSTGRES.noTable, POSTGRES.noColumn].includes(codeOf(error) ?? "");
  if (isBroken || isMissingPart || error instanceof SyntaxError) return damaged(location, detail);
  if (codes.includes(SQLITE.busy) || codeOf(error) === POSTGRES.lockTimeout) {
    return refusal(
      "store_busy",
      `The store at ${location} stayed locked.`,
      "Try again; another process is holding it.",
    );
  }
  // The PostgreSQL driver gives no code to a connection that it lost or gave up on.
  return codeOf(error) !== undefined || /connection|timeout/i.test(detail) ? failed(location, error) : error;
}
