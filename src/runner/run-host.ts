import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { allChecks } from "../kernel/contract.ts";
import type { HostEnd, HostReport } from "../kernel/host-report.ts";
import { roundUsd } from "../kernel/quota.ts";
import { quotaWindow, setAside } from "../kernel/quota-window.ts";
import { checksOf } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import type { ChosenHost } from "../operations/choose-host.ts";
import { look } from "../operations/write.ts";
import { BRIEF_FILE, privateFolder, turnFolderOf } from "../providers/data-folder.ts";
import { childEnv } from "../providers/environment.ts";
import { masked } from "../providers/masking.ts";
import { pythonEnv } from "../providers/python-env.ts";
import { isAnswered } from "../views/briefs/errand-brief.ts";
import { VERDICT_SCHEMA } from "../views/briefs/review-prompt.ts";
import { briefingOf } from "./briefing.ts";
import { briefedErrand } from "./errand.ts";
import type { Pending } from "./pending.ts";
import type { Run } from "./run-state.ts";

/** Another turn may have ended since this one was allowed, and a host takes no budget of nothing. */
const LEAST_BUDGET_USD = 0.0001;

interface HostTurn {
  turn: Turn;
  worktree: string;
  pending: Pending;
  signal: AbortSignal;
}

/** Keys that nobody asked for are not kept. */
function withoutMore(end: HostEnd): HostEnd {
  return end.kind === "result" ? { ...end, result: { ...end.result, more: undefined } } : end;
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
    todo: state.todoOf(turn),
    spentUsd: quotaWindow(state).spent.costUsd + setAside(state, turn.id).costUsd,
  }));
  const folder = privateFolder(turnFolderOf(context.home, turn.id));
  const [briefFile, fullFile] = [join(folder, "brief.json"), join(folder, BRIEF_FILE)];
  const { errand, told } = goal.capability ? await briefedErrand(context, turn) : {};
  const answers = told !== undefined && isAnswered(turn.role, told);
  const briefing = await briefingOf(context, host, { goal, turn, todo, pending, errand: told }, fullFile);
  const { prompt, full, json } = await masked(briefing, context.env);
  writeFileSync(briefFile, JSON.stringify(json, null, 2));
  writeFileSync(fullFile, full);

  const { contract, quota } = goal;
  const checks = [...allChecks(contract), ...(todo ? checksOf(todo, contract) : [])];
  const report = await host.run({
    ...{ turn: turn.id, role: turn.role, worktree, folder, prompt, briefFile, settings, signal, home: context.home },
    commands: [
      ...checks,
      ...[contract.setup ?? [], turn.role === "repair" ? (contract.probe ?? []) : []].flat(),
      ...contract.allow.filter((what) => what !== "web"),
    ],
    schema: answers ? (told.schema ?? { type: "object" }) : turn.role === "verify" ? VERDICT_SCHEMA : undefined,
    moreKeys: told?.keys,
    web: contract.allow.includes("web"),
    budgetUsd: quota.maxCostUsd === null ? null : Math.max(LEAST_BUDGET_USD, roundUsd(quota.maxCostUsd - spentUsd)),
    env: pythonEnv(goal.project, worktree, childEnv(context.env, goal.capability?.credentials)),
    timeoutMs: run.turnTimeoutMs,
    onActivity: (text) => context.report({ type: "activity", text: text.replaceAll(`${worktree}/`, "") }),
  });
  const end = errand?.read(report.end, [worktree, goal.project]) ?? withoutMore(report.end);
  // A denial would be put to the owner, and earn another turn.
  return masked({ ...report, end, denied: answers && turn.role === "work" ? [] : report.denied }, context.env);
}
