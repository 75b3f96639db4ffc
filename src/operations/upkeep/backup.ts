import { join, resolve } from "node:path";
import { badInput } from "../../kernel/errors.ts";
import { SIZE } from "../../kernel/limits.ts";
import { count, shellWord } from "../../kernel/text.ts";
import { privateFolder } from "../../providers/data-folder.ts";
import { isFolder } from "../../providers/files.ts";
import { knownFormat } from "../../store/migrate.ts";
import { formatBytes } from "../../views/figures.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { BareContext } from "../context.ts";
import { optional, text, toggle } from "../fields.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { withStoreAndReserve } from "./own-store.ts";
import { backupsFolderOf, requireWritable, type Saved, saveBackup, stamp } from "./save-backup.ts";

const fields = {
  file: optional(
    text("FILE", "The file to write, or a folder for it (default: backups, in the data folder)", SIZE.path),
  ),
  force: toggle("Replace the file if it is there"),
};
type Input = Parsed<typeof fields>;

function targetOf(bare: BareContext, { file, force }: Input): string {
  const { cwd, home } = bare;
  const path = file === undefined ? privateFolder(backupsFolderOf(home)) : resolve(cwd, file);
  if (isFolder(path)) return join(path, `pawl-${stamp()}.jsonl.gz`);
  if (file?.endsWith("/")) throw badInput("bad_value", `There is no folder ${path}.`, "Make it first.");
  requireWritable(bare, path, force);
  return path;
}

export const backup = defineOperation({
  summary: "Save the whole store to one file, also while runners work",
  who: "owner",
  writes: false,
  storeless: true,
  stoppable: true,
  fields,
  positional: ["file"],
  example: "pawl backup ~/pawl-friday.jsonl.gz",
  async run(bare: BareContext, input: Input): Promise<Saved> {
    const file = targetOf(bare, input);
    return withStoreAndReserve(bare, (context) =>
      context.store.read(async ({ db }) => {
        await knownFormat(context.store.engine, db);
        return saveBackup(context, db, file, input.force);
      }),
    );
  },
  text: ({ file, bytes, goals }: Saved): string =>
    lines(
      `✓ Saved ${count(goals, "goal")} (${formatBytes(bytes)}). Their commits are in your repositories, not in this file.`,
      `To go back to it: pawl restore ${line(shellWord(file), 2 * SIZE.path)}`,
    ),
});
