import type { ProposedEffect } from "../../kernel/capability/outside.ts";
import { howItEnded, passed } from "../../kernel/evidence.ts";
import { branchOf } from "../../kernel/goal.ts";
import { PATIENCE, SIZE } from "../../kernel/limits.ts";
import { clipBytes, quoted, some } from "../../kernel/text.ts";
import { lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Files, Providers } from "../capability.ts";
import { addressOf, type Case, type CaseView, type Comparison, type Reproduction, TRIES } from "./case.ts";
import type { GitCall } from "./git.ts";
import type { Move } from "./move.ts";
import { closedBy, referenceTo } from "./references.ts";
import { pullRequestOf } from "./report.ts";
import { alteredIn, digestOf, digestsOf, patchOf } from "./reproduction.ts";

interface Work {
  origin: string;
  commit: string;
  files: Record<string, string>;
  digest: string;
}

/** The goal's own change. A merge of the base branch leaves its digest as it was, and so asks for no push. */
export async function ownWork({ goal }: CaseView, project: Files): Promise<Work> {
  const commit = goal.head?.commit ?? "";
  const origin = goal.origin ?? commit;
  const files = await digestsOf(project, origin, commit);
  return { origin, commit, files, digest: digestOf(JSON.stringify(files)) };
}

function gitCall({ data, view }: Move, does: GitCall["does"], commit: string): GitCall {
  const { remote, url, base } = data.route;
  // The owner's credential helper may read the token.
  return { via: "git", credentials: [data.api.token], does, remote, url, base, branch: branchOf(view.goal.id), commit };
}

/** Git and GitHub refuse a second copy of each of these, so one that cannot be found may be sent again. */
function offer(
  move: Move,
  kind: NonNullable<Case["offer"]>["kind"],
  work: Work,
  effect: Omit<ProposedEffect, "subject">,
): void {
  const subject = move.name(kind);
  move.data.offer = { subject, kind, commit: work.commit, work: work.digest };
  move.out.effects.push({ subject, repeatable: true, ...effect });
}

function listed({ commits, total }: Comparison): string {
  const rows = commits.map(({ id, message }) => `  ${id} ${line(message.split("\n")[0] ?? "", 100)}`);
  return lines(rows, total > commits.length && `  … +${total - commits.length}`);
}

function offerMerge(move: Move, work: Work, comparison: Comparison): void {
  const [tip, branch] = [comparison.tip ?? "", branchOf(move.view.goal.id)];
  offer(move, "merge", work, {
    title: `Others have pushed to ${branch}. Merge their commits into the goal?`,
    detail: lines("Pawl never forces a push. Once merged, their code runs in your checks.", listed(comparison)),
    call: gitCall(move, "merge", tip),
    readBack: { call: gitCall(move, "merged", tip), expect: tip },
  });
}

/** Whose fork the fix is pushed to. Nothing for the issue's own repository. */
function forkOf(data: Case): string | undefined {
  const { owner } = data.route;
  return owner === null || addressOf(data).repo.toLowerCase().startsWith(`${owner.toLowerCase()}/`) ? undefined : owner;
}

function offerPush(move: Move, work: Work, comparison: Comparison): void {
  const [{ commit, origin, files }, { data }] = [work, move];
  const issue = addressOf(data);
  const closed = comparison.commits.flatMap(({ message }) => closedBy(message, issue.repo));
  const others = [...new Set(closed)].filter((each) => each !== referenceTo(issue));
  const { remote, base } = data.route;
  // A fork need not have the branch that the pull request goes into.
  const isBaseless = comparison.lacksBase && !data.pull && !forkOf(data);
  offer(move, "push", work, {
    title: `Push the fix for ${referenceTo(issue)} to ${remote}?`,
    detail: lines(
      isBaseless && `${remote} has no branch ${base} for the pull request. Run pawl issue fix again with --base.`,
      "It publishes these commits:",
      listed(comparison),
      others.length > 0 && `Their messages would also close: ${some(others)}`,
      `The fix changes: ${some(Object.keys(files), 20)}`,
      `Read it with: git diff ${(comparison.tip ?? origin).slice(0, 12)} ${commit.slice(0, 12)}`,
    ),
    call: gitCall(move, "push", commit),
    readBack: { call: gitCall(move, "tip", commit), expect: commit },
  });
}

