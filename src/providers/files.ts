import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";

/** The UTF-16 that a byte order mark names, if there is one. */
export function markedEncoding(bytes: Buffer): string | undefined {
  return { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
}

/** Making an error takes longer than the call that fails. */
const MAY_BE_MISSING = { throwIfNoEntry: false } as const;

/** UTF-8, unless a byte order mark says UTF-16, which is how Windows PowerShell saves a command's output. */
export function decodeText(bytes: Buffer): string {
  return new TextDecoder(markedEncoding(bytes)).decode(bytes);
}

/** Nothing when the bytes are not in that encoding, or there is no such encoding. */
export function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, some releases of Node read windows-1252 as Latin-1.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

/** Nothing when the file is missing or cannot be read. */
export function readText(path: string): string | undefined {
  try {
    return existsSync(path) ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

/** Nothing when the file is missing or is not JSON. */
export function readJson<T>(path: string): T | undefined {
  try {
    return JSON.parse(readFileSync(path, "utf8").replace(/^\ufeff/, "")) as T;
  } catch {
    return undefined;
  }
}

/** For a file of Pawl's own, which may be gone already. `rmSync` would load a module that costs a short command a millisecond. */
export function removeFile(path: string): void {
  try {
    if (entryAt(path)) unlinkSync(path);
  } catch (error) {
    if (entryAt(path)) throw error;
  }
}

/** A reader sees the old content or the new, never a part. */
export function writeWhole(path: string, content: string | Uint8Array): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content);
    renameSync(draft, path);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder) : [];
  } catch {
    return [];
  }
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path, MAY_BE_MISSING)?.isDirectory() === true;
  } catch {
    return false;
  }
}

/** What is at a path, without following a link there. */
export function entryAt(path: string): Stats | undefined {
  try {
    return lstatSync(path, MAY_BE_MISSING);
  } catch {
    return undefined;
  }
}

/** The room that a file or a folder takes. No link is followed. */
export function bytesAt(path: string): number {
  const entry = entryAt(path);
  const inside = entry?.isDirectory() ? namesIn(path) : [];
  return inside.reduce((sum, name) => sum + bytesAt(join(path, name)), (entry?.blocks ?? 0) * 512);
}

function makeWritable(path: string): void {
  if (!entryAt(path)?.isDirectory()) return;
  chmodSync(path, 0o700);
  for (const name of namesIn(path)) makeWritable(join(path, name));
}

/** Removes a folder of Pawl's own, even where a tool has left read-only folders in it. */
export function removeFolder(path: string): void {
  makeWritable(path);
  rmSync(path, { recursive: true, force: true });
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Relative entries of PATH are passed over, since they would find what an agent put in its worktree. */
export function findProgram(name: string, searchPath: string | undefined): string | undefined {
  const folders = (searchPath ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return (name.includes("/") ? [resolve(name)] : folders.map((folder) => join(folder, name))).find(isProgram);
}
