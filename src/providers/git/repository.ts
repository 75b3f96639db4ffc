import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Snapshot } from "../../kernel/evidence.ts";
import type { FileChange } from "../../kernel/protection/tree.ts";
import { scratchFile } from "../data-folder.ts";
import type { Env } from "../environment.ts";
import { removeFile } from "../files.ts";
import { type Checkout, checkoutAround, plainHeadCommitOf, plainHeadOf, plainTipOf } from "./checkout.ts";
import { Diffs, type Range } from "./diffs.ts";
import { Git, gitFailure } from "./git.ts";
import { type Draft, treeByKeptIndex } from "./kept-index.ts";
import { looseHeaders } from "./loose.ts";
import { stageAll } from "./stage.ts";

export interface Merge {
  /** Where there are conflicts, its files hold the markers. */
  tree: string;
  conflicts: string[];
}

const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: "Pawl",
  GIT_AUTHOR_EMAIL: "pawl@localhost",
  GIT_COMMITTER_NAME: "Pawl",
  GIT_COMMITTER_EMAIL: "pawl@localhost",
};

/** The files of a checkout as they are now, and the commit that is checked out. */
export interface Files {
  tree: string;
  head: string | undefined;
}

interface Taken {
  snapshot: Snapshot;
  uncommitted: boolean;
  head: Snapshot | undefined;
}

/** The objects and refs behind a checkout. Nothing here touches its files, index or stash. */
export class Repository {
  readonly checkout: Checkout;
  readonly git: Git;
  readonly home: string;
  private readonly diffs: Diffs;

  constructor(checkout: Checkout, env: Env, home: string) {
    this.checkout = checkout;
    this.git = Git.in(checkout.root, env);
    this.home = home;
    this.diffs = new Diffs(this.git);
  }

  /** Nothing when there is no such commit. */
  async resolve(revision: string): Promise<Snapshot | undefined> {
    const id = (revision === "HEAD" && plainHeadCommitOf(this.checkout)) || revision;
    const [, looseTree] = /^tree (\w+)/.exec(looseHeaders(this.checkout, id)) ?? [];
    if (looseTree) return { commit: id, tree: looseTree };
    const [commit, tree] =
      (await this.git.ask(["rev-parse", `${revision}^{commit}`, `${revision}^{tree}`]))?.split("\n") ?? [];
    return commit && tree ? { commit, tree } : undefined;
  }

  /** Nothing when there is no such branch. */
  async tipOf(branch: string): Promise<string | undefined> {
    const plain = plainTipOf(this.checkout, branch);
    return plain === undefined ? (await this.resolve(`refs/heads/${branch}`))?.commit : (plain ?? undefined);
  }

  /** Null when HEAD is detached. */
  async currentBranch(): Promise<string | null> {
    const ref = plainHeadOf(this.checkout) ?? (await this.git.ask(["symbolic-ref", "-q", "HEAD"]));
    return ref?.replace("refs/heads/", "") ?? null;
  }

  /** Nothing before the first commit. */
  async headCommit(): Promise<string | undefined> {
    return plainHeadCommitOf(this.checkout) || (await this.resolve("HEAD"))?.commit;
  }

  async branchesUnder(prefix: string): Promise<string[]> {
    const names = await this.git.run(["for-each-ref", "--format=%(refname:lstrip=2)", `refs/heads/${prefix}`]);
    return names.split("\n").filter(Boolean);
  }

  async isCheckedOut(branch: string): Promise<boolean> {
    const onlyHead = existsSync(join(this.checkout.commonDir, "worktrees")) ? undefined : plainHeadOf(this.checkout);
    if (onlyHead) return onlyHead === `refs/heads/${branch}`;
    return (await this.git.list(["worktree", "list", "--porcelain", "-z"])).includes(`branch refs/heads/${branch}`);
  }

