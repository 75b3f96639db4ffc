import { join } from "node:path";

/** A turn's brief in full, as Markdown. */
export const BRIEF_FILE = "brief.md";

/** Where a runner's turn keeps its brief, its host's log and its result. */
export function turnFolderOf(home: string, turnId: string): string {
  return join(home, "turns", turnId);
}
