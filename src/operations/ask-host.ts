import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HostJob } from "../hosts/host.ts";
import type { HostReport } from "../kernel/host-report.ts";
import { PATIENCE } from "../kernel/limits.ts";
import { BRIEF_FILE, privateFolder, turnFolderOf } from "../providers/data-folder.ts";
import { childEnv } from "../providers/environment.ts";
import { removeFolder } from "../providers/files.ts";
import type { Repository } from "../providers/git/repository.ts";
import { Worktree } from "../providers/git/worktree.ts";
import { masked } from "../providers/masking.ts";
import { newId } from "../store/rows.ts";
import type { ChosenHost } from "./choose-host.ts";
import type { Context } from "./context.ts";

export interface Inquiry extends Pick<HostJob, "role" | "schema"> {
  /** `fullFile` is where the whole of it is put. */
  text: (fullFile: string) => { prompt: string; full: string };
  json: object;
  /** What the host's folder holds. Without it, that is empty. */
  files: { repo: Repository; commit: string } | undefined;
  timeoutMs?: number | undefined;
}

/** Asks a host for one answer, outside any turn of a goal. It starts in a folder that is thrown away. */
export async function askHost(
  context: Context,
  { host, settings }: ChosenHost,
  { role, schema, text, json, files, timeoutMs = PATIENCE.turnMs }: Inquiry,
): Promise<{ report: HostReport; folder: string; worktree: string }> {
  const { home, env } = context;
  const turn = newId("turn");
  const folder = privateFolder(turnFolderOf(home, turn));
  const [briefFile, fullFile, scratch] = [
    join(folder, "brief.json"),
    join(folder, BRIEF_FILE),
    join(folder, "scratch"),
  ];
  const { prompt, full } = await masked(text(fullFile), env);
  writeFileSync(briefFile, JSON.stringify(await masked({ role, turn, ...json }, env), null, 2));
  writeFileSync(fullFile, full);
  try {
    const worktree = privateFolder(scratch, "work");
    const copy = files && new Worktree(files.repo.git, files.repo.checkout.commonDir, worktree, join(scratch, "index"));
    await copy?.reset({ commit: files?.commit ?? "", keep: [], keepIgnored: false });
    const report = await host.run({
      ...{ turn, role, schema, worktree, folder, briefFile, settings, home, env: childEnv(env), timeoutMs },
      ...{ prompt: host.hasTools ? prompt : full, commands: [], web: false, budgetUsd: null },
      signal: context.signal ?? new AbortController().signal,
      onActivity: (text) => context.report({ type: "activity", text: text.replaceAll(`${worktree}/`, "") }),
    });
    return { report, folder, worktree };
  } finally {
    removeFolder(scratch);
  }
}
