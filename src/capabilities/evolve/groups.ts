import { isWithin, matcher } from "../../kernel/paths.ts";
import { type Finding, inOrder } from "./finding.ts";

/** Findings that one turn fixes. With no paths, where they lie is unknown. */
export interface Group {
  findings: Finding[];
  paths: string[];
}

/** The files of a finding that a fixer may change. Naming another file gives no leave to touch it. */
export function pathsOf({ files }: Finding, scope: readonly string[]): string[] {
  const inScope = matcher(scope);
  const holdsScope = (folder: string): boolean => scope.some((glob) => isWithin(glob, folder));
  return files.filter((file) => !file.startsWith("!") && (inScope(file) || holdsScope(file)));
}

/** It is known to lie where no fixer may go. */
export function isOutOfReach(finding: Finding, scope: readonly string[]): boolean {
  return finding.place === "outside_project" || (finding.place === "found" && pathsOf(finding, scope).length === 0);
}

/** Case is ignored, since some disks do. A folder or a glob has the files in it. */
function shares(one: readonly string[], other: readonly string[]): boolean {
  if (one.length === 0 || other.length === 0) return one.length === other.length;
  const covers = (wide: string, path: string): boolean =>
    isWithin(path.toLowerCase(), wide.toLowerCase()) || (wide.includes("*") && matcher([wide])(path));
  return one.some((a) => other.some((b) => covers(a, b) || covers(b, a)));
}

/** Findings that share a file, directly or through others, are one group. The most severe group comes first. */
export function groupsOf(findings: readonly Finding[], scope: readonly string[]): Group[] {
  let groups: Group[] = [];
  for (const finding of inOrder(findings)) {
    const own: Group = { findings: [finding], paths: pathsOf(finding, scope) };
    const joined = [...groups.filter(({ paths }) => shares(paths, own.paths)), own];
    const whole = {
      findings: inOrder(joined.flatMap((group) => group.findings)),
      paths: [...new Set(joined.flatMap(({ paths }) => paths))],
    };
    groups = [...groups, own].flatMap((group) => (group === joined[0] ? whole : joined.includes(group) ? [] : group));
  }
  return groups;
}
