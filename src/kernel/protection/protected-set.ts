import picomatch from "picomatch";
import type { Contract } from "../contract.ts";
import { isWithin, matcher } from "../paths.ts";
import { spliceFor } from "./manifests.ts";
import { belongsToTests, isSetting } from "./names.ts";
import { type Reach, reachOf } from "./reach.ts";
import { isLink, type Read, type Tree, wayTo } from "./tree.ts";

/** Why a path is protected. A manifest and a Rust source are protected in part, and the others whole. */
type Role = "listed" | "setting" | "test" | "program" | "manifest" | "rust";

export interface ProtectedSet extends Reach {
  /** The approved files. */
  tree: Tree;
  roleOf: (path: string) => Role | undefined;
}

/** How closely some globs name a path: the length of the longest fixed start among those that match, or -1. */
function closeness(globs: readonly string[]): (path: string) => number {
  const matches = matcher(globs);
  const each = globs
    .filter((glob) => !glob.startsWith("!"))
    .map((glob) => [matcher([glob]), picomatch.scan(glob).base] as const);
  const lengthOf = (base: string): number => base.replace(/^\.(\/|$)|\/$/g, "").length;
  return (path) =>
    globs.length > 0 && matches(path)
      ? Math.max(0, ...each.map(([has, base]) => (has(path) ? lengthOf(base) : 0)))
      : -1;
}

export function protectedSet(
  contract: Pick<Contract, "protect" | "unprotect">,
  checks: readonly string[],
  tree: Tree,
  read: Read,
): ProtectedSet {
  const reach = reachOf(checks, tree, read);
  const [listed, freed] = [closeness(contract.protect), closeness(contract.unprotect)];
  const shadows = [...reach.shadows];
  const targets: [path: string, role: Role][] = [];

  const roleOf = (path: string): Role | undefined => {
    const [inList, inFreed] = [listed(path), freed(path)];
    if (inFreed >= 0 && inFreed >= inList) return undefined;
    if (isSetting(path, reach.tools) || shadows.some((shadow) => isWithin(path, shadow))) return "setting";
    if (belongsToTests(path) && !spliceFor(path)) return "test";
    if (inList >= 0) return "listed";
    const linked = targets.find(([target]) => isWithin(path, target))?.[1];
    if (linked) return linked;
    if (spliceFor(path)) return "manifest";
    if (reach.programs.has(path)) return "program";
    return path.endsWith(".rs") ? "rust" : undefined;
  };

  // A link's target may hold further links, so this goes on until no link is left that has a role.
  const links = new Set([...tree.entries].flatMap(([path, entry]) => (isLink(entry) ? [path] : [])));
  for (let known = -1; known !== targets.length; ) {
    known = targets.length;
    for (const link of links) {
      const role = roleOf(link) ?? roleOf(`${link}/file`);
      if (!role || role === "program" || role === "rust") continue;
      links.delete(link);
      // A link to a folder above it, as a fixture has to its own project, would take in all the code.
      const way = wayTo(link, tree, read).filter((path) => path === link || (path !== "" && !isWithin(link, path)));
      for (const path of way) targets.push([path, role === "manifest" ? "setting" : role]);
    }
  }
  return { ...reach, tree, roleOf };
}
