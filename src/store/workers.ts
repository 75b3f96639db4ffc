import { DAY } from "../kernel/duration.ts";
import { PATIENCE } from "../kernel/limits.ts";
import type { Reader } from "./reader.ts";

/** A runner, as it last described itself. Nothing is decided by this: leases are what fence. */
export interface Worker {
  id: string;
  machine: string;
  hostname: string;
  pid: number;
  /** When its process started, which tells it from a later one with the same number. */
  started: string;
  startedAt: number;
  goals: string[];
  turns: string[];
}

export type SeenWorker = Worker & { seenAt: number; isSilent: boolean };

export async function saveWorker({ db, now }: Reader, worker: Worker): Promise<void> {
  const row = { seen_at: now, data: JSON.stringify(worker) };
  const insert = db.insertInto("workers").values({ id: worker.id, ...row });
  await insert.onConflict((it) => it.column("id").doUpdateSet(row)).execute();
}

/** Those that vanished a day ago go with it. */
export async function removeWorker({ db, now }: Reader, id: string): Promise<void> {
  await db
    .deleteFrom("workers")
    .where((is) => is("id", "=", id).or("seen_at", "<", now - DAY))
    .execute();
}

/** The first started first. */
export async function readWorkers({ db, now }: Pick<Reader, "db" | "now">): Promise<SeenWorker[]> {
  const rows = await db
    .selectFrom("workers")
    .selectAll()
    .where("seen_at", ">=", now - DAY)
    .execute();
  return rows
    .map(
      ({ seen_at, data }): SeenWorker => ({
        ...JSON.parse(data),
        seenAt: seen_at,
        isSilent: now - seen_at > PATIENCE.silenceMs,
      }),
    )
    .sort((a, b) => a.startedAt - b.startedAt);
}
