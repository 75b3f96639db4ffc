import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { privateFolder } from "../data-folder.ts";
import { namesIn, readJson } from "../files.ts";
import { ancestry, idOf, isAlive, type ProcessId } from "./process-table.ts";
import type { Tree } from "./process-tree.ts";

/** A process that Pawl started. The records say who is an agent, and what a killed runner left behind. */
export interface ChildRecord extends Tree {
  startedBy: ProcessId;
  turn: string | null;
}

let self: Pick<ChildRecord, "startedBy" | "adopters"> | undefined;

export function recordChild(home: string, pid: number, turn: string | null, mark: string): ChildRecord {
  self ??= {
    startedBy: idOf(process.pid),
    adopters: ancestry()
      .slice(1)
      .map((info) => info.pid),
  };
  const record = { child: idOf(pid), mark, turn, ...self };
  writeFileSync(join(privateFolder(home, "children"), String(pid)), JSON.stringify(record), { mode: 0o600 });
  return record;
}

export function forgetChild(home: string, { child }: ChildRecord): void {
  rmSync(join(home, "children", String(child.pid)), { force: true });
}

function records(home: string): ChildRecord[] {
  return namesIn(join(home, "children")).flatMap((name) => readJson<ChildRecord>(join(home, "children", name)) ?? []);
}

/** The process of Pawl's that this one descends from. Sharing its session counts, since a daemon loses its parent. */
export function startedAncestor(home: string): ChildRecord | undefined {
  const known = records(home);
  if (known.length === 0) return undefined;
  const line = ancestry();
  return known.find(
    ({ child }) => line.some(({ pid, session }) => pid === child.pid || session === child.pid) && isAlive(child),
  );
}

export function orphans(home: string): ChildRecord[] {
  return records(home).filter(({ startedBy }) => !isAlive(startedBy));
}
