import { copyFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { entryAt, namesIn, removeFolder } from "../files.ts";
import { checkoutAt } from "./checkout.ts";
import { both, type Git } from "./git.ts";
import { excluding, stageAll } from "./stage.ts";

export interface Reset {
  /** What `git log` and `git diff` inside the worktree take as HEAD. */
  commit: string;
  /** What the files hold, where that is not the commit. */
  files?: string | undefined;
  /** Untracked paths to leave in place. */
  keep: readonly string[];
  keepIgnored: boolean;
  /** The files are likely to be right already, which git can tell in a third of the time that it takes to reset them. */
  mayBeInPlace?: boolean;
}

/**
 * A folder of Pawl's own that holds one commit of a project.
 *
 * Pawl fills and reads it through the project's repository and an index that lies outside it. The `.git` inside is a
 * throwaway that borrows the project's objects: an agent can commit, stash or switch branches there without reaching
 * the owner's refs, and nothing that it does to that `.git` can change a snapshot.
 */
export class Worktree {
  readonly folder: string;
  private readonly project: Git;
  private readonly commonDir: string;
  private readonly index: string;
  private readonly git: Git;
  private refs: string | undefined;
  /** Paths of the submodules at any depth, as of the last reset. */
  private submodules: string[] = [];

  constructor(project: Git, commonDir: string, folder: string, index: string) {
    this.folder = folder;
    this.project = project;
    this.commonDir = commonDir;
    this.index = index;
    // Checks must see the bytes that were committed, whatever line ends the owner likes in their own checkout.
    this.git = project.over(commonDir, folder, index, ["core.autocrlf=false"]);
  }

  async reset(reset: Reset): Promise<void> {
    mkdirSync(this.folder, { recursive: true });
    // The folder's lock is held, so any lock of git's here is a dead process's.
    rmSync(`${this.index}.lock`, { force: true });
    await both(this.fill(reset), this.writeDotGit(reset.commit));
    if (reset.files === undefined) copyFileSync(this.index, join(this.folder, ".git/index"));
    else await this.project.at(this.folder).run(["read-tree", reset.commit]);
    this.submodules = [];
    if (existsSync(join(this.folder, ".gitmodules"))) await this.resetSubmodules(reset);
  }

  /** Resets it if it can, and otherwise removes it, whatever a turn or a check did to it. True when it was reset. */
  async resetOrRemove(reset: Reset): Promise<boolean> {
    try {
      await this.reset(reset);
      return true;
    } catch {
      this.remove();
      return false;
    }
  }

  remove(): void {
    removeFolder(this.folder);
    rmSync(this.index, { force: true });
  }

  /** The tree of the files as they are now. A repository that a scaffolder or a clone made in it becomes plain files. */
  async snapshot(excluded: readonly string[]): Promise<string> {
    mkdirSync(this.folder, { recursive: true });
    return stageAll(this.git, { excluded, flattens: true });
  }

  /** All that is not in the commit, ignored or not. A folder stands for what is in it. */
  async untracked(): Promise<string[]> {
    const others = ["ls-files", "-z", "--others", "--directory"];
    const paths = await this.git.list(others);
    for (const submodule of this.submodules) {
      const inside = await this.project.at(join(this.folder, submodule)).list(others);
      paths.push(...inside.map((path) => `${submodule}/${path}`));
    }
    return paths.map((path) => path.replace(/\/$/, ""));
  }

  /** What is neither in the commit, ignored, nor `excluded`: its topmost folders, and every file. */
  async unignored(excluded: readonly string[]): Promise<{ folders: string[]; files: string[] }> {
    const others = ["ls-files", "-z", "--others", "--exclude-standard", ...excluding(excluded)];
    const folders = (await this.git.list([...others, "--directory"])).filter((path) => path.endsWith("/"));
    const bare = (path: string): string => path.replace(/\/$/, "");
    return { folders: folders.map(bare), files: (await this.git.list(others)).map(bare) };
  }

  private async fill(reset: Reset): Promise<void> {
    const files = reset.files ?? reset.commit;
    const asks = reset.mayBeInPlace === true && existsSync(this.index);
    const same = ["diff-index", "--quiet", "--ignore-submodules=dirty", files, "--"];
    if (!asks || (await this.git.ask(same)) === undefined) await this.git.run(["read-tree", "--reset", "-u", files]);
    await clean(this.git, reset);
  }

  /** All of it but the index. */
  private async writeDotGit(commit: string): Promise<void> {
    const dotGit = join(this.folder, ".git");
    // Submodules that had to be cloned live in `modules`, and are worth keeping.
    const stale = entryAt(dotGit)?.isDirectory() ? namesIn(dotGit).filter((name) => name !== "modules") : [""];
    for (const name of stale) rmSync(join(dotGit, name), { recursive: true, force: true });
    for (const name of ["objects/info", "refs"]) mkdirSync(join(dotGit, name), { recursive: true });

    this.refs ??= await this.project.run([
      "for-each-ref",
      "--format=%(objectname) %(refname)",
      "refs/heads",
      "refs/tags",
    ]);
    const format = commit.length === 64 ? "1\n[extensions]\nobjectformat = sha256" : "0";
    writeFileSync(join(dotGit, "config"), `[core]\nrepositoryformatversion = ${format}\n[gc]\nauto = 0\n`);
    writeFileSync(join(dotGit, "HEAD"), `${commit}\n`);
    writeFileSync(join(dotGit, "packed-refs"), this.refs && `${this.refs}\n`);
    writeFileSync(join(dotGit, "objects/info/alternates"), `${join(this.commonDir, "objects")}\n`);
    if (existsSync(join(this.commonDir, "shallow")))
      copyFileSync(join(this.commonDir, "shallow"), join(dotGit, "shallow"));
  }

  /** A submodule is borrowed from the owner's checkout where that has its commit, which needs no network. */
  private async resetSubmodules(outer: Reset): Promise<void> {
    for (const entry of await this.git.list(["ls-files", "-z", "--stage"])) {
      const [, commit, path] = /^160000 (\w+) \d\t(.+)$/s.exec(entry) ?? [];
      if (!commit || !path) continue;
      const keep = outer.keep.filter((kept) => kept.startsWith(`${path}/`)).map((kept) => kept.slice(path.length + 1));
      const reset = { commit, keep, keepIgnored: outer.keepIgnored };
      const source = checkoutAt(join(this.project.folder, path));
      const git = source && this.project.at(source.root);
      this.submodules.push(path);
      if (source && git && (await git.hasCommit(commit))) {
        const inner = new Worktree(
          git,
          source.commonDir,
          join(this.folder, path),
          `${this.index}.${encodeURIComponent(path)}`,
        );
        await inner.reset(reset);
        this.submodules.push(...inner.submodules.map((nested) => `${path}/${nested}`));
      } else await this.cloneSubmodule(path, reset);
    }
  }

  private async cloneSubmodule(path: string, reset: Reset): Promise<void> {
    const git = this.project.at(this.folder);
    // A submodule's URL may be relative to the project's own.
    const origin = (await this.project.ask(["config", "remote.origin.url"])) ?? this.project.folder;
    await git.run(["config", "remote.origin.url", origin]);
    await git.run([
      "--literal-pathspecs",
      "submodule",
      "update",
      "--init",
      "--recursive",
      "--force",
      "--checkout",
      "--",
      path,
    ]);
    await clean(git.at(join(this.folder, path)), reset);
  }
}

async function clean(git: Git, { keep, keepIgnored }: Reset): Promise<void> {
  await git.run(["clean", keepIgnored ? "-ffdq" : "-ffdxq", ...excluding(keep)]);
}
