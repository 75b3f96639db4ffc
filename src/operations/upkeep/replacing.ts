import { join } from "node:path";
import { refusal } from "../../kernel/errors.ts";
import { count, some } from "../../kernel/text.ts";
import { privateFolder } from "../../providers/data-folder.ts";
import { presentAt } from "../../providers/process/presence.ts";
import type { Db } from "../../store/schema.ts";
import { allPages, countsOf } from "../../store/tables.ts";
import { readWorkers } from "../../store/workers.ts";
import type { BareContext, Context } from "../context.ts";
import { machineOf } from "../machine.ts";
import { stopIfAsked } from "./own-store.ts";
import { backupsFolderOf, saveBackup, stamp } from "./save-backup.ts";

function refuseIfBusy(users: string[]): void {
  if (users.length === 0) return;
  const message = `The store is in use by ${some(users)}. Nothing was changed.`;
  throw refusal("store_in_use", message, "Stop that, and any service that would start it again. Then run this again.");
}

/** The last moment to refuse, as far as this machine can tell. */
export function requireQuiet(bare: BareContext, location: string): void {
  stopIfAsked(bare, "Nothing was changed.");
  refuseIfBusy(presentAt(bare.home, location).map(({ verb, pid }) => `pawl ${verb} (process ${pid})`));
}

/** The same for a store that can be read, which also knows the runners of other machines. */
export async function requireUnused(context: Context, db: Db): Promise<void> {
  const { engine } = context.store;
  requireQuiet(context, engine.location);
  const workers = await readWorkers({ db, now: await engine.now(db) });
  const others = workers.filter(({ machine, isSilent }) => machine !== machineOf(context) && !isSilent);
  refuseIfBusy(others.map(({ hostname, pid }) => `pawl run (${hostname}, process ${pid})`));
}

/** What the owner would miss most. A project can have notes, and what a review found, without a goal. */
export async function contentsOf({ db }: { db: Db }): Promise<string | undefined> {
  const { goals, notes, entries } = await countsOf(db);
  if (goals > 0) return count(goals, "goal");
  if (notes > 0) return count(notes, "note");
  return entries > 0 ? count(entries, "record") : undefined;
}

/** Backs up a store that is about to be replaced. Null when it is empty. */
export async function keepReplaced(context: Context, db: Db): Promise<string | null> {
  await requireUnused(context, db);
  if ((await allPages(db).next()).done) return null;
  const file = join(privateFolder(backupsFolderOf(context.home)), `replaced-${stamp()}.jsonl.gz`);
  await saveBackup(context, db, file);
  return file;
}
