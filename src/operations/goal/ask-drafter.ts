import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { candidateSchema } from "../../formats/candidate.ts";
import type { Goal } from "../../kernel/goal.ts";
import type { HostReport } from "../../kernel/host-report.ts";
import { PATIENCE } from "../../kernel/limits.ts";
import { privateFolder } from "../../providers/data-folder.ts";
import { childEnv } from "../../providers/environment.ts";
import { removeFolder } from "../../providers/files.ts";
import { masked } from "../../providers/masking.ts";
import type { Repository } from "../../providers/repository.ts";
import { Worktree } from "../../providers/worktree.ts";
import { newId } from "../../store/rows.ts";
import { type DraftFacts, draftPrompt } from "../../views/draft-prompt.ts";
import type { ChosenHost } from "../choose-host.ts";
import type { Context } from "../context.ts";
import { turnFolderOf } from "../turn-folder.ts";

/** Asks a host for one candidate. It starts in a folder that is thrown away: empty, or for a script a copy of `HEAD`. */
export async function askDrafter(
  context: Context,
  { host, settings }: ChosenHost,
  { id, contract }: Goal,
  repo: Repository | undefined,
  facts: Omit<DraftFacts, "schema">,
): Promise<HostReport> {
  const { home, env, report } = context;
  const [turn, schema] = [newId("turn"), candidateSchema()];
  const folder = privateFolder(turnFolderOf(home, turn));
  const [briefFile, scratch] = [join(folder, "brief.json"), join(folder, "scratch")];
  const brief = {
    role: "draft",
    turn,
    attempt: facts.unread === null ? 1 : 2,
    goal: { id, objective: contract.objective },
    todo: null,
  };
  const prompt = await masked(draftPrompt({ ...facts, schema: host.answersInFile ? schema : null }), env);
  writeFileSync(briefFile, JSON.stringify(await masked(brief, env), null, 2));
  writeFileSync(join(folder, "brief.md"), prompt);
  try {
    const worktree = privateFolder(scratch, "work");
    const head = host.answersInFile ? await repo?.resolve("HEAD") : undefined;
    if (repo && head) {
      const copy = new Worktree(repo.git, repo.checkout.commonDir, worktree, join(scratch, "index"));
      await copy.reset({ commit: head.commit, keep: [], keepIgnored: false });
    }
    const said = await host.run({
      ...{ turn, role: "draft", schema, worktree, folder, prompt, briefFile, settings, home, env: childEnv(env) },
      ...{ commands: [], web: false, budgetUsd: null, timeoutMs: PATIENCE.turnMs },
      signal: context.signal ?? new AbortController().signal,
      onActivity: (text) => report({ type: "activity", text }),
    });
    return await masked(said, env);
  } finally {
    removeFolder(scratch);
  }
}
