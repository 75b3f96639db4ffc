import { join } from "node:path";
import { badInput, codeOf, refusal } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count } from "../../kernel/text.ts";
import { privateFolder } from "../../providers/data-folder.ts";
import { explain } from "../../store/faults.ts";
import { knownFormat, markMoved, migrate } from "../../store/migrate.ts";
import { hasStore, locationOf, openEngine } from "../../store/open-store.ts";
import { alone, replaceStore } from "../../store/replace.ts";
import type { Db } from "../../store/schema.ts";
import { Store } from "../../store/store.ts";
import { fingerprint } from "../../store/tables.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext, Context } from "../context.ts";
import { choice, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { stopIfAsked, withOwnStore } from "./own-store.ts";
import { contentsOf, keepReplaced, requireUnused } from "./replacing.ts";
import { backupsFolderOf, saveBackup, stamp } from "./save-backup.ts";

const fields = {
  to: choice("The database that PAWL_DATABASE_URL names, or the file in the data folder", ["postgresql", "sqlite"]),
  yes: toggle("Replace a store there that has goals, notes or findings, without asking"),
};
type Input = Parsed<typeof fields>;

export interface Moved {
  from: string;
  to: string;
  engine: Input["to"];
  goals: number;
  /** Each was read back from the new store, and found the same. */
  rows: number;
  /** A backup of what was moved. */
  backup: string;
  /** A backup of the store that was there before. Null when it was empty, or had itself been moved. */
  kept: string | null;
}

/** Whether the target is only what an earlier move left behind. Anything else that it holds needs the owner's word. */
async function mayReplace({ store, confirm }: Context, { yes }: Input): Promise<{ isLeftover: boolean }> {
  const isLeftover = await migrate(store.engine).then(
    () => false,
    (error: unknown) => codeOf(error) === "store_moved" || Promise.reject(explain(error, store.engine.location)),
  );
  const contents = isLeftover ? undefined : await store.read(contentsOf);
  const { location } = store.engine;
  if (!contents || yes || (await confirm?.(`Keep a copy of the ${contents} at ${location}, and replace that store?`)))
    return { isLeftover };
  const hint = "To replace it, add --yes; a copy of it is kept. To join two stores, use pawl export and pawl import.";
  throw refusal("not_confirmed", `The store at ${location} has ${contents}. Nothing was changed.`, hint);
}

/** The source is locked throughout, and is marked as moved only once the target has committed the same rows. */
async function move(source: Context, target: Context, input: Input): Promise<Moved> {
  const [from, to] = [source.store.engine, target.store.engine];
  const { isLeftover } = await mayReplace(target, input);
  const backup = join(privateFolder(backupsFolderOf(source.home)), `moved-${stamp()}.jsonl.gz`);
  const moved: Moved = { from: from.location, to: to.location, engine: to.name, goals: 0, rows: 0, backup, kept: null };
  await alone(from, async (db) => {
    await knownFormat(from, db);
    await requireUnused(source, db);
    const [{ goals }, { rows, sum }] = [await saveBackup(source, db, backup), await fingerprint(db)];
    const before = async (db: Db): Promise<void> => {
      if (!isLeftover) moved.kept = await keepReplaced(target, db);
    };
    await replaceStore(to, backup, before, async (db) => {
      stopIfAsked(source, "Nothing was changed.");
      if ((await fingerprint(db)).sum === sum) return;
      const message = `The rows read back from ${to.location} are not those that were written. Nothing was changed.`;
      throw refusal("store_failed", message, "Make one with: createdb --encoding UTF8 --template template0 NAME");
    });
    await markMoved(db, to.location);
    Object.assign(moved, { goals, rows });
  });
  return moved;
}

export const storeMigrate = defineOperation({
  summary: "Move the whole store from SQLite to PostgreSQL, or back",
  who: "owner",
  writes: false,
  storeless: true,
  stoppable: true,
  fields,
  example: "PAWL_DATABASE_URL=postgresql://pawl:PASSWORD@db/pawl pawl store migrate --to postgresql",
  async run(bare: BareContext, input: Input): Promise<Moved> {
    const { home, env } = bare;
    const url = env.PAWL_DATABASE_URL;
    if (!url)
      throw badInput(
        "missing_value",
        "PAWL_DATABASE_URL is not set.",
        "Set it to the database that the store moves to or from.",
      );
    const [from, to] = input.to === "sqlite" ? [url, undefined] : [undefined, url];
    if (!hasStore(home, from))
      throw refusal(
        "no_store",
        `There is no store at ${locationOf(home, from)}.`,
        "Nothing needs moving: the first command makes the tables.",
      );
    return withOwnStore({ ...bare, env: { ...env, PAWL_DATABASE_URL: from } }, async (source) => {
      const engine = await openEngine(home, to).catch((error: unknown) =>
        Promise.reject(explain(error, locationOf(home, to))),
      );
      return move(source, { ...bare, store: new Store(engine) }, input).finally(() => engine.close());
    });
  },
  text: ({ to, engine, goals, rows, backup, kept }: Moved): string =>
    lines(
      `✓ Moved ${count(goals, "goal")} (${count(rows, "row")}, all read back) to ${line(to, SIZE.path)}`,
      `The old store now refuses to be used. A backup of it is ${line(backup, SIZE.path)}`,
      kept && `The store that it replaced is kept in ${line(kept, SIZE.path)}`,
      engine === "sqlite"
        ? "Next: unset PAWL_DATABASE_URL"
        : "Next: set PAWL_DATABASE_URL wherever Pawl runs. To share a project, run in it: pawl connect --remote origin",
    ),
});
