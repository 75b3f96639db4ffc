import { dirname, isAbsolute, resolve } from "node:path";
import { allChecks } from "../kernel/contract.ts";
import { type Evidence, passed } from "../kernel/evidence.ts";
import {
  basisOf,
  type Change,
  type CheckResult,
  type Claim,
  checksToRun,
  guardingChecks,
  unfit,
  type Verification,
} from "../kernel/judge.ts";
import { isWithin } from "../kernel/paths.ts";
import { provenCriteria } from "../kernel/proof.ts";
import { isLink } from "../kernel/protection/tree.ts";
import { checksOf, type Todo } from "../kernel/todo.ts";
import type { Turn } from "../kernel/turn.ts";
import { both } from "../providers/git/git.ts";
import { withFilesOf } from "../providers/git/trees.ts";
import { approvedTree, withApprovals } from "./approved.ts";
import { Checker } from "./checker.ts";
import { leaksIn } from "./leaks.ts";
import { inspectProtected } from "./protection.ts";
import type { Site } from "./site.ts";
import { failingWhenApproved, type Inspected, testChangeOf } from "./test-change.ts";
import type { Workplace } from "./workplace.ts";

export interface Work extends Change {
  /** The trees that `changed` lies between. */
  own: [from: string, to: string];
  /** The candidate's tree as it would be without the turn. */
  before: string;
}

async function strayLinksIn({ repo, home, goal }: Site, workplace: () => Workplace, work: Work): Promise<string[]> {
  const links = (await repo.changes(...work.own)).flatMap(({ path, to }) => (isLink(to) ? path : []));
  return (await repo.linksAmong(work.candidate.tree, links)).flatMap(([path, target]) => {
    const { check } = workplace();
    const end = resolve(check.folder, dirname(path), target);
    const staysInTree = !isAbsolute(target) && isWithin(end, check.folder);
    return !staysInTree && (isWithin(end, home) || isWithin(end, goal.project)) ? [path] : [];
  });
}

async function inspect(site: Site, todo: Todo | null, work: Work): Promise<Inspected | null> {
  const { repo, goal } = site;
  const accepted = todo?.acceptedTestChanges ?? [];
  const incoming = work.merge ? [{ from: work.merge.from, to: work.merge.tip, files: null }] : [];
  const approved = await withApprovals(repo, await approvedTree(site), [...incoming, ...accepted]);
  let { before } = work;
  for (const { to, files } of accepted) before = await withFilesOf(repo, before, to, files ?? []);
  const checks = [...allChecks(goal.contract), ...(todo ? checksOf(todo, goal.contract) : [])];
  const edits = await inspectProtected(site, { approved, before, candidate: work.candidate.tree }, [
    ...new Set(checks),
  ]);
  return edits && { ...edits, approved };
}

/** A broken check's run without the turn's work. For a merge that is the merge, with either side of its conflicts. */
async function runOnBase(
  { repo, goal }: Site,
  checker: Checker,
  command: string,
  work: Work,
): Promise<Evidence | null> {
  const { candidate, merge, before } = work;
  if (!goal.head) return null;
  if (!merge) return checker.run(goal.head, command, "base");
  const withSide = async (side: string): Promise<Evidence> => {
    const tree = await withFilesOf(repo, before, side, merge.conflicts);
    return checker.run(await repo.commit(tree, [candidate.commit], "chore: the merge alone\n"), command, "base");
  };
  const ours = await withSide(goal.head.commit);
  return passed(ours) ? ours : withSide(merge.tip);
}

/** Before a turn is blamed for a check, the check runs again, and on the base too if it was proven. */
async function runChecks(
  site: Site,
  checker: Checker,
  todo: Todo | null,
  claim: Claim,
  work: Work,
): Promise<CheckResult[]> {
  const [{ goal }, { candidate }] = [site, work];
  const guarding = guardingChecks(goal, todo, claim);
  const results: CheckResult[] = [];
  for (const command of checksToRun(goal, todo, claim)) {
    const isProven = provenCriteria(goal).some(({ check }) => check === command);
    const first = await checker.recallOrRun(candidate, command, "change");
    const isInDoubt = !passed(first) && (isProven || (guarding.includes(command) && !first.timedOut));
    const evidence = isInDoubt ? await checker.again(candidate, first) : first;
    const isBroken = isProven && evidence.purpose === "check" && !passed(evidence);
    results.push({ evidence, onBase: isBroken ? await runOnBase(site, checker, command, work) : null });
    if (evidence.purpose === "setup") break;
  }
  return results;
}

/**
 * Gathers the facts that the kernel judges a claim by. It decides nothing.
 * The work of a turn that only asks is looked into no further than its own change to protected files calls for.
 */
export async function verifyChange(
  site: Site,
  workplace: () => Workplace,
  turn: Turn,
  said: Claim | "ask",
  work: Work,
): Promise<Verification> {
  const { goal } = site;
  const { own, before: _before, ...found } = work;
  const claim = said === "ask" ? "done" : said;
  const [strayLinks, leaks] = await both(strayLinksIn(site, workplace, work), leaksIn(site, ...own, work.changed));
  const change = { ...found, strayLinks, leaks };
  const { todo, fault } = await site.store.consider(goal.id, site.caller, (state) => ({
    todo: state.todoOf(turn),
    fault: unfit(state, turn, claim, change),
  }));
  const checker = new Checker(site, () => workplace().check);
  const seen: Verification = {
    ...change,
    ...{ basis: basisOf(goal, todo), unfit: fault, runs: checker.runs },
    ...{ failedSetup: null, checks: [], testChange: null },
  };
  if (fault) return seen;

  const edits = await inspect(site, todo, work);
  if (said === "ask" && !edits?.files.some((file) => work.changed.includes(file))) return seen;
  if (edits?.breaches.length) return { ...seen, testChange: await testChangeOf(site, edits, work.candidate, null) };

  const checks = await runChecks(site, checker, todo, claim, work);
  const runs = checks.map(({ evidence }) => evidence);
  // With no check to run, a change that breaks setup or cannot be checked out would still stop every later turn of the runner.
  const isUntried = runs.length === 0 && turn.host !== null;
  const failedSetup = isUntried
    ? await checker.prepare(work.candidate, "change")
    : runs.find((run) => run.purpose === "setup");
  if (failedSetup) return { ...seen, failedSetup };

  const failing = edits && (await failingWhenApproved(site, checker, edits, work.candidate, runs.filter(passed)));
  const isForOwner = edits && (failing || said === "ask");
  return { ...seen, checks, testChange: isForOwner ? await testChangeOf(site, edits, work.candidate, failing) : null };
}
