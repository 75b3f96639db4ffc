import { posix } from "node:path";
import { refusal } from "../../kernel/errors.ts";
import { json } from "./json.ts";
import type { Layout, Part } from "./layout.ts";
import { blockIn, withBlock, withoutBlock } from "./marked-block.ts";
import { digestOf, type InstallRecord, parseRecord, recordText, type Written } from "./record.ts";
import { isSame, placeOf, withoutSettings, withSettings } from "./settings.ts";
import { isTable, type Syntax, Unfit, valueAt } from "./syntax.ts";
import { toml } from "./toml.ts";

/** The files under an installation's root. */
export interface Files {
  root: string;
  /** Nothing for a file that does not exist. */
  read(path: string): string | undefined;
  has(path: string): boolean;
}

interface Change {
  path: string;
  /** Null removes the file. */
  text: string | null;
}

export interface Plan {
  changes: Change[];
  /** Files with one of Pawl's names that the user wrote or edited. They stay as they are. */
  kept: string[];
  /** To remove afterwards, where they are empty. */
  folders: string[];
}

export const MEND_IT = "Nothing was changed. Mend that file or move it away, and run this again.";

export const syntaxOf = (path: string): Syntax => (path.endsWith(".toml") ? toml : json);

/** Works on one file's text, and names that file if it is unfit. */
export function inFile<T>(files: Files, path: string, work: (text: string | undefined) => T): T {
  try {
    return work(files.read(path));
  } catch (error) {
    if (!(error instanceof Unfit)) throw error;
    const file = posix.resolve(files.root, path);
    throw refusal("bad_settings", `${file} is left as it is: ${error.message}.`, MEND_IT, { file });
  }
}

function foldersOf(paths: readonly string[]): string[] {
  const above = (path: string): string[] => (path === "." ? [] : [posix.dirname(path), ...above(posix.dirname(path))]);
  return [...new Set(paths.flatMap(above))].sort().reverse();
}

/** What a part is, with none of the user's text around it. */
export function textOf(part: Part): string {
  if (part.kind === "settings") return withSettings(syntaxOf(part.path), "", part.settings, []).text;
  return part.kind === "block" ? withBlock("", part.text) : part.text;
}

/** A file of Pawl's that has been emptied is lost, and no edit to keep. */
const isLost = (text: string): boolean => text.trim() === "";

/** Whether a file has all of a part, in whatever version. */
export function holds(files: Files, part: Part): boolean {
  return inFile(files, part.path, (text = "") => {
    if (part.kind === "block") return blockIn(text) !== undefined;
    if (part.kind === "whole") return part.path.endsWith(".json") ? isTable(json.read(text)) : !isLost(text);
    const root = syntaxOf(part.path).read(text);
    return part.settings.every((setting) => placeOf(root, setting));
  });
}

/** Whether a file shows that install has been here: by its markers, or by a text or server just as install writes it. */
function isTraceOf(files: Files, part: Part): boolean {
  try {
    const text = files.read(part.path) ?? "";
    if (part.kind === "block") return blockIn(text) !== undefined;
    if (part.kind === "whole") return digestOf(text) === digestOf(part.text);
    const server = part.settings.find(({ kind }) => kind === "server");
    return server !== undefined && isSame(valueAt(syntaxOf(part.path).read(text), server.path), server.value);
  } catch (error) {
    if (error instanceof Unfit) return false;
    throw error;
  }
}

function assumed(part: Part): Written {
  const { kind, path } = part;
  if (kind === "settings")
    return { kind, path, created: true, added: part.settings.map((setting) => ({ ...setting, depth: -1 })) };
  return kind === "block" ? { kind, path, created: true } : { kind, path, created: true, digest: digestOf(part.text) };
}

/**
 * Where the record is lost but a trace is there, all that has Pawl's names is taken for Pawl's. The block alone is
 * no installation: a colleague may have committed just that.
 */