async function offerPull(move: Move, work: Work, reproduction: Reproduction, providers: Providers): Promise<void> {
  const { data, view } = move;
  const issue = addressOf(data);
  const text = await pullRequestOf(data, reproduction, providers);
  const leaks = await providers.leaks(`${text.title}\n${text.body}`);
  if (leaks.length > 0)
    return move.ask(
      "unsent",
      `The pull request's text holds something private: ${some(leaks.map(({ rule }) => rule))}`,
    );
  const [{ base }, fork, branch] = [data.route, forkOf(data), branchOf(view.goal.id)];
  const head = `${fork ?? issue.repo.split("/")[0]}:${branch}`;
  offer(move, "open", work, {
    title: `Open a pull request for ${referenceTo(issue)}?`,
    call: move.github({ does: "open", head: fork ? head : branch, base, ...text }),
    readBack: { call: move.github({ does: "find", head, base, commit: work.commit }) },
  });
}

/** The kernel has run the checks of each turn, but the base may have moved since, and the test may be in a slow check. */
async function isGreen(
  move: Move,
  { commit }: Work,
  { command }: Reproduction,
  providers: Providers,
): Promise<boolean> {
  const { data, view } = move;
  if (data.green === commit) return true;
  for (const check of view.goal.hasRedCheck ? view.goal.checks : [command]) {
    const run = await providers.check(commit, check);
    if (passed(run)) continue;
    const text = lines(`${quoted(check)} ${howItEnded(run)}.`, "", clipBytes(run.output, SIZE.previewBytes, "end"));
    if (++data.reds > TRIES) move.ask("red", text);
    else move.add({ id: move.name("check"), kind: "check", who: check, text });
    return false;
  }
  Object.assign(data, { green: commit, reds: 0 });
  return true;
}

/** Takes the goal's newest work one step nearer to the pull request, if it is not there. */
export async function deliver(move: Move, reproduction: Reproduction, providers: Providers): Promise<void> {
  const { data, view } = move;
  if (data.offer?.commit === view.goal.head?.commit || !move.dropOffer()) return;
  const work = await ownWork(view, providers);
  const { origin, commit } = work;
  const isInBase = Object.keys(work.files).length === 0;
  if (data.pull && (data.settled === work.digest || isInBase)) return;
  if (isInBase) return move.ask("unsent", "The base branch has all of it already.");

  const altered = alteredIn(work.files, reproduction);
  if (altered.length > 0)
    return move.ask("altered", lines(some(altered), "", await patchOf(providers, origin, commit, altered)));
  if (!(await isGreen(move, work, reproduction, providers))) return;

  const { comparison } = data;
  // The receipt is of the newest commit, so a pull request is opened on no other.
  if (!data.pull && data.pushed === commit) return offerPull(move, work, reproduction, providers);
  if (comparison?.commit !== commit) {
    const [title, call] = [`Look at the branch on ${data.route.remote}`, gitCall(move, "compare", commit)];
    move.out.monitors.push({
      subject: `compare-${digestOf(JSON.stringify(call))}`,
      title,
      call,
      afterMs: 0,
      timeoutMs: PATIENCE.effectMs,
    });
  } else if (comparison.isApart) offerMerge(move, work, comparison);
  else if (comparison.tip !== commit) offerPush(move, work, comparison);
  else {
    Object.assign(data, { pushed: commit, settled: work.digest, comparison: null });
    if (!data.pull) await offerPull(move, work, reproduction, providers);
  }
}
