import type { ProtectedEdits } from "./approval.ts";
import { addedMarker } from "./code.ts";
import { spliceFor } from "./manifests.ts";
import { isTest, languageOf } from "./names.ts";
import { isPlainNewTest, renamesIn } from "./new-tests.ts";
import type { ProtectedSet } from "./protected-set.ts";
import { hasInlineTests, withApprovedTests } from "./rust.ts";
import { type Entry, type FileChange, folderOf, isRegular, nameOf, type Read, UNREAD } from "./tree.ts";

/** What to put at a path: a file that git has, a new text, or nothing. */
export type Content = Entry | { mode: string; text: string } | null;

interface Edits extends ProtectedEdits {
  /** What makes the candidate's protected files as approved. */
  asApproved: Map<string, Content>;
  /** Plain new test files, which one trial leaves out. */
  newTests: string[];
  /** What puts `files` back. */
  putBack: Map<string, Content>;
}

/** For a file that is protected in part. Undefined when those parts are as approved. */
function spliced(
  { path, from, to }: FileChange,
  origin: Entry | null,
  set: ProtectedSet,
  read: Read,
): Content | undefined {
  const splice = spliceFor(path);
  if (!splice && !to) return undefined;
  if (!isRegular(to)) return splice || hasInlineTests(read(origin)) ? from : undefined;
  const [old, text] = [read(origin), read(to)];
  if (old === UNREAD || text === UNREAD || (from && !isRegular(from))) return splice ? from : undefined;
  const isInOldFolder = set.tree.folders.has(folderOf(path));
  // A module file takes its folder out of the module above, and out of `go test ./...` with it.
  if (!from && nameOf(path) === "go.mod" && path !== "go.mod" && isInOldFolder) return null;
  const result = splice ? splice(old, text, set.tools, !isInOldFolder) : withApprovedTests(old, text);
  if (result === text) return undefined;
  return result === undefined ? from : { mode: to.mode, text: result };
}

/** What one turn did that no passing check excuses, by the file that shows it. */
function breachesIn(changes: readonly FileChange[], set: ProtectedSet, read: Read): Map<FileChange, string> {
  const renames = renamesIn(changes, read);
  const moved = new Set(renames.values());
  const breaches = new Map<FileChange, string>();
  for (const change of changes) {
    const { path, from, to } = change;
    const role = set.roleOf(path);
    if (!role || !languageOf(path)) continue;
    if (to) {
      const old = from ?? renames.get(path)?.from;
      const holdsTests = role === "test" || role === "rust" || nameOf(path) === "conftest.py";
      const marker =
        holdsTests &&
        !/(^|\/)(_*fixtures_*|testdata)\//.test(path) &&
        addedMarker(path, old ? read(old) : null, read(to));
      if (marker) breaches.set(change, `adds a ${marker} marker to ${path}`);
    } else if (!moved.has(change) && (role === "rust" ? hasInlineTests(read(from)) : isTest(path))) {
      breaches.set(change, role === "rust" ? `deletes ${path} with its tests` : `deletes the test file ${path}`);
    }
  }
  return breaches;
}

/** Null when the candidate leaves the protected files as approved, apart from plain new tests. */
export function editsOf(
  set: ProtectedSet,
  sinceApproved: readonly FileChange[],
  inTurn: readonly FileChange[],
  read: Read,
): Edits | null {
  const renames = renamesIn(sinceApproved, read);
  const moved = new Set(renames.values());
  const asApproved = new Map<string, Content>();
  const newTests: string[] = [];
  for (const change of sinceApproved) {
    const { path, from, to } = change;
    const role = set.roleOf(path);
    if (role === "rust" && !to) {
      if (!moved.has(change) && hasInlineTests(read(from))) asApproved.set(path, from);
    } else if (role === "manifest" || role === "rust") {
      const content = spliced(change, from ?? renames.get(path)?.from ?? null, set, read);
      if (content !== undefined) asApproved.set(path, content);
    } else if (role === "test" && !from && isPlainNewTest(path, to, set, read)) newTests.push(path);
    else if (role) asApproved.set(path, from);
  }

  const putBack = new Map(asApproved);
  for (const path of newTests) if (renames.has(path)) putBack.set(path, null);
  const differs = new Set(sinceApproved.map(({ path }) => path));
  const breaches = [...breachesIn(inTurn, set, read)].filter(
    ([{ path }]) => differs.has(path) || !set.tree.entries.has(path),
  );
  for (const [{ path, from }] of breaches) if (!putBack.has(path)) putBack.set(path, from);
  if (putBack.size === 0) return null;

  const files = [...putBack.keys()].sort();
  const programs = files.filter((path) => set.roleOf(path) === "program");
  return { files, breaches: breaches.map(([, breach]) => breach), programs, asApproved, newTests, putBack };
}
