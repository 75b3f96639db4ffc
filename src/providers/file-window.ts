import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { entryAt } from "./files.ts";

export interface FileWindow {
  text: string;
  /** In bytes: where the text starts and ends, and how long the file is. */
  start: number;
  end: number;
  size: number;
}

const NEWLINE = 10;

/** Not the middle of a character. */
function isBoundary(byte = 0): boolean {
  return (byte & 0xc0) !== 0x80;
}

/** The first line's start in `bytes` that is past their first byte, or else the first character's. */
function firstCut(bytes: Buffer): number {
  const line = bytes.indexOf(NEWLINE) + 1;
  return line > 0 && line < bytes.length
    ? line
    : Math.max(
        0,
        bytes.findIndex((byte, at) => at > 0 && isBoundary(byte)),
      );
}

function lastCut(bytes: Buffer): number {
  return bytes.subarray(0, -1).lastIndexOf(NEWLINE) + 1 || Math.max(1, bytes.findLastIndex(isBoundary));
}

/**
 * At most `most` bytes of a file, in whole lines where those fit: from `from`, or else up to `to` or its end. Nothing
 * for what is not a plain file, since a host can write in its turn's folder.
 */
export function readWindow(
  path: string,
  { from, to }: { from?: number | undefined; to?: number | undefined },
  most: number,
): FileWindow | undefined {
  if (!entryAt(path)?.isFile()) return undefined;
  const file = openSync(path, "r");
  try {
    const { size } = fstatSync(file);
    const end = Math.min(size, from === undefined ? (to ?? size) : from + most + 1);
    const start = from === undefined ? Math.max(0, end - most - 1) : Math.min(from, size);
    const bytes = Buffer.alloc(end - start);
    readSync(file, bytes, 0, bytes.length, start);
    const first = from === undefined && start > 0 ? firstCut(bytes) : 0;
    const last = from !== undefined && end < size ? lastCut(bytes) : bytes.length;
    return { text: bytes.toString("utf8", first, last), start: start + first, end: start + last, size };
  } finally {
    closeSync(file);
  }
}
