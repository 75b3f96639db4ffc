import { lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Env } from "./environment.ts";
import { checkoutAround } from "./git/checkout.ts";
import { Git } from "./git/git.ts";

/** Where git cannot say what is ignored, these are taken to be. */
const NOT_THE_PROJECTS = new Set([".git", ".pawl", "node_modules", ".venv", "__pycache__"]);

/** Nothing outside git, or for a folder that git ignores as a whole. */
async function listedByGit(folder: string, env: Env): Promise<string[] | undefined> {
  if (!checkoutAround(folder)) return undefined;
  const args = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { exitCode, stdout } = await Git.in(folder, env).attempt(args, { encoding: "latin1" });
  const names = [...new Set(stdout.split("\0"))].filter((name) => name !== "" && name !== "./");
  return exitCode === 0 && (names.length > 0 || checkoutAround(folder)?.root === folder) ? names : undefined;
}

/**
 * A folder's tracked and unignored files, with those of submodules. No link is followed, and a folder that is passed over
 * is given itself. Paths are bytes, since a name need not be UTF-8.
 */
export async function* filesUnder(folder: Buffer, env: Env): AsyncGenerator<Buffer> {
  let names = await listedByGit(folder.toString(), env).catch(() => undefined);
  try {
    names ??= readdirSync(folder, "latin1");
  } catch {
    yield folder;
  }
  for (const name of names?.sort() ?? []) {
    const path = Buffer.from(join(folder.toString("latin1"), name).replace(/\/$/, ""), "latin1");
    if (isRealFolder(path) && !NOT_THE_PROJECTS.has(basename(name))) yield* filesUnder(path, env);
    else yield path;
  }
}

function isRealFolder(path: Buffer): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch {
    return false;
  }
}
