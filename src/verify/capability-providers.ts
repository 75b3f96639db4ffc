import { createHash } from "node:crypto";
import { createReadStream, statSync } from "node:fs";
import { join } from "node:path";
import type { Providers } from "../capabilities/capability.ts";
import { allChecks } from "../kernel/contract.ts";
import { type Evidence, passed } from "../kernel/evidence.ts";
import { originOf } from "../kernel/goal.ts";
import type { Leak } from "../kernel/leaks/leak.ts";
import { isWithin } from "../kernel/paths.ts";
import { quoted } from "../kernel/text.ts";
import { isFolder, namesIn } from "../providers/files.ts";
import { withFilesOf } from "../providers/git/trees.ts";
import { takeNumbers } from "../store/entries.ts";
import { digest } from "../store/rows.ts";
import { filesOf } from "./capability-files.ts";
import type { Checker } from "./checker.ts";
import { LeakScan } from "./leak-scan.ts";
import { ownersFiles } from "./owners-files.ts";
import type { Site } from "./site.ts";

export function numbersOf({ store, caller }: Pick<Site, "store" | "caller">): Providers["numbers"] {
  return (name, amount) => store.register(caller, (registry) => takeNumbers(registry, name, amount));
}

async function failsBefore(
  { repo, goal }: Site,
  checker: Checker,
  commit: string,
  files: readonly string[],
): Promise<Evidence | undefined> {
  const [before, after] = [await repo.resolve(`${commit}^`), await repo.resolve(commit)];
  if (!before || !after) return undefined;
  const trial = await repo.commit(
    await withFilesOf(repo, before.tree, commit, files),
    [before.commit],
    "test: without the fix\n",
  );
  for (const command of allChecks(goal.contract)) {
    const first = await checker.recallOrRun(trial, command, "unfixed");
    if (passed(first) || first.purpose === "setup") continue;
    const isCaused =
      passed(await checker.recallOrRun(before, command, "base")) &&
      passed(await checker.recallOrRun(after, command, "change"));
    if (isCaused && !passed(await checker.run(trial, command, "again"))) return first;
  }
  return undefined;
}

/** Links are followed, as they are when the owner's files are copied. */
async function digestOnDisk(path: string): Promise<unknown> {
  if (isFolder(path)) {
    const inside: unknown[] = [];
    for (const name of namesIn(path).sort()) inside.push(name, await digestOnDisk(join(path, name)));
    return digest(inside);
  }
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return null;
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

async function versionOf(site: Site, commit: string, paths: readonly string[]): Promise<string> {
  const listing = ["--literal-pathspecs", "ls-tree", "-r", "-z", "--full-tree", commit, "--", ...paths];
  const [tracked, copied] = [await site.repo.git.list(listing), await ownersFiles(site, commit)];
  const shared = copied.flatMap((own) =>
    paths.flatMap((path) => (isWithin(own, path) ? own : isWithin(path, own) ? path : [])),
  );
  const onDisk: unknown[] = [];
  for (const path of [...new Set(shared)].sort()) onDisk.push(path, await digestOnDisk(join(site.goal.project, path)));
  return digest(tracked, onDisk);
}

/** `checker` keeps the runs, which are evidence. */
export function providersOf(site: Site, checker: Checker): Omit<Providers, "receipt"> {
  return {
    async check(commit: string, command: string): Promise<Evidence> {
      const snapshot = await site.repo.resolve(commit);
      if (!snapshot) throw new Error(`The repository lacks the commit ${quoted(commit)}.`);
      return checker.run(
        snapshot,
        command,
        commit === originOf(site.goal) ? "base" : commit === site.goal.head?.commit ? "newest" : "change",
      );
    },
    async leaks(text: string): Promise<Pick<Leak, "line" | "rule">[]> {
      const scan = await LeakScan.start(site);
      const sink = scan.open("text");
      sink.add(Buffer.from(text.replaceAll("\0", " ")));
      sink.end();
      return scan.found.map(({ line, rule }) => ({ line, rule }));
    },
    ...filesOf(site),
    version: (commit: string, paths: readonly string[]): Promise<string> => versionOf(site, commit, paths),
    numbers: numbersOf(site),
    failsBefore: (commit: string, files: readonly string[]): Promise<Evidence | undefined> =>
      failsBefore(site, checker, commit, files),
  };
}
