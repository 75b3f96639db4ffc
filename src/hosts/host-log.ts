import { closeSync, openSync, writeSync } from "node:fs";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { joined } from "../kernel/leaks/secrets.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Env } from "../providers/environment.ts";
import { type Finder, fullFinder, maskedText } from "../providers/masking.ts";

export const HOST_LOG = "host.log";

const HELD_BACK = SIZE.secret;

export interface HostLog {
  add: (chunk: Buffer, stream: "stdout" | "stderr") => void;
  close: () => Promise<void>;
}

/** How much of a stream can be masked without seeing what follows: whole lines, up to a private key that has not ended. */
function settledLength(text: string, find: Finder): number {
  const key = text.lastIndexOf("-----BEGIN ");
  const isInKey = key >= 0 && text.length - key < HELD_BACK && !/-----END .*\n/.test(text.slice(key));
  const lines = text.lastIndexOf("\n", isInKey ? key : text.length) + 1;
  if (text.length - lines < 8 * HELD_BACK) return lines;
  const cut = text.length - HELD_BACK;
  const from = cut - HELD_BACK;
  const across = joined(find(text.slice(from))).find(({ start, end }) => start <= HELD_BACK && end > HELD_BACK);
  return across ? from + across.start : cut - Number(/[\udc00-\udfff]/.test(text.charAt(cut)));
}

/** The start of what a host prints, masked, in its turn's folder. */
export async function openHostLog(folder: string, env: Env): Promise<HostLog> {
  const find = await fullFinder(env);
  const log = openSync(join(folder, HOST_LOG), "w", 0o600);
  const streams = {
    stdout: { decoder: new StringDecoder(), held: "" },
    stderr: { decoder: new StringDecoder(), held: "" },
  };
  let room: number = SIZE.hostLogBytes;
  const write = (text: string): void => {
    if (text === "" || room <= 0) return;
    try {
      const written = writeSync(log, Buffer.from(maskedText(text, find)).subarray(0, room));
      // What masking takes out counts too, or a flood of secrets would be searched without end.
      room -= Math.max(written, text.length);
    } catch {
      // A log that cannot be written is no reason to lose the turn.
      room = 0;
    }
  };
  return {
    add(chunk: Buffer, name: "stdout" | "stderr"): void {
      if (room <= 0) return;
      const stream = streams[name];
      const text = stream.held + stream.decoder.write(chunk);
      const settled = settledLength(text, find);
      write(text.slice(0, settled));
      stream.held = text.slice(settled);
    },
    async close(): Promise<void> {
      for (const { held, decoder } of Object.values(streams)) write(held + decoder.end());
      closeSync(log);
    },
  };
}
