import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { type ReadTextFileRequest, RequestError } from "@agentclientprotocol/sdk";
import { SIZE } from "../../kernel/limits.ts";

const LARGEST_BYTES = 8 * SIZE.resultBytes;

/** A pipe would hold up the runner. */
function sizeOf(path: string): number | undefined {
  const stat = statSync(path, { throwIfNoEntry: false });
  if (stat && !stat.isFile()) throw RequestError.invalidParams(undefined, "not a file");
  return stat?.size;
}

export function readTextFile(path: string, { line, limit }: ReadTextFileRequest): { content: string } {
  const size = sizeOf(path);
  if (size === undefined) throw RequestError.resourceNotFound(path);
  if (size > LARGEST_BYTES) throw RequestError.invalidParams(undefined, "too large");
  const first = Math.max(0, (line ?? 1) - 1);
  const lines = readFileSync(path, "utf8").split(/(?<=\n)/);
  return { content: lines.slice(first, first + (limit ?? lines.length)).join("") };
}

/** In place, so that a script stays executable and a link stays one. */
export function writeTextFile(path: string, content: string): object {
  if (sizeOf(path) === undefined) mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return {};
}
