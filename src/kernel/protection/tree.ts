/** A file of a git tree. */
export interface Entry {
  mode: string;
  id: string;
}

/** Gives a file's text, or `UNREAD`. An absent file is empty. */
export type Read = (entry: Entry | null | undefined) => string;

/** Stands for a text that is too large to look into. */
export const UNREAD = "\0";

export interface Tree {
  entries: ReadonlyMap<string, Entry>;
  /** Every folder that holds a file, at any depth. The root is "". */
  folders: ReadonlySet<string>;
}

/** Null is a side that lacks the file. */
export interface FileChange {
  path: string;
  from: Entry | null;
  to: Entry | null;
}

export const isLink = (entry: Entry | null | undefined): boolean => entry?.mode === "120000";

export const isSubmodule = (entry: Entry | null | undefined): boolean => entry?.mode === "160000";

/** Neither a link nor a submodule. */
export const isRegular = (entry: Entry | null | undefined): entry is Entry => entry?.mode.startsWith("100") === true;

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf("/")));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

export const withoutExtension = (path: string): string => path.replace(/\.\w+$/, "");

export function joined(folder: string, path: string): string {
  const names: string[] = [];
  for (const name of `${folder}/${path}`.split("/")) {
    if (name === ".." && names.length > 0 && names.at(-1) !== "..") names.pop();
    else if (name !== "" && name !== ".") names.push(name);
  }
  return names.join("/");
}

export function treeOf(entries: ReadonlyMap<string, Entry>): Tree {
  const folders = new Set([""]);
  for (const path of entries.keys()) {
    for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) folders.add(folder);
  }
  return { entries, folders };
}

/** As many as Linux follows. */
const MOST_LINKS = 40;

/** The links that a path goes through, and last the place where it ends. */
export function wayTo(path: string, { entries }: Tree, read: Read): string[] {
  const links: string[] = [];
  let [here, ahead] = ["", path.split("/")];
  while (ahead.length > 0 && links.length < MOST_LINKS) {
    here = joined(here, ahead.shift() ?? "");
    if (!isLink(entries.get(here))) continue;
    links.push(here);
    const target = read(entries.get(here));
    if (target.startsWith("/")) return links;
    [here, ahead] = [folderOf(here), [...target.split("/"), ...ahead]];
  }
  return [...links, here];
}
