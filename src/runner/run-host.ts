import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Host } from "../hosts/host.ts";
import { allChecks } from "../kernel/contract.ts";
import type { HostReport } from "../kernel/host-report.ts";
import { SIZE } from "../kernel/limits.ts";
import { roundUsd } from "../kernel/quota.ts";
import { quotaWindow, setAside } from "../kernel/quota-window.ts";
import { clipBytes } from "../kernel/text.ts";
import { checksOf } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import type { ChosenHost } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { briefedNotes } from "../operations/note/for-turn.ts";
import { siteOf } from "../operations/site.ts";
import { turnFolderOf } from "../operations/turn-folder.ts";
import { look } from "../operations/write.ts";
import { privateFolder } from "../providers/data-folder.ts";
import { childEnv } from "../providers/environment.ts";
import { masked } from "../providers/masking.ts";
import { pythonEnv } from "../providers/python-env.ts";
import { showWork } from "../verify/show-work.ts";
import { briefJson, briefText } from "../views/brief.ts";
import { REVIEW_SCHEMA, reviewPrompt } from "../views/review-prompt.ts";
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

interface Briefing {
  prompt: string;
  full: string;
  json: object;
}

/** A reviewer that can read no file gets the work in its prompt. */
async function reviewBriefing(
  context: Context,
  host: Host,
  turn: Turn,
  tree: string,
  fullFile: string,
): Promise<Briefing> {
  const site = await siteOf(context, turn.goalId);
  const { id, contract, deliverables } = site.goal;
  const facts = { contract, deliverables, criterion: turn.title, answersInFile: host.answersInFile };
  const work = await showWork(site, tree, SIZE.reviewBytes, host.hasTools ? [] : contract.authoritySources);
  const full = reviewPrompt({ ...facts, work, workFile: null });
  const short = reviewPrompt({ ...facts, work: clipBytes(work, SIZE.briefBytes / 2), workFile: fullFile });
  const criterion = { id: contract.criteria.find(({ text }) => text === turn.title)?.id ?? null, text: turn.title };
  const json = {
    role: turn.role,
    turn: turn.id,
    attempt: turn.attempt,
    goal: { id, objective: contract.objective },
    todo: null,
    criterion,
  };
  return { prompt: host.hasTools ? short : full, full, json };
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
  const folder = privateFolder(turnFolderOf(context.home, turn.id));
  const [briefFile, fullFile] = [join(folder, "brief.json"), join(folder, "brief.md")];
  const briefed = async (): Promise<Briefing> => {
    const facts = {
      ...(await context.store.read((reader) => gatherBrief(reader, goal, turn, todo))),
      notes: await briefedNotes(context, goal, todo, pending.base.commit),
      ...{
        hasKeptEdits: pending.startTree !== pending.base.tree,
        conflicts: pending.conflicts,
        answersInFile: host.answersInFile,
      },
    };
    return { ...briefText(facts, fullFile), json: briefJson(facts) };
  };
  const isReview = turn.role === "verify";
  const briefing = await (isReview ? reviewBriefing(context, host, turn, pending.base.tree, fullFile) : briefed());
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
    ...(isReview ? { schema: REVIEW_SCHEMA } : {}),
    web: contract.allow.includes("web"),
    budgetUsd: quota.maxCostUsd === null ? null : Math.max(LEAST_BUDGET_USD, roundUsd(quota.maxCostUsd - spentUsd)),
    env: pythonEnv(goal.project, worktree, childEnv(context.env)),
    timeoutMs: run.turnTimeoutMs,
    onActivity: (text) => context.report({ type: "activity", text: text.replaceAll(`${worktree}/`, "") }),
  });
  return masked(report, context.env);
}
