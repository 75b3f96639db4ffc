import { join } from "node:path";

/** Where a runner's turn keeps its brief, its host's log and its result. */
export function turnFolderOf(home: string, turnId: string): string {
  return join(home, "turns", turnId);
}
