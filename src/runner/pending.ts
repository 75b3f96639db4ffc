import { rmSync } from "node:fs";
import type { Snapshot } from "../kernel/evidence.ts";
import type { HostReport } from "../kernel/host-report.ts";
import { readJson, writeWhole } from "../providers/files.ts";
import { pendingFileOf } from "../verify/workplace.ts";

/**
 * A turn that is under way in a workplace, from before its claim until after its writeback.
 * Whoever next takes the workplace finishes from here, so paid work survives a crash or a store that was away.
 */
export interface Pending {
  turn: string;
  /** The goal's head when the worktree was filled. */
  base: Snapshot;
  /** What the worktree held when the host started. */
  startTree: string;
  /** Files that held conflict markers then. */
  conflicts: string[];
  /** Set once the host has ended. */
  ended: { report: HostReport; at: number } | null;
}

export function readPending(workplace: string): Pending | undefined {
  return readJson<Pending>(pendingFileOf(workplace));
}

export function savePending(workplace: string, pending: Pending): void {
  writeWhole(pendingFileOf(workplace), JSON.stringify(pending));
}

export function clearPending(workplace: string): void {
  rmSync(pendingFileOf(workplace), { force: true });
}
