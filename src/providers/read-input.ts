import { createReadStream, readSync, statSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { badInput, codeOf, messageOf, type PawlError, refusal } from "../kernel/errors.ts";
import { decodeText } from "./files.ts";

function unreadable(path: string, reason: string): PawlError {
  return badInput("bad_value", `${path} cannot be read: ${reason}.`, "Give a file, or - for standard input.");
}

/** A user's file or pipe, or standard input for `-`. Nothing if it is over the limit, since a pipe may never end. */
export async function readBytes(path: string, maxMiB: number, signal?: AbortSignal): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let room = maxMiB * 2 ** 20;
  try {
    if (path !== "-" && statSync(path).size > room) return undefined;
    const stream = path === "-" ? process.stdin : createReadStream(path);
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      room -= chunk.length;
      if (room < 0) return undefined;
      chunks.push(chunk);
    }
  } catch (error) {
    if (signal?.aborted) throw refusal("interrupted", "Stopped before anything changed.", "Run it again.");
    throw unreadable(path, messageOf(error));
  }
  return Buffer.concat(chunks);
}

export async function readInput(path: string, maxMiB: number, signal?: AbortSignal): Promise<string> {
  const bytes = await readBytes(path, maxMiB, signal);
  if (!bytes) throw unreadable(path, `it is larger than ${maxMiB} MiB`);
  return decodeText(bytes);
}

/** All of standard input. Node's stream for it would be a tenth of a hook's time, so it is only the fallback. */
export async function readStdin(): Promise<string> {
  const chunks: Buffer[] = [];
  try {
    for (let size = -1; size !== 0; ) {
      const chunk = Buffer.allocUnsafe(2 ** 16);
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    }
  } catch (error) {
    if (codeOf(error) !== "EAGAIN") throw error;
    for await (const chunk of process.stdin) chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}
