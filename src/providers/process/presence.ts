import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchFile, scratchFolderOf } from "../data-folder.ts";
import { namesIn, readJson, removeFile } from "../files.ts";
import { idOf, isAlive, type ProcessId } from "./process-table.ts";

/** A long command, such as a runner, that is at work on a store. An idle one holds no lock and no lease. */
export interface Presence extends ProcessId {
  verb: string;
  /** The store's location. */
  store: string;
}

export async function whilePresent<T>(home: string, verb: string, store: string, work: () => Promise<T>): Promise<T> {
  const file = scratchFile(home, "present");
  try {
    writeFileSync(file, JSON.stringify({ ...idOf(process.pid), verb, store }));
    return await work();
  } finally {
    removeFile(file);
  }
}

export function presentAt(home: string, store: string): Presence[] {
  return namesIn(scratchFolderOf(home))
    .filter((name) => name.startsWith("present."))
    .flatMap((name) => readJson<Presence>(join(scratchFolderOf(home), name)) ?? [])
    .filter((presence) => presence.store === store && isAlive(presence));
}
