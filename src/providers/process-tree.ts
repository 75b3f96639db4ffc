import { setTimeout as sleep } from "node:timers/promises";
import { allProcesses, isAlive, type ProcessId } from "./process-table.ts";

const POLL_MS = 25;

/** SIGINT comes first because Claude Code then still reports what the turn cost. */
const ESCALATION: readonly [signal: NodeJS.Signals, graceMs: number][] = [
  ["SIGINT", 2_000],
  ["SIGTERM", 1_000],
  ["SIGKILL", 1_000],
];

/** The leader's session, those of `known` that still live, and all that descends from either. */
function treeOf(leader: ProcessId, known: readonly ProcessId[]): ProcessId[] {
  const all = allProcesses();
  const isReused = all.some(({ pid, started }) => pid === leader.pid && started !== leader.started);
  const tree = all.filter(
    (info) =>
      (!isReused && info.session === leader.pid) ||
      known.some(({ pid, started }) => pid === info.pid && started === info.started),
  );
  for (const member of tree) tree.push(...all.filter((info) => info.parent === member.pid && !tree.includes(info)));
  return tree;
}

/** Ends a process that Pawl started in a session of its own, and all that it started in turn. */
export async function endTree(leader: ProcessId, politely: boolean): Promise<void> {
  let tree: ProcessId[] = [];
  for (const [signal, graceMs] of ESCALATION.slice(politely ? 0 : 1)) {
    tree = treeOf(leader, tree);
    if (tree.length === 0) return;
    for (const { pid } of tree) {
      try {
        process.kill(pid, signal);
      } catch {
        // It ended by itself in the meantime.
      }
    }
    for (let waited = 0; waited < graceMs && tree.some(isAlive); waited += POLL_MS) await sleep(POLL_MS);
  }
}
