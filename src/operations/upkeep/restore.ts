import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { badInput, codeOf, refusal } from "../../kernel/errors.ts";
import { isFinished } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count } from "../../kernel/text.ts";
import { entryAt } from "../../providers/files.ts";
import { checkBackup, type Header } from "../../store/backup-file.ts";
import { locationOf } from "../../store/open-store.ts";
import { replaceFile, replaceSchema, replaceStore } from "../../store/replace.ts";
import { scan } from "../../store/tables.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext, Context } from "../context.ts";
import { text, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { writeViews } from "../write-views.ts";
import { withOwnStore } from "./own-store.ts";
import { contentsOf, keepReplaced, requireQuiet } from "./replacing.ts";
import { backupsFolderOf, stamp } from "./save-backup.ts";

const fields = {
  file: text("FILE", "A file that pawl backup wrote", SIZE.path),
  yes: toggle("Replace a store that has goals, notes or findings, without asking"),
};
type Input = Parsed<typeof fields>;

export interface Restored {
  store: string;
  goals: number;
  created_at: string;
  /** Where the store that was replaced is kept: a backup, a folder, or a schema. Null when it was empty. */
  kept: string | null;
}

const UNREADABLE: Record<string, string> = {
  store_damaged: "is damaged",
  store_too_new: "is from a newer Pawl",
  store_moved: "has been moved",
};

interface Job {
  file: string;
  /** Throws unless the owner agrees to replace a store of which this is true. */
  ask: (that: string) => Promise<void>;
  /** The last moment to refuse. */
  requireQuiet: () => void;
}

function jobOf(bare: BareContext, location: string, file: string, header: Header, { yes }: Input): Job {
  return {
    file,
    async ask(that: string): Promise<void> {
      const backup = `the backup of ${header.created_at}, which has ${count(header.goals, "goal")}`;
      if (yes || (await bare.confirm?.(`The store ${that}. Keep a copy, and replace it with ${backup}?`))) return;
      const hint = `To replace it with ${backup}, add --yes. A copy of it is kept.`;
      throw refusal("not_confirmed", `The store at ${location} ${that}. Nothing was changed.`, hint);
    },
    requireQuiet: (): void => requireQuiet(bare, location),
  };
}

async function overSoundStore(context: Context, { file, ask }: Job): Promise<string | null> {
  const { store } = context;
  await store.read(({ db }) => scan(store.engine, db));
  const contents = await store.read(contentsOf);
  if (contents) await ask(`has ${contents}`);
  let kept: string | null = null;
  await replaceStore(store.engine, file, async (db) => {
    kept = await keepReplaced(context, db);
  });
  return kept;
}

async function overUnreadableStore({ home, env }: BareContext, location: string, job: Job): Promise<string> {
  if (!env.PAWL_DATABASE_URL) {
    const folder = join(backupsFolderOf(home), `replaced-${stamp()}`);
    await replaceFile(location, job.file, folder, job.requireQuiet);
    return folder;
  }
  const schema = `pawl_replaced_${stamp()}`;
  const engine = await (await import("../../store/postgres.ts")).openPostgres(env.PAWL_DATABASE_URL, location);
  await replaceSchema(engine, job.file, schema, job.requireQuiet).finally(() => engine.close());
  return `schema ${schema}`;
}

async function refreshViews(context: Context): Promise<void> {
  const goals = await context.store.read((reader) => reader.goalNames(null));
  for (const goal of goals.filter((goal) => !isFinished(goal))) await writeViews(context, goal.id, []);
}

export const restore = defineOperation({
  summary: "Replace the store with a backup, and keep what it replaces",
  who: "owner",
  writes: false,
  storeless: true,
  stoppable: true,
  fields,
  positional: ["file"],
  example: "pawl restore ~/pawl-friday.jsonl.gz",
  async run(bare: BareContext, input: Input): Promise<Restored> {
    const [file, location] = [resolve(bare.cwd, input.file), locationOf(bare.home, bare.env.PAWL_DATABASE_URL)];
    if (!entryAt(file) || !statSync(file, { throwIfNoEntry: false })?.isFile()) {
      const hint = `Unless it is given a file, pawl backup writes to ${backupsFolderOf(bare.home)}.`;
      throw badInput("bad_value", `${file} is not a file.`, hint);
    }
    const header = await checkBackup(file);
    const job = jobOf(bare, location, file, header, input);
    job.requireQuiet();
    const kept = await withOwnStore(bare, (context) => overSoundStore(context, job)).catch(async (error: unknown) => {
      const standing = UNREADABLE[codeOf(error) ?? ""];
      if (!standing) throw error;
      await job.ask(standing);
      return overUnreadableStore(bare, location, job);
    });
    await withOwnStore(bare, refreshViews);
    return { store: location, goals: header.goals, created_at: header.created_at, kept };
  },
  text: ({ goals, created_at, kept }: Restored): string =>
    lines(
      `✓ Restored ${count(goals, "goal")}, as of ${line(created_at)}.`,
      kept && `The store that it replaced is kept in ${line(kept, SIZE.path)}`,
      "Next: pawl doctor, which holds each goal against its repository",
    ),
});
