import { isDeepStrictEqual } from "node:util";
import { refusal } from "../kernel/errors.ts";
import { type Goal, hasUnlandedWork, lacksWork } from "../kernel/goal.ts";
import { useHosts } from "../kernel/transitions/hosts.ts";
import { addFirstTodo } from "../kernel/transitions/plans.ts";
import { wakeProbe } from "../kernel/transitions/probe.ts";
import { type Start, setStart } from "../kernel/transitions/survey.ts";
import type { ChosenHosts } from "../operations/choose-host.ts";
import { checkoutName } from "../operations/machine.ts";
import { findSite, siteOf } from "../operations/site.ts";
import { followBase, lagsBehind } from "../operations/work/follow-base.ts";
import { giveUpLacking } from "../operations/work/lacking.ts";
import { look, write } from "../operations/write.ts";
import { isFolder } from "../providers/files.ts";
import { keepSnapshot } from "../verify/sharing.ts";
import type { Site } from "../verify/site.ts";
import { offerEnvFiles, requireCommit, warnOfUncommitted } from "./first-hour.ts";
import { recover } from "./recover.ts";
import type { Run } from "./run-state.ts";

async function takeStart(run: Run, site: Site): Promise<Start> {
  const { repo, goal } = site;
  const head = await repo.resolve("HEAD");
  if (!head) throw refusal("no_git", `${goal.project} has no commit.`, "Commit its files, then run again.");
  const taken = run.withUncommitted ? await repo.snapshot(goal.contract.copy) : { snapshot: head, uncommitted: false };
  if (!run.withUncommitted) await warnOfUncommitted(run, site);
  await keepSnapshot(site, taken.snapshot, head);
  return { ...taken, baseBranch: await repo.currentBranch(), baseCommit: head.commit, root: checkoutName(site) };
}

/** Until its first turn a goal starts from the files as they are now, unless another machine's were ahead of these. */
async function mayStartAnew({ withUncommitted }: Run, site: Site, wasFound: boolean): Promise<boolean> {
  const { start, seq, anchor, shared, base } = site.goal;
  if (start === null) return true;
  if (seq.turn > 0 || (anchor?.uncommitted && (wasFound || (shared && !withUncommitted)))) return false;
  return !(await lagsBehind(site, "HEAD", base?.tip));
}

/** Naming a goal that is done is how the owner has it catch up with a branch that it can no longer land on. */
async function catchUp({ context }: Run, site: Site): Promise<void> {
  const { goal, repo } = site;
  if (goal.status !== "done" || !goal.head || !hasUnlandedWork(goal) || lacksWork(goal)) return;
  if (!(await repo.isAncestor(goal.head.commit, `refs/heads/${goal.baseBranch}`))) await followBase(context, site);
}

/**
 * Finishes what an earlier run left, and gives an active goal its host, its start and, if it never had one, a todo.
 * `found` is the goal as a runner came upon it. That runner leaves alone what the goal's own run has chosen.
 */
export async function begin(run: Run, id: string, [host, fallback]: ChosenHosts, found?: Goal): Promise<void> {
  const { context } = run;
  const earlier = await findSite(context, id);
  if (earlier) await recover(run, earlier);
  if (earlier && context.goal === id) await catchUp(run, earlier);
  const goal = await look(context, id, (state) => state.goal);
  const { status, project } = goal;
  if (status !== "active" || !isFolder(project)) return;
  await requireCommit(run, project);
  await giveUpLacking(context, goal);
  const site = await siteOf(context, id);
  const isNew = await mayStartAnew(run, site, found !== undefined);
  // The offer comes first, so that a file which is to be copied is neither warned of nor taken into the start.
  if (isNew) await offerEnvFiles(run, site);
  const start = isNew ? await takeStart(run, await siteOf(context, id)) : undefined;
  if (!isNew && run.withUncommitted && !site.goal.anchor?.uncommitted) {
    context.report({ type: "warning", text: `${id} has already begun, so --with-uncommitted changes nothing.` });
  }
  await write(context, id, (state) => {
    const isAsFound = (key: "host" | "start"): boolean => !found || isDeepStrictEqual(found[key], state.goal[key]);
    if (isAsFound("host")) useHosts(state, host.choice, fallback?.choice ?? null);
    state.goal.reviewer = run.reviewer ?? state.goal.reviewer;
    wakeProbe(state);
    if (start && isAsFound("start")) setStart(state, start);
    addFirstTodo(state);
  });
}