  async isAncestor(older: string, newer: string): Promise<boolean> {
    if (older === newer || looseHeaders(this.checkout, newer).includes(`\nparent ${older}\n`)) return true;
    return (await this.git.ask(["merge-base", "--is-ancestor", older, newer])) !== undefined;
  }

  /** With `from`, only if the ref still has that value; an empty one means that it must not exist. */
  async setRef(ref: string, commit: string, from?: string): Promise<void> {
    await this.git.run(["update-ref", ref, commit, ...(from === undefined ? [] : [from])]);
  }

  /** Made with `commit-tree`, so that no hook can change what was verified. */
  async commit(tree: string, parents: readonly string[], message: string): Promise<Snapshot> {
    const args = ["commit-tree", tree, ...[...new Set(parents)].flatMap((parent) => ["-p", parent])];
    const own = await this.git.attempt(args, { stdin: message });
    const commit =
      own.exitCode === 0 ? own.stdout : await this.git.run(args, { stdin: message, env: FALLBACK_IDENTITY });
    return { commit: commit.trim(), tree };
  }

  /** Both sides of a rename are listed. Each end is a commit or a tree. */
  changes(from: string, to: string): Promise<FileChange[]> {
    return this.diffs.between(from, to);
  }

  changesAlong(from: string, to: string): Promise<FileChange[]> {
    return this.diffs.along(from, to);
  }

  /** Nothing when they share no commit. */
  forkOf(one: string, other: string): Promise<string | undefined> {
    return this.git.ask(["merge-base", one, other]);
  }

  /** Has one git find the changes between each pair of trees, for `changes` to give later. */
  readAhead(ranges: readonly Range[]): Promise<void> {
    return this.diffs.readAhead(ranges);
  }

  async changedFiles(from: string, to: string): Promise<string[]> {
    return (await this.changes(from, to)).map(({ path }) => path);
  }

  /** Those of `files` that are symbolic links in a tree, each with its target. */
  async linksAmong(tree: string, files: readonly string[]): Promise<[path: string, target: string][]> {
    const links: [string, string][] = [];
    const wanted = new Set(files);
    for (const entry of files.length === 0 ? [] : await this.git.list(["ls-tree", "-r", "-z", "--full-tree", tree])) {
      const [, blob, path = ""] = /^120000 blob (\w+)\t(.+)$/s.exec(entry) ?? [];
      if (blob && wanted.has(path)) links.push([path, await this.git.run(["cat-file", "blob", blob])]);
    }
    return links;
  }

  async diff(from: string, to: string, form: "--patch" | "--stat", without: readonly string[] = []): Promise<string> {
    const patch = await this.git.run([
      "diff-tree",
      "-r",
      "--find-renames",
      "--no-color",
      "--no-ext-diff",
      form,
      from,
      to,
      "--",
      ...without.map((path) => `:(top,exclude,literal)${path}`),
    ]);
    return patch && `${patch}\n`;
  }

  async mergeCommits(ours: string, theirs: string): Promise<Merge> {
    const args = ["merge-tree", "--write-tree", "-z", "--name-only", "--no-messages", ours, theirs];
    const output = await this.git.attempt(args);
    const [tree, ...conflicts] = output.stdout.split("\0").filter(Boolean);
    if (!tree || (output.exitCode !== 0 && output.exitCode !== 1)) throw gitFailure(args, output);
    // Some conflicts, such as those of a renamed folder, name no file.
    return { tree, conflicts: output.exitCode === 1 && conflicts.length === 0 ? ["a renamed folder"] : conflicts };
  }

