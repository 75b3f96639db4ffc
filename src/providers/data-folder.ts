import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { messageOf, refusal } from "../kernel/errors.ts";
import type { Env } from "./environment.ts";
import { entryAt } from "./files.ts";
import { diskFull, isNoSpace } from "./full-disk.ts";

export const homeOf = (env: Env): string => env.HOME || homedir();

export function dataFolderOf(env: Env): string {
  if (env.PAWL_HOME) return resolve(env.PAWL_HOME);
  const user = homeOf(env);
  if (process.platform === "darwin") return join(user, "Library", "Application Support", "pawl");
  return join(env.XDG_DATA_HOME || join(user, ".local", "share"), "pawl");
}

/** Makes the data folder, for the user alone, and returns its real path. */
export function prepareDataFolder(home: string): string {
  try {
    const isNew = mkdirSync(home, { recursive: true, mode: 0o700 }) !== undefined;
    // Should it lie inside a project, it must not become part of a snapshot.
    // An empty one is what a full disk left of it.
    const ignore = join(home, ".gitignore");
    if (isNew || entryAt(ignore)?.size === 0) writeFileSync(ignore, "*\n", { mode: 0o600 });
    return realpathSync.native(home);
  } catch (error) {
    if (isNoSpace(error)) throw diskFull(home);
    const message = `The data folder ${home} cannot be made: ${messageOf(error)}`;
    throw refusal("no_data_folder", message, "Set PAWL_HOME to a folder that you can write.");
  }
}

/** A folder of the data folder. It is private even where the user made the data folder for all to read. */
export function privateFolder(...parts: string[]): string {
  const path = join(...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

export function scratchFolderOf(home: string): string {
  return join(home, "scratch");
}

let scratchFiles = 0;

/** A name that nothing else has. It holds this process's id, by which `pawl gc` knows what a dead one left. */
export function scratchFile(home: string, kind: string): string {
  return join(privateFolder(scratchFolderOf(home)), `${kind}.${process.pid}.${++scratchFiles}`);
}

/** A turn's brief in full, as Markdown. */
export const BRIEF_FILE = "brief.md";

/** Where a runner's turn keeps its brief, its host's log and its result. */
export function turnFolderOf(home: string, turnId: string): string {
  return join(home, "turns", turnId);
}
