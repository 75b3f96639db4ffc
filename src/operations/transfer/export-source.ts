import { statSync } from "node:fs";
import { open } from "node:fs/promises";
import { type ExportFile, isExport } from "../../formats/export-file.ts";
import type { Source } from "../../formats/imports/source.ts";
import { encodingOf } from "../../providers/lines.ts";

const HEAD_BYTES = 4_096;

/** A plain file is streamed, whatever its size. */
export function exportFileOf(source: Source): ExportFile {
  const isPiped = source.isInput || !statSync(source.path).isFile();
  return { path: source.path, bytes: isPiped ? source.file.bytes : undefined };
}

/** Whether a source is an export, by its first bytes. One that cannot be read is left to say so elsewhere. */
export async function holdsExport(source: Source): Promise<boolean> {
  if (source.isFolder) return false;
  const { path, bytes } = exportFileOf(source);
  if (bytes) return isExport(bytes.toString("utf8", 0, HEAD_BYTES));
  const file = await open(path).catch(() => undefined);
  const head = await file?.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES).finally(() => file.close());
  return head !== undefined && isExport(new TextDecoder(encodingOf(head.buffer)).decode(head.buffer));
}
