import { mayAffectOthers, mayWriteTo } from "./code.ts";
import { belongsToTests, hasTestName, isTest, languageOf } from "./names.ts";
import type { ProtectedSet } from "./protected-set.ts";
import {
  type Entry,
  type FileChange,
  folderOf,
  isRegular,
  nameOf,
  type Read,
  type Tree,
  withoutExtension,
} from "./tree.ts";

/** Whether an import, or a runner, that found an approved file could find this one first. */
function standsIn(path: string, { entries, folders }: Tree): boolean {
  const [stem, language] = [withoutExtension(path), languageOf(path)];
  const hasPath = (is: (old: string) => boolean): boolean => [...entries.keys()].some(is);
  if (path.endsWith(".snap")) return hasPath((old) => nameOf(old) === nameOf(stem));
  if (!language) return false;
  if (folders.has(stem) || (/^(index|__main__)$/.test(nameOf(stem)) && folders.has(folderOf(path)))) return true;
  if (hasTestName(path)) return false;
  // Python and Java find a module by its name, in the tests' folder before the sources'.
  const module = nameOf(nameOf(stem) === "__init__" ? folderOf(path) : stem);
  const isByName = language === "python" || language === "java";
  const isHidden = (old: string): boolean =>
    isByName
      ? !belongsToTests(old) && withoutExtension(old).split("/").includes(module)
      : withoutExtension(old) === stem;
  return /^(_?pytest|unittest|Assert(ions)?)$/.test(module) || hasPath(isHidden);
}

/** Whether a new file among the tests only adds to them. Any other is treated as a new runner setting. */
export function isPlainNewTest(path: string, entry: Entry | null, set: ProtectedSet, read: Read): boolean {
  if (set.awaited.has(path)) return true;
  if (!isRegular(entry) || standsIn(path, set.tree)) return false;
  if (!languageOf(path)) return true;
  const [text, approved] = [read(entry), [...set.tree.entries.keys()]];
  // One that rewrites the code or another test as it runs has the rest checked on files that would never land.
  const named = mayWriteTo(path, text);
  const isHarmful = mayAffectOthers(path, text) || approved.some((old) => named.has(nameOf(old)) && languageOf(old));
  return !(isHarmful && approved.some(belongsToTests));
}

function likeness(old: ReadonlySet<string>, lines: ReadonlySet<string>): number {
  return [...old].filter((line) => lines.has(line)).length / old.size;
}

/** For each new file that is a deleted test, or Rust source, under another name: the deletion. */
export function renamesIn(changes: readonly FileChange[], read: Read): Map<string, FileChange> {
  const movable = changes.filter(({ path, from, to }) => !(from && to) && (isTest(path) || path.endsWith(".rs")));
  const [deleted, added] = [movable.filter(({ to }) => !to), movable.filter(({ from, to }) => !from && isRegular(to))];
  const renames = new Map<string, FileChange>();
  if (deleted.length === 0) return renames;
  const linesOf = (entry: Entry | null): Set<string> =>
    new Set(
      read(entry)
        .split("\n")
        .map((line) => line.trim())
        .filter((line) => /\w/.test(line)),
    );
  const texts = added.map(({ path, to }) => ({ path, id: to?.id, lines: linesOf(to) }));
  for (const old of deleted) {
    const lines = linesOf(old.from);
    const stillRuns = ({ path }: { path: string }): boolean =>
      languageOf(path) === languageOf(old.path) &&
      isTest(path) === isTest(old.path) &&
      (hasTestName(path) || !hasTestName(old.path)) &&
      (folderOf(path) === folderOf(old.path) ||
        !/(^|\/)(\.|_[^_]|(old|disabled|skip(ped)?|archived?|bak)\/)/.test(path));
    const free = texts.filter((file) => !renames.has(file.path) && stillRuns(file));
    const heir = free.find(({ id }) => id === old.from?.id) ?? free.find((file) => likeness(lines, file.lines) > 0.5);
    if (heir) renames.set(heir.path, old);
  }
  return renames;
}
