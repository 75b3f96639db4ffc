import { linkSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../kernel/errors.ts";
import { namesIn, readJson } from "./files.ts";
import { idOf, isAlive, type ProcessId } from "./process-table.ts";

function generations(folder: string): number[] {
  return namesIn(folder).flatMap((name) => (/^lock\.\d+$/.test(name) ? [Number(name.slice(5))] : []));
}

/**
 * Takes a folder for this process and returns how to release it, or nothing if a living process has it.
 * A dead holder's lock is outbid with the next number, never replaced, so two takers cannot both win.
 */
export function lockFolder(folder: string): (() => void) | undefined {
  const fileOf = (generation: number): string => join(folder, `lock.${generation}`);
  const last = Math.max(0, ...generations(folder));
  const holder = readJson<ProcessId>(fileOf(last));
  if (holder && isAlive(holder)) return undefined;

  const [bid, mine] = [join(folder, `bid.${process.pid}`), last + 1];
  writeFileSync(bid, JSON.stringify(idOf(process.pid)));
  try {
    linkSync(bid, fileOf(mine));
  } catch (error) {
    if (codeOf(error) === "EEXIST") return undefined;
    throw error;
  } finally {
    rmSync(bid);
  }
  const all = generations(folder);
  if (all.some((generation) => generation > mine)) return undefined;
  for (const generation of all.filter((generation) => generation < mine)) rmSync(fileOf(generation), { force: true });
  return () => writeFileSync(fileOf(mine), "");
}