export function recordOf(layout: Layout, files: Files): InstallRecord | undefined {
  const saved = inFile(files, layout.record, (text) => text);
  const record = parseRecord(saved);
  if (record) {
    const around = foldersOf(record.files.map(({ path }) => path));
    return { ...record, folders: around.filter((folder) => record.folders.includes(folder)) };
  }
  if (saved === undefined && !layout.parts.some((part) => part.kind !== "block" && isTraceOf(files, part)))
    return undefined;
  const folders = foldersOf(layout.parts.map(({ path }) => path)).filter((folder) => folder !== ".");
  return { launch: layout.launch, folders, files: layout.parts.map(assumed) };
}

function takeOut(plan: Plan, files: Files, written: Written): void {
  const { path } = written;
  inFile(files, path, (text) => {
    if (text === undefined) return;
    if (written.kind === "whole") {
      if (isLost(text) || digestOf(text) === written.digest) plan.changes.push({ path, text: null });
      else plan.kept.push(path);
      return;
    }
    const rest = written.kind === "block" ? withoutBlock(text) : withoutSettings(syntaxOf(path), text, written.added);
    if (written.created && rest.trim() === "") plan.changes.push({ path, text: null });
    else if (rest !== text) plan.changes.push({ path, text: rest });
  });
}

function putIn(plan: Plan, files: Files, part: Part, earlier: Written | undefined): Written {
  const { kind, path } = part;
  return inFile(files, path, (text) => {
    const created = text === undefined || earlier?.created === true;
    const write = (next: string): unknown => next === text || plan.changes.push({ path, text: next });
    if (kind === "settings") {
      const made = withSettings(syntaxOf(path), text ?? "", part.settings, earlier?.kind === kind ? earlier.added : []);
      write(made.text);
      return { kind, path, created, added: made.added };
    }
    if (kind === "block") {
      write(withBlock(text ?? "", part.text));
      return { kind, path, created };
    }
    const digest = digestOf(part.text);
    if (text === undefined || digestOf(text) !== digest) {
      if (text === undefined || isLost(text) || (earlier?.kind === kind && earlier.digest === digestOf(text)))
        write(part.text);
      else plan.kept.push(path);
    }
    return { kind, path, created, digest };
  });
}

export function planInstall(layout: Layout, files: Files): Plan {
  const earlier = recordOf(layout, files);
  const foreign = earlier ? undefined : layout.foreign.find(files.has);
  if (foreign)
    inFile(files, foreign, () => {
      throw new Unfit("it has Pawl's name, and pawl install did not write it");
    });
  const plan: Plan = { changes: [], kept: [], folders: earlier?.folders ?? [] };
  const paths = layout.parts.map(({ path }) => path);
  for (const old of earlier?.files ?? []) if (!paths.includes(old.path)) takeOut(plan, files, old);
  const earlierAt = (path: string): Written | undefined => earlier?.files.find((each) => each.path === path);
  const written = layout.parts.map((part) => putIn(plan, files, part, earlierAt(part.path)));
  const folders = foldersOf(paths).filter((folder) => !files.has(folder) || plan.folders.includes(folder));
  const text = recordText({ launch: layout.launch, folders, files: written });
  const saved = parseRecord(files.read(layout.record));
  // First, so that an install that is killed halfway can be finished or undone.
  if (!saved || recordText(saved) !== text) plan.changes.unshift({ path: layout.record, text });
  return plan;
}

export function planUninstall(layout: Layout, files: Files): Plan {
  const record = recordOf(layout, files);
  const plan: Plan = { changes: [], kept: [], folders: record?.folders ?? [] };
  const all = record?.files ?? layout.parts.filter((part) => isTraceOf(files, part)).map(assumed);
  for (const written of all) takeOut(plan, files, written);
  if (files.has(layout.record)) plan.changes.push({ path: layout.record, text: null });
  return plan;
}
