import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { SIZE } from "../kernel/limits.ts";
import type { Env } from "../providers/environment.ts";

export const HOST_LOG = "host.log";

export interface HostLog {
  add: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  close: () => Promise<void>;
}

/** The start of what a host prints, in its turn's folder. */
export async function openHostLog(folder: string, _env: Env): Promise<HostLog> {
  const log = openSync(join(folder, HOST_LOG), "w", 0o600);
  let room: number = SIZE.hostLogBytes;
  return {
    add(chunk: Buffer): void {
      try {
        if (room > 0) room -= writeSync(log, chunk.subarray(0, room));
      } catch {
        // A log that cannot be written is no reason to lose the turn.
        room = 0;
      }
    },
    close: async () => closeSync(log),
  };
}
