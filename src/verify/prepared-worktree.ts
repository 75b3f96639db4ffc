import { existsSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import { isWithin } from "../kernel/paths.ts";
import { readJson, writeWhole } from "../providers/files.ts";
import { Worktree } from "../providers/git/worktree.ts";
import { layerVenv } from "../providers/python-env.ts";
import type { Stage } from "../views/progress.ts";
import { copyInto, ownersFiles } from "./owners-files.ts";
import { conditionsOf, runCommand } from "./run-command.ts";
import { isDependency, servesOtherTrees, setupInputs } from "./setup-reuse.ts";
import type { Site } from "./site.ts";

/** What setup left in a worktree, and what it is good for. */
interface Prepared {
  /** Null when setup failed. */
  key: string | null;
  /** The one tree that it serves, if only one. */
  tree: string | null;
  outputs: string[];
  /** What a snapshot leaves out. */
  notWork: string[];
}

/** A folder of setup's with more files than this is no place where an agent works. */
const MOST_FILES = 1_000;

/** Tools that make their own virtual environment, which a layer over the owner's would be in the way of. */
const MAKES_VENV = /\b(uv|poetry|pipenv|pdm|virtualenv)\b|-m venv/;

/**
 * A worktree with the goal's setup done and the owner's files copied in. In `check` nothing else outlives a reset.
 * In `work` ignored files do, so that an agent keeps its build caches.
 */
export class PreparedWorktree {
  readonly folder: string;
  private readonly use: "work" | "check";
  private readonly record: string;
  private readonly worktree: Worktree;

  constructor({ repo }: Pick<Site, "repo">, workplace: string, use: "work" | "check") {
    this.folder = join(workplace, use);
    this.use = use;
    this.record = join(workplace, `${use}.json`);
    this.worktree = new Worktree(repo.git, repo.checkout.commonDir, this.folder, join(workplace, `${use}.index`));
  }

  /** Makes it hold `tree`, with `head` as its HEAD. Returns setup's run, if setup had to run. */
  async prepare(site: Site, head: Snapshot, stage: Stage, tree = head.tree): Promise<Evidence | undefined> {
    const content = { commit: head.commit, files: tree === head.tree ? undefined : tree };
    const { setup } = site.goal.contract;
    const copy = await ownersFiles(site, tree);
    const key = `${conditionsOf(site)} ${setup === null ? "" : await setupInputs(site.repo, tree, setup)}`;
    const last = readJson<Prepared>(this.record);
    const isIntact = last?.key === key && last.outputs.every((path) => existsSync(join(this.folder, path)));
    const isWork = this.use === "work";
    const serves = isIntact && (isWork || last.tree === null || last.tree === tree);
    if (
      serves &&
      (await this.worktree.resetOrRemove({ ...content, keep: last.outputs, keepIgnored: isWork, mayBeInPlace: isWork }))
    ) {
      copyInto(this.folder, site.goal.project, copy);
      return undefined;
    }

    rmSync(this.record, { force: true });
    const bare = { ...content, keep: [], keepIgnored: false };
    if (!(await this.worktree.resetOrRemove(bare))) await this.worktree.reset(bare);
    copyInto(this.folder, site.goal.project, copy);
    if (!MAKES_VENV.test(setup ?? "")) layerVenv(site.goal.project, this.folder, site.env);
    const run = setup
      ? await runCommand(site, { purpose: "setup", command: setup, tree, folder: this.folder, stage })
      : undefined;
    // Python trusts its bytecode by the source's size and second, which two trees can share.
    const outputs = (await this.worktree.untracked()).filter((path) => basename(path) !== "__pycache__");
    // Setup may have rewritten a lockfile. That is neither the commit nor the agent's change.
    if (run) await this.worktree.reset({ ...content, keep: outputs, keepIgnored: false });

    const made = outputs.filter((path) => !copy.some((copied) => isWithin(copied, path)));
    const prepared: Prepared = {
      key: run && !passed(run) ? null : key,
      tree: setup === null || servesOtherTrees(setup, made, this.folder) ? null : tree,
      outputs,
      notWork: isWork ? await this.notWork(outputs) : [],
    };
    writeWhole(this.record, JSON.stringify(prepared));
    return run;
  }

  /** The tree of its files, without setup's output or the owner's copied files. */
  async snapshot(site: Site): Promise<string> {
    return this.worktree.snapshot([...(readJson<Prepared>(this.record)?.notWork ?? []), ...(await ownersFiles(site))]);
  }

  remove(): void {
    rmSync(this.record, { force: true });
    this.worktree.remove();
  }

  /** In a folder that setup made and git does not ignore, only setup's own files are left out; the agent may add more. */
  private async notWork(outputs: string[]): Promise<string[]> {
    if (outputs.every(isDependency)) return outputs;
    const { folders, files } = await this.worktree.unignored(outputs.filter(isDependency));
    return files.length > MOST_FILES ? outputs : [...outputs.filter((path) => !folders.includes(path)), ...files];
  }
}
