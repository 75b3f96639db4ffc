import { createReadStream } from "node:fs";
import { addAbortSignal } from "node:stream";
import { badInput, messageOf, refusal } from "../kernel/errors.ts";
import { decodeText } from "./files.ts";

/** A user's file or pipe as text, or standard input for `-`. Reading stops at the limit, since a pipe may never end. */
export async function readInput(path: string, maxMiB: number, signal?: AbortSignal): Promise<string> {
  const stream = path === "-" ? process.stdin : createReadStream(path);
  const chunks: Buffer[] = [];
  let room = maxMiB * 2 ** 20;
  try {
    for await (const chunk of signal ? addAbortSignal(signal, stream) : stream) {
      room -= chunk.length;
      if (room < 0) throw new Error(`it is larger than ${maxMiB} MiB`);
      chunks.push(chunk);
    }
  } catch (error) {
    if (signal?.aborted) throw refusal("interrupted", "Stopped before anything changed.", "Run it again.");
    throw badInput(
      "bad_value",
      `${path} cannot be read: ${messageOf(error)}.`,
      "Give a file, or - for standard input.",
    );
  }
  return decodeText(Buffer.concat(chunks));
}
