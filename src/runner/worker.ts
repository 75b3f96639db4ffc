import { hostname } from "node:os";
import { isFinished } from "../kernel/goal.ts";
import { PATIENCE, SIZE } from "../kernel/limits.ts";
import type { Context } from "../operations/context.ts";
import { machineOf } from "../operations/machine.ts";
import { idOf } from "../providers/process/process-table.ts";
import { newId } from "../store/rows.ts";
import { removeWorker, saveWorker, type Worker } from "../store/workers.ts";
import type { Member } from "./roster.ts";

const BEAT_MS = PATIENCE.silenceMs / 3;

/** Keeps a runner's row for `pawl workers`. No work waits for it, or fails with it. */
export class WorkerRow {
  private readonly context: Context;
  private readonly self = { id: newId("worker"), hostname: hostname(), ...idOf(process.pid) };
  private last: (Worker & { at: number }) | undefined;
  private saving: Promise<void> = Promise.resolve();

  constructor(context: Context) {
    this.context = context;
  }

  /** It is written when there is a new turn to tell of, and otherwise as a sign of life. */
  update(members: readonly Member[], now: number): void {
    const { last } = this;
    const turns = members.flatMap(({ live }) => [...live]);
    if (last && Math.abs(now - last.at) < BEAT_MS && turns.every((turn) => last.turns.includes(turn))) return;
    const goals = members.flatMap(({ goal }) => (isFinished(goal) ? [] : goal.id)).slice(0, SIZE.page);
    const worker = { ...this.self, machine: machineOf(this.context), startedAt: last?.startedAt ?? now, goals, turns };
    this.last = { ...worker, at: now };
    this.inTurn((reader) => saveWorker(reader, worker));
  }

  leave(): Promise<void> {
    if (this.last) this.inTurn((reader) => removeWorker(reader, this.self.id));
    return this.saving;
  }

  private inTurn(change: Parameters<Context["store"]["aside"]>[0]): void {
    this.saving = this.saving.then(() => this.context.store.aside(change)).catch(() => undefined);
  }
}