  /** Carries the change from `base` to `theirs` over to `ours`. Each is a commit or a tree. */
  async merge(base: string, ours: string, theirs: string): Promise<Merge> {
    const trees = await this.git.run(["rev-parse", ...[base, ours, theirs].map((name) => `${name}^{tree}`)]);
    const [baseTree = "", ourTree = "", theirTree = ""] = trees.split("\n");
    if (baseTree === ourTree || ourTree === theirTree) return { tree: theirTree, conflicts: [] };
    if (baseTree === theirTree) return { tree: ourTree, conflicts: [] };
    // Before 2.40 git cannot be told the base, so it is given a history in which that is the only one.
    const root = await this.commit(baseTree, [], "base");
    const [one, other] = await Promise.all(
      [ourTree, theirTree].map((tree) => this.commit(tree, [root.commit], "side")),
    );
    return this.mergeCommits(one?.commit ?? "", other?.commit ?? "");
  }

  /** Those of `files` in which a merge's markers still stand. */
  async stillConflicted(tree: string, files: readonly string[]): Promise<string[]> {
    if (files.length === 0) return [];
    const found = await this.git.ask(["--literal-pathspecs", "grep", "-lzE", "^(<{7}|>{7}) ", tree, "--", ...files]);
    return files.filter((file) => found?.split("\0").includes(`${tree}:${file}`));
  }

  private async drafting<T>(excluded: readonly string[], use: (draft: Omit<Draft, "head">) => Promise<T>): Promise<T> {
    const [{ checkout }, index] = [this, scratchFile(this.home, "index")];
    // Files that a sparse checkout leaves out are absent, not deleted.
    const mayBeAbsent = async (): Promise<string[]> =>
      (await this.git.list(["ls-files", "-z", "-t"])).flatMap((entry) =>
        entry.startsWith("S ") ? entry.slice(2) : [],
      );
    try {
      const git = this.git.over(checkout.gitDir, checkout.root, index);
      return await use({ checkout, git, index, staging: { excluded, mayBeAbsent } });
    } finally {
      removeFile(index);
    }
  }

  /** Runs git on the checkout's files with a fresh index that holds them as they are now, uncommitted ones too. */
  withFilesStaged<T>(work: (git: Git, tree: string) => Promise<T>, excluded: readonly string[] = []): Promise<T> {
    return this.drafting(excluded, async ({ git, staging }) => {
      const head = await this.headCommit();
      if (head) await git.run(["read-tree", head]);
      return work(git, await stageAll(git, staging));
    });
  }

  /** `held` is a tree that they may well be, and that the repository has. */
  async filesNow(excluded: readonly string[] = [], held?: string): Promise<Files> {
    const head = await this.headCommit();
    const tree = await this.drafting(excluded, (draft) =>
      head ? treeByKeptIndex({ ...draft, head }, held) : stageAll(draft.git, draft.staging),
    );
    return { tree, head };
  }

  /** The checkout as it is now: HEAD if it is clean, and otherwise a commit on top of HEAD that no branch has. */
  async snapshot(excluded: readonly string[] = []): Promise<Taken> {
    return this.snapshotOf(await this.filesNow(excluded));
  }

  async snapshotOf({ tree, head: commit }: Files): Promise<Taken> {
    const head = commit === undefined ? undefined : await this.resolve(commit);
    if (head?.tree === tree) return { snapshot: head, uncommitted: false, head };
    const snapshot = await this.commit(tree, head ? [head.commit] : [], "chore: uncommitted work\n");
    return { snapshot, uncommitted: true, head };
  }

  async uncommittedFiles(): Promise<string[]> {
    const entries = await this.git.list(["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal"]);
    return entries.map((entry) => entry.slice(3));
  }

  async hasFile(tree: string, path: string): Promise<boolean> {
    return (await this.git.ask(["cat-file", "-e", `${tree}:${path}`])) !== undefined;
  }
}

/** The tree that a snapshot of the checkout around a folder would have. Nothing without git, or if git fails. */
export async function treeAround({
  cwd,
  env,
  home,
}: {
  cwd: string;
  env: Env;
  home: string;
}): Promise<string | undefined> {
  const checkout = checkoutAround(cwd);
  const files = checkout && new Repository(checkout, env, home).filesNow();
  return files?.then(({ tree }) => tree).catch(() => undefined);
}
