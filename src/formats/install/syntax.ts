export type Path = readonly (string | number)[];
export type Table = Record<string, unknown>;

/** What stood where a value was added, so that removing it leaves the same bytes. */
export interface Before {
  /** How many steps of the path were there. -1 where not even the outermost table was. */
  depth: number;
  /** The white space inside that table or list, where it held nothing else. */
  blank?: string | undefined;
}

/** A kind of settings file, changed as text, so that every byte of the user's own stays. */
export interface Syntax {
  read(text: string): unknown;
  /** The path must be free. A number in it is the end of a list. */
  add(text: string, path: Path, value: unknown): { text: string; before: Before };
  /** Also removes the tables and lists that were made for it, if they are then empty. */
  remove(text: string, path: Path, before: Before): string;
}

/** Why a file cannot be changed safely. The caller knows which file. */
export class Unfit extends Error {}

export const TOO_DEEP = "it is nested too deeply";

export function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce((value, step) => (value as Table | null | undefined)?.[step], root);
}

export function startsWith(path: Path, prefix: Path): boolean {
  return prefix.every((step, i) => path[i] === step);
}

/** How much of a path there is. Refuses one that runs into a value of another kind. */
export function depthOf(root: unknown, path: Path): number {
  for (const [depth, step] of path.entries()) {
    const value = valueAt(root, path.slice(0, depth));
    if (value === undefined) return depth - 1;
    if (depth === 0 && !isTable(value)) throw new Unfit("it is not a set of keys");
    const name = path.slice(0, depth).join(".");
    if (typeof step === "number" && !Array.isArray(value)) throw new Unfit(`${name} is not a list`);
    if (typeof step === "string" && !isTable(value)) throw new Unfit(`${name} is not a set of keys`);
  }
  return path.length - 1;
}
