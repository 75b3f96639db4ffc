import { join } from "node:path";
import { readJson, writeWhole } from "../files.ts";

/** One of this machine's checkouts of a shared project. */
export interface Clone {
  /** The project's identity. */
  id: string;
  root: string;
  /** A remote's name in that checkout, or a URL. It may hold a password, so it stays on this machine. */
  remote: string;
}

/** In place of a remote, for a store that one machine has to itself again. */
export const NO_REMOTE = "none";

/** The latest connected first. */
export function readClones(home: string): Clone[] {
  return readJson<Clone[]>(join(home, "clones.json")) ?? [];
}

export function addClone(home: string, clone: Clone): void {
  const others = readClones(home).filter(({ root }) => root !== clone.root);
  writeWhole(join(home, "clones.json"), JSON.stringify([clone, ...others]));
}
