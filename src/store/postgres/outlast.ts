import { setTimeout as sleep } from "node:timers/promises";
import { HOUR, MINUTE, SECOND } from "../../kernel/duration.ts";
import { type PawlError, refusal } from "../../kernel/errors.ts";
import type { Mode } from "../engine.ts";
import { execute } from "../plain-sql.ts";
import { newId } from "../rows.ts";
import type { Db } from "../schema.ts";
import { inPooledTransaction } from "../transaction.ts";
import { isConnectionLost } from "./connections.ts";
import { NOTIFY } from "./listen.ts";
import { BEGIN, NOW } from "./statements.ts";

/** Long enough for a restart. */
const PATIENCE_MS = 30 * SECOND;
const [FIRST_WAIT_MS, LONGEST_WAIT_MS] = [20, SECOND];

/** A mark is trusted for much less than it is kept, so a machine that slept never takes a swept one for a rollback. */
const [MARK_KEPT_MS, MARK_TRUSTED_MS] = [HOUR, 10 * MINUTE];
const SWEEP_SHARE = 0.01;
const SWEEP = `delete from commits where id in
  (select id from commits where at < ${NOW.replace("clock_timestamp", "now")} - ${MARK_KEPT_MS} for update skip locked)`;

function unsure(location: string): PawlError {
  const message = `The store at ${location} went away in the middle of a commit.`;
  const hint = "The change may have been made. Look before you repeat it, or give --key to make repeating safe.";
  return refusal("store_failed", message, hint);
}

/** False when an earlier try committed it. It waits for one that the server is still working on. */
async function putMark(db: Db, mark: string): Promise<boolean> {
  const insert = `insert into commits values ($1, ${NOW}) on conflict do nothing`;
  return (await execute(db, insert, [mark])).numAffectedRows === 1n;
}

/** A transaction that is tried again while its connection is lost. A write carries a mark, so it takes effect once. */
export async function outlast<T>(
  db: Db,
  location: string,
  mode: Mode,
  work: (db: Db) => Promise<T>,
  isNews?: (result: T) => boolean,
): Promise<T> {
  const mark = newId(newId("commit"));
  /** A commit that was sent and not answered. */
  let sent: { result: T; at: number } | undefined;
  const write = async (db: Db): Promise<T> => {
    if (sent && !(await putMark(db, mark))) return sent.result;
    if (sent && Date.now() - sent.at > MARK_TRUSTED_MS) throw unsure(location);
    sent = undefined;
    if (Math.random() < SWEEP_SHARE) await execute(db, SWEEP);
    sent = { result: await work(db), at: Date.now() };
    return sent.result;
  };
  // Inside the transaction, a notification would make all of the server's commits wait for each other's flush.
  const commit = (result: T): string => (isNews?.(result) === false ? "commit" : `commit; ${NOTIFY}`);
  // The first try puts its mark as it begins, which spares it a round trip.
  const marked = `${BEGIN[mode]}; insert into commits values ('${mark}', ${NOW})`;
  let giveUpAt: number | undefined;
  for (let wait = FIRST_WAIT_MS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MS)) {
    const inDoubt = sent;
    try {
      if (mode === "read") return await inPooledTransaction(db, [BEGIN.read], work);
      return await inPooledTransaction(db, [sent ? BEGIN[mode] : marked], write, commit);
    } catch (error) {
      giveUpAt ??= performance.now() + PATIENCE_MS;
      const isLost = isConnectionLost(error);
      if (!isLost || performance.now() > giveUpAt)
        throw sent && (isLost || sent === inDoubt) ? unsure(location) : error;
    }
    await sleep(wait);
  }
}
