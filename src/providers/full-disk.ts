import { existsSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf, messageOf, PawlError, refusal } from "../kernel/errors.ts";
import { entryAt } from "./files.ts";

/** Enough for SQLite's log and index, a lock and a turn's record. */
const ROOM_BYTES = 256 * 1024;

const GIT_SAYS = /No space left on device|Dis[kc] quota exceeded|Out of diskspace/;

export function diskFull(place: string | undefined, detail?: string): PawlError {
  const message = `The disk${place ? ` under ${place}` : ""} is full${detail ? `: ${detail}` : "."}`;
  return refusal("disk_full", message, "Free some space (pawl gc may help) and try again; the store is whole.");
}

/** The system's own word for it. Node 20 has no name for EDQUOT, only its number. */
export function isNoSpace(error: unknown): boolean {
  const quota = process.platform === "linux" ? -122 : -69;
  return ["ENOSPC", "EDQUOT"].includes(codeOf(error) ?? "") || (error as { errno?: unknown } | null)?.errno === quota;
}

let noise: Uint8Array | undefined;

/** Random bytes take their room on a disk that compresses, too. Returns the error, if there is one. */
function fill(path: string): unknown {
  noise ??= Buffer.alloc(ROOM_BYTES).map(() => Math.random() * 256);
  try {
    return writeFileSync(path, noise, { mode: 0o600 });
  } catch (error) {
    return error;
  }
}

/** Found by writing, since a quota or a lack of inodes does not show in the free bytes. */
export function isFull(folder: string): boolean {
  const probe = join(folder, `room.${process.pid}.tmp`);
  const error = fill(probe);
  if (existsSync(probe)) rmSync(probe);
  return isNoSpace(error);
}

/**
 * The `disk_full` that an error stands for, or nothing. Git often fails without saying why, so after its failure each
 * of `folders` is tried for room.
 */
export function asDiskFull(error: unknown, ...folders: (string | undefined)[]): PawlError | undefined {
  const fullFolder = (): string | undefined => folders.find((folder) => folder && isFull(folder));
  if (error instanceof PawlError && error.code === "disk_full") return error;
  if (isNoSpace(error)) {
    const { path } = error as { path?: string };
    return diskFull(path ? dirname(path) : fullFolder());
  }
  if (!(error instanceof PawlError) || !["git_failed", "land_blocked"].includes(error.code)) return undefined;
  const said = error.code === "git_failed" ? messageOf(error) : String(error.fields.output ?? "");
  const place = fullFolder();
  return place || GIT_SAYS.test(said) ? diskFull(place, said) : undefined;
}

/** Sets room aside in the data folder, so that the commands which help on a full disk can still start. */
export function keepReserve(home: string): void {
  if (entryAt(join(home, "reserve"))?.size !== ROOM_BYTES) fill(join(home, "reserve"));
}

export async function spendingReserve<T>(home: string, work: () => Promise<T>): Promise<T> {
  if (!existsSync(join(home, "reserve")) || !isFull(home)) return work();
  rmSync(join(home, "reserve"), { force: true });
  return work().finally(() => keepReserve(home));
}
