import { join } from "node:path";
import { entryAt } from "../files.ts";
import type { Git } from "./git.ts";

/** Git takes these names a line at a time. */
function askable(names: readonly string[]): string[] {
  return [...new Set(names)].filter((name) => !/[\r\n]/.test(name));
}

async function answers(git: Git, args: string[], asked: readonly string[]): Promise<string[]> {
  if (asked.length === 0) return [];
  const { stdout } = await git.attempt(args, { stdin: `${asked.join("\n")}\n` });
  return stdout.split("\n").slice(0, -1);
}

/** The blob id of each file in git's folder, empty if it is absent. What git cannot hash is left out. */
export async function blobsOnDisk(git: Git, files: readonly string[]): Promise<Map<string, string>> {
  const absent = askable(files).filter((file) => !entryAt(join(git.folder, file)));
  const present = askable(files).filter((file) => entryAt(join(git.folder, file))?.isFile());
  // Git would unquote a name that starts with a quotation mark.
  const names = present.map((file) => `./${file}`);
  const ids = await answers(git, ["hash-object", "--stdin-paths"], names);
  const hashed = ids.map((id, at): [string, string] => [present[at] ?? "", id]);
  return new Map([...absent.map((file): [string, string] => [file, ""]), ...hashed]);
}

/** The same for names of the form `COMMIT:FILE`. */
export async function blobsInCommits(git: Git, names: readonly string[]): Promise<Map<string, string>> {
  const asked = askable(names);
  const rows = await answers(git, ["cat-file", "--batch-check"], asked);
  return new Map(rows.map((row, at) => [asked[at] ?? "", /^(\w+) blob \d+$/.exec(row)?.[1] ?? ""]));
}
