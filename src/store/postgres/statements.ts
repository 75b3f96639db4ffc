import { MINUTE, SECOND } from "../../kernel/duration.ts";
import { LOCK_WAIT_MS, type Mode } from "../engine.ts";

/** "pawl" in ASCII. */
const EXCLUSIVE_LOCK = 0x7061776c;

export const NOW = "floor(extract(epoch from clock_timestamp()) * 1000)::bigint";

/**
 * Each statement of a write must see what the last holder of its lock committed. The server takes the locks back from
 * a machine that falls silent inside a transaction.
 */
function beginWrite(silenceMs: number): string {
  return `begin isolation level read committed; set local lock_timeout = ${LOCK_WAIT_MS}; set local idle_in_transaction_session_timeout = ${silenceMs}`;
}

export const BEGIN: Record<Mode, string> = {
  read: "begin isolation level repeatable read read only",
  write: beginWrite(20 * SECOND),
  // An import or a restore works for a long time between two statements.
  exclusive: `${beginWrite(10 * MINUTE)}; select pg_advisory_xact_lock(${EXCLUSIVE_LOCK})`,
};
