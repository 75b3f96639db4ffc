import { readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { removeFile } from "../files.ts";
import type { Checkout } from "./checkout.ts";

const LARGEST_BYTES = 1_000_000;

export function isObjectId(name: string): boolean {
  return /^[0-9a-f]{40}([0-9a-f]{24})?$/.test(name);
}

/** A small object that has a file of its own, as a new one does. Nothing means that git must be asked. */
export function looseObject({ commonDir }: Checkout, type: "blob" | "commit", id: string): Buffer | undefined {
  const file = join(commonDir, "objects", id.slice(0, 2), id.slice(2));
  try {
    if ((statSync(file, { throwIfNoEntry: false })?.size ?? Number.POSITIVE_INFINITY) > LARGEST_BYTES) return undefined;
    const bytes = inflateSync(readFileSync(file), { maxOutputLength: LARGEST_BYTES });
    const content = bytes.subarray(bytes.indexOf(0) + 1);
    const header = bytes.toString("latin1", 0, bytes.length - content.length);
    return header === `${type} ${content.length}\0` ? content : undefined;
  } catch {
    return undefined;
  }
}

/** The lines of a loose commit that come before its message. Empty for any other name. */
export function looseHeaders(checkout: Checkout, name: string): string {
  const text = (isObjectId(name) && looseObject(checkout, "commit", name)?.toString("latin1")) || "";
  return text.slice(0, text.indexOf("\n\n") + 1);
}

/**
 * Writes a ref that nothing else writes, as git would. False means that git must be asked: it has yet to make the
 * ref's folder, or keeps its refs in another way.
 */
export function addLooseRef({ commonDir }: Checkout, ref: string, commit: string): boolean {
  const file = join(commonDir, ref);
  try {
    writeFileSync(`${file}.lock`, `${commit}\n`);
    renameSync(`${file}.lock`, file);
    return true;
  } catch {
    removeFile(`${file}.lock`);
    return false;
  }
}
