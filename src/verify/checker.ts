import { type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import { commandEnded, type Stage } from "../views/progress.ts";
import type { PreparedWorktree } from "./prepared-worktree.ts";
import { conditionsOf, runCommand } from "./run-command.ts";
import type { Site } from "./site.ts";

/** Runs checks, each in a checkout that holds only one commit, setup's output and the owner's copied files. */
export class Checker {
  /** All that it ran or remembered, in order. */
  readonly runs: Evidence[] = [];
  private readonly site: Site;
  private readonly worktree: () => PreparedWorktree;

  /** `worktree` is asked for only when something has to run. */
  constructor(site: Site, worktree: () => PreparedWorktree) {
    this.site = site;
    this.worktree = worktree;
  }

  /** Returns setup's run if it failed. */
  async prepare(snapshot: Snapshot, stage: Stage): Promise<Evidence | undefined> {
    const setup = await this.worktree().prepare(this.site, snapshot, stage);
    if (setup) this.runs.push(setup);
    return setup && !passed(setup) ? setup : undefined;
  }

  /** The check's run, or setup's if that failed first. */
  async run(snapshot: Snapshot, command: string, stage: Stage): Promise<Evidence> {
    const failedSetup = await this.prepare(snapshot, stage);
    if (failedSetup) return failedSetup;
    const check = { purpose: "check", command, tree: snapshot.tree, folder: this.worktree().folder, stage } as const;
    const evidence = await runCommand(this.site, check);
    this.runs.push(evidence);
    return evidence;
  }

  /** Runs a check that failed once more. If it passes now, on the same tree, it is flaky. */
  async again(snapshot: Snapshot, failed: Evidence): Promise<Evidence> {
    if (failed.purpose === "setup") return failed;
    const run = await this.run(snapshot, failed.command, "again");
    run.flaky = passed(run);
    return run;
  }

  /** A pass is remembered for its tree. A failure never is, since the world may have been mended. */
  async recallOrRun(snapshot: Snapshot, command: string, stage: Stage): Promise<Evidence> {
    const { site } = this;
    const wanted = { command, tree: snapshot.tree, conditions: conditionsOf(site) };
    const pass = await site.store.read((reader) => reader.rememberedPass(site.goal.id, wanted));
    if (!pass) return this.run(snapshot, command, stage);
    site.report(commandEnded(pass, stage, true));
    this.runs.push(pass);
    return pass;
  }
}
