import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { roundUsd } from "../kernel/quota.ts";
import { quotaWindow, setAside } from "../kernel/quota-window.ts";
import { checksOf } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import type { ChosenHost } from "../operations/choose-host.ts";
import { turnFolderOf } from "../operations/turn-folder.ts";
import { look } from "../operations/write.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { childEnv } from "../providers/environment.ts";
import { masked } from "../providers/masking.ts";
import { pythonEnv } from "../providers/python-env.ts";
import { briefJson, briefText } from "../views/brief.ts";
import { gatherBrief } from "./gather-brief.ts";
import type { Pending } from "./pending.ts";
import type { Run } from "./run-state.ts";

/** Another turn may have ended since this one was allowed, and a host takes no budget of nothing. */
const LEAST_BUDGET_USD = 0.0001;

export interface HostTurn {
  turn: Turn;
  worktree: string;
  pending: Pending;
  signal: AbortSignal;
}

/** Briefs a host and runs it to its end. The host gets files and no access to the store. */
export async function runHost(
  run: Run,
  { host, settings }: ChosenHost,
  { turn, worktree, pending, signal }: HostTurn,
): Promise<HostReport> {
  const { context } = run;
  const { goal, todo, spentUsd } = await look(context, turn.goalId, (state) => ({
    goal: state.countedGoal(),
    todo: turn.todo === null ? null : state.todo(turn.todo),
    spentUsd: quotaWindow(state).spent.costUsd + setAside(state, turn.id).costUsd,
  }));
  const facts = {
    ...(await context.store.read((reader) => gatherBrief(reader, goal, turn, todo))),
    hasKeptEdits: pending.startTree !== pending.base.tree,
    conflicts: pending.conflicts,
    answersInFile: host.answersInFile,
  };
  const folder = privateFolder(turnFolderOf(context.home, turn.id));
  const [briefFile, fullFile] = [join(folder, "brief.json"), join(folder, "brief.md")];
  const { prompt, full, json } = await masked({ ...briefText(facts, fullFile), json: briefJson(facts) }, context.env);
  writeFileSync(briefFile, JSON.stringify(json, null, 2));
  writeFileSync(fullFile, full);

  const { contract, quota } = goal;
  const checks = [...contract.criteria.map(({ check }) => check), ...(todo ? checksOf(todo, contract) : [])];
  const report = await host.run({
    ...{ turn: turn.id, role: turn.role, worktree, folder, prompt, briefFile, settings, signal, home: context.home },
    commands: [
      ...checks,
      ...[contract.setup ?? [], turn.role === "repair" ? (contract.probe ?? []) : []].flat(),
      ...contract.allow.filter((what) => what !== "web"),
    ],
    web: contract.allow.includes("web"),
    budgetUsd: quota.maxCostUsd === null ? null : Math.max(LEAST_BUDGET_USD, roundUsd(quota.maxCostUsd - spentUsd)),
    env: pythonEnv(goal.project, worktree, childEnv(context.env)),
    timeoutMs: run.turnTimeoutMs,
    onActivity: (text) => context.report({ type: "activity", text: text.replaceAll(`${worktree}/`, "") }),
  });
  return masked(report, context.env);
}
