import { setTimeout as sleep } from "node:timers/promises";
import { allProcesses, isAlive, type ProcessId, type ProcessInfo, variableOf } from "./process-table.ts";

/** Holds the mark of each tree that a process belongs to. There are several where Pawl runs Pawl. */
export const MARKS = "PAWL_MARKS";

/** A process that Pawl started in a session of its own. An older Pawl's record has only `child`. */
export interface Tree {
  child: ProcessId;
  /** A word that its descendants inherit, and still carry once they have left both parent and session. */
  mark?: string;
  /** Besides init, only Pawl's ancestors can become the parent of such a daemon. */
  adopters?: number[];
}

/** SIGINT comes first because Claude Code then still reports what the turn cost. SIGKILL can miss a child being born. */
const ESCALATION: readonly [signal: NodeJS.Signals, graceMs: number][] = [
  ["SIGINT", 2_000],
  ["SIGTERM", 1_000],
  ...Array.from({ length: 5 }, (): [NodeJS.Signals, number] => ["SIGKILL", 200]),
];
const LONGEST_POLL_MS = 25;

/** No system uses up all of its pids in this time. */
const YOUNG_MS = 1_000;

/** The child's session, its daemons, those of `known` that still live, and all that descends from any of them. */
function membersOf(tree: Tree, ageMs: number | null, known: readonly ProcessId[]): ProcessId[] {
  const { child, mark, adopters = [] } = tree;
  const all = allProcesses(ageMs !== null && ageMs < YOUNG_MS ? child.pid : 0);
  const canMark = mark !== undefined && process.platform === "linux";
  const isDaemon = ({ pid, parent, started }: ProcessInfo): boolean =>
    canMark &&
    (parent <= 1 || adopters.includes(parent)) &&
    Number(started) >= Number(child.started) &&
    variableOf(pid, MARKS).split(" ").includes(mark);
  const ids = new Set([child, ...known].map(({ pid, started }) => `${pid} ${started}`));
  const members = new Set(all.filter((info) => ids.has(`${info.pid} ${info.started}`) || isDaemon(info)));

  // While nobody watched, the child's session may have ended, and its number gone to a stranger's.
  const session = all.filter((info) => info.session === child.pid);
  const isReused = all.some(({ pid, started }) => pid === child.pid && started !== child.started);
  if (!isReused && (ageMs !== null || !canMark || session.some((info) => members.has(info))))
    for (const info of session) members.add(info);
  for (const { pid } of members)
    for (const info of all) if (info.parent === pid || info.session === pid) members.add(info);
  return [...members];
}

/** Ends a child and all that it started. `began` is its `performance.now()`, or null if another process started it. */
export async function endTree(tree: Tree, began: number | null, politely: boolean): Promise<void> {
  let members: ProcessId[] = [];
  for (const [signal, graceMs] of ESCALATION.slice(politely ? 0 : 1)) {
    members = membersOf(tree, began === null ? null : performance.now() - began, members);
    if (members.length === 0) return;
    for (const { pid } of members) {
      try {
        process.kill(pid, signal);
      } catch {
        // It ended by itself in the meantime.
      }
    }
    const until = performance.now() + graceMs;
    for (let pause = 1; performance.now() < until && members.some(isAlive); pause *= 2)
      await sleep(Math.min(pause, LONGEST_POLL_MS));
  }
}
