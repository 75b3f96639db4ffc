import fs from "node:fs";
import { basename, dirname, extname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type Files, MEND_IT, type Plan } from "../../formats/install/plan.ts";
import { Unfit } from "../../formats/install/syntax.ts";
import { codeOf, messageOf, refusal } from "../../kernel/errors.ts";
import { entryAt, isFolder, namesIn } from "../../providers/files.ts";
import { foldersUp } from "../../providers/git/checkout.ts";

const MOST_BYTES = 1_000_000;

/** By byte order mark. Text goes back to the disk as it came. */
const ENCODINGS: [mark: string, name: string, encode: (text: string) => Buffer][] = [
  ["fffe", "utf-16le", (text: string): Buffer => Buffer.from(text, "utf16le")],
  ["feff", "utf-16be", (text: string): Buffer => Buffer.from(text, "utf16le").swap16()],
  ["efbbbf", "utf-8", (text: string): Buffer => Buffer.from(text)],
  ["", "utf-8", (text: string): Buffer => Buffer.from(text)],
];

export function encodingOf(bytes: Buffer | undefined): (typeof ENCODINGS)[number] {
  const start = bytes?.toString("hex", 0, 3) ?? "";
  return ENCODINGS.find(([mark]) => start.startsWith(mark)) as (typeof ENCODINGS)[number];
}

export function bytesOf(file: string): Buffer | undefined {
  try {
    const entry = fs.statSync(file);
    if (!entry.isFile()) throw new Unfit("it is not a file");
    if (entry.size > MOST_BYTES) throw new Unfit("it is larger than 1 MB");
    return fs.readFileSync(file);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new Unfit(messageOf(error));
  }
}

export function filesUnder(root: string): Files {
  return {
    root,
    has: (path: string): boolean => fs.existsSync(resolve(root, path)),
    read(path: string): string | undefined {
      const bytes = bytesOf(resolve(root, path));
      try {
        return bytes && new TextDecoder(encodingOf(bytes)[1], { fatal: true }).decode(bytes);
      } catch {
        throw new Unfit("it is neither UTF-8 nor UTF-16");
      }
    },
  };
}

/** Where a path leads, whether or not anything is there. A linked dotfile stays a link. */
export function realPathOf(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    const folder = realPathOf(dirname(path));
    const isDangling = codeOf(error) === "ENOENT" && entryAt(path)?.isSymbolicLink();
    return isDangling ? realPathOf(resolve(folder, fs.readlinkSync(path))) : resolve(folder, basename(path));
  }
}

/**
 * A project may be a stranger's, whose links could turn a write or a removal on any file of the user's. So a file with
 * Pawl's name must lead to one of that name, and any other to a file of its own type, or to a dotfile in the
 * project's root such as `.cursorrules`.
 */
export function projectFilesUnder(root: string): Files {
  const files = filesUnder(root);
  const read = (path: string): string | undefined => {
    const [text, real, own] = [files.read(path), realPathOf(resolve(root, path)), /\/pawl.*/.exec(path)?.[0]];
    const isDotfile = dirname(real) === realPathOf(root) && /^\.\w+$/.test(basename(real));
    if (own ? real.endsWith(own) : extname(real) === extname(path) || isDotfile) return text;
    throw new Unfit(`a link leads from it to ${real}`);
  };
  return { ...files, read };
}

/** The file keeps its mode. Where it can be replaced whole, a reader sees the old bytes or the new. */
function put(file: string, bytes: Buffer | undefined): void {
  const old = entryAt(file);
  const draft = `${file}.${process.pid}.tmp`;
  try {
    if (!bytes) fs.rmSync(file, { force: true });
    // A rename would part it from its other names, or from its owner.
    else if (old && (old.nlink > 1 || old.uid !== process.getuid?.() || old.gid !== process.getgid?.()))
      fs.writeFileSync(file, bytes);
    else {
      fs.mkdirSync(dirname(file), { recursive: true });
      fs.writeFileSync(draft, bytes, { mode: old ? 0o600 : 0o666 });
      if (old) fs.chmodSync(draft, old.mode);
      fs.renameSync(draft, file);
    }
  } finally {
    if (entryAt(draft)) fs.rmSync(draft);
  }
}

function checkWritable(file: string): void {
  const old = entryAt(file);
  if (old && (old.mode & 0o200) === 0) throw new Error("it is read-only");
  const folder = foldersUp(dirname(file)).find(fs.existsSync) ?? file;
  if (!isFolder(folder)) throw new Error(`${folder} is not a folder`);
  fs.accessSync(folder, fs.constants.W_OK);
}

function removeIfEmpty(folder: string): void {
  if (entryAt(folder)?.isDirectory() && namesIn(folder).length === 0) fs.rmdirSync(folder);
}

/** Makes every change or none. A dry run stops once it knows that each could be made. */
export function carryOut(root: string, { changes, folders }: Plan, isDry: boolean): void {
  const steps = changes.map(({ path, text }) => {
    const file = realPathOf(resolve(root, path));
    const old = bytesOf(file);
    const [mark, , encode] = encodingOf(old);
    return { file, old, bytes: text === null ? undefined : Buffer.concat([Buffer.from(mark, "hex"), encode(text)]) };
  });
  const absent = steps.flatMap(({ file }) => foldersUp(dirname(file))).filter((folder) => !fs.existsSync(folder));
  let file = root;
  try {
    for ({ file } of steps) checkWritable(file);
    if (isDry) return;
    for (const step of steps) {
      file = step.file;
      put(file, step.bytes);
    }
  } catch (error) {
    for (const step of steps) if (!isDeepStrictEqual(bytesOf(step.file), step.old)) put(step.file, step.old);
    for (const folder of absent.sort().reverse()) removeIfEmpty(folder);
    throw refusal("cannot_write", `${file} cannot be changed: ${messageOf(error)}`, MEND_IT, { file });
  }
  for (const folder of folders) removeIfEmpty(resolve(root, folder));
}
