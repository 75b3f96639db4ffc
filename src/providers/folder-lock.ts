import { linkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../kernel/errors.ts";
import { entryAt, namesIn, readJson, removeFile } from "./files.ts";
import { idOf, isAlive, type ProcessId } from "./process/process-table.ts";

function generations(folder: string): number[] {
  return namesIn(folder).flatMap((name) => (/^lock\.\d+$/.test(name) ? [Number(name.slice(5))] : []));
}

function lockOf(folder: string, generation: number): string {
  return join(folder, `lock.${generation}`);
}

function isHeld(lock: string): boolean {
  const holder = readJson<ProcessId>(lock);
  return holder !== undefined && isAlive(holder);
}

/** Whether a living process has a folder, and when it was last taken or released. */
export function lockState(folder: string): { isHeld: boolean; at: number } {
  const lock = lockOf(folder, Math.max(0, ...generations(folder)));
  return { isHeld: isHeld(lock), at: (entryAt(lock) ?? entryAt(folder))?.mtimeMs ?? 0 };
}

/** All in a folder but what its lock is made of. That stays for good, or the numbers would start again. */
export function namesBesideLock(folder: string): string[] {
  return namesIn(folder).filter((name) => !/^(lock|bid)\.\d+$/.test(name));
}

/**
 * Takes a folder for this process and returns how to release it, or nothing if a living process has it.
 * A dead holder's lock is outbid with the next number, never replaced, so two takers cannot both win.
 */
export function lockFolder(folder: string): (() => void) | undefined {
  const fileOf = (generation: number): string => lockOf(folder, generation);
  const last = Math.max(0, ...generations(folder));
  if (isHeld(fileOf(last))) return undefined;

  const [bid, mine] = [join(folder, `bid.${process.pid}`), last + 1];
  try {
    writeFileSync(bid, JSON.stringify(idOf(process.pid)));
    linkSync(bid, fileOf(mine));
  } catch (error) {
    if (codeOf(error) === "EEXIST") return undefined;
    throw error;
  } finally {
    removeFile(bid);
  }
  const all = generations(folder);
  if (all.some((generation) => generation > mine)) return undefined;
  for (const generation of all.filter((generation) => generation < mine)) removeFile(fileOf(generation));
  return () => writeFileSync(fileOf(mine), "");
}
