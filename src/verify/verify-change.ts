import { dirname, isAbsolute, resolve } from "node:path";
import { passed, type Snapshot } from "../kernel/evidence.ts";
import {
  basisOf,
  type Change,
  type CheckResult,
  type Claim,
  checksToRun,
  unfit,
  type Verification,
} from "../kernel/judge.ts";
import { isWithin } from "../kernel/paths.ts";
import { provenCriteria } from "../kernel/proof.ts";
import type { Turn } from "../kernel/turn.ts";
import { Checker } from "./checker.ts";
import type { Site } from "./site.ts";
import type { Workplace } from "./workplace.ts";

/** Before a turn is blamed for breaking what was proven, the check runs again, and then on the base. */
async function confirm(checker: Checker, candidate: Snapshot, base: Snapshot, command: string): Promise<CheckResult> {
  const again = await checker.run(candidate, command, "again");
  if (again.purpose === "setup") return { evidence: again, onBase: null };
  if (!passed(again)) return { evidence: again, onBase: await checker.run(base, command, "base") };
  again.flaky = true;
  return { evidence: again, onBase: null };
}

async function strayLinksIn({ repo, home, goal }: Site, { check }: Workplace, change: Change): Promise<string[]> {
  return (await repo.linksAmong(change.candidate.tree, change.changed)).flatMap(([path, target]) => {
    const end = resolve(check.folder, dirname(path), target);
    const staysInTree = !isAbsolute(target) && isWithin(end, check.folder);
    return !staysInTree && (isWithin(end, home) || isWithin(end, goal.project)) ? [path] : [];
  });
}

/** Gathers the facts that the kernel judges a claim by. It decides nothing. */
export async function verifyChange(
  site: Site,
  workplace: Workplace,
  turn: Turn,
  claim: Claim,
  work: Change,
): Promise<Verification> {
  const { goal } = site;
  const change = { ...work, strayLinks: await strayLinksIn(site, workplace, work) };
  const { todo, fault } = await site.store.consider(goal.id, site.caller, (state) => ({
    todo: turn.todo === null ? null : state.todo(turn.todo),
    fault: unfit(state, turn, claim, change),
  }));
  const checker = new Checker(site, workplace.check);
  const seen: Verification = {
    ...change,
    basis: basisOf(goal, todo),
    unfit: fault,
    failedSetup: null,
    checks: [],
    runs: checker.runs,
  };
  if (fault) return seen;

  const commands = checksToRun(goal, todo, claim);
  const proven = provenCriteria(goal).map(({ check }) => check);
  // With no check to run, a change that breaks setup or cannot be checked out would still stop every later turn of the runner.
  if (commands.length === 0 && turn.host !== null) {
    return { ...seen, failedSetup: (await checker.prepare(change.candidate, "change")) ?? null };
  }
  for (const command of commands) {
    const evidence = await checker.recallOrRun(change.candidate, command, "change");
    const isBroken = evidence.purpose === "check" && !passed(evidence) && proven.includes(command);
    const result =
      isBroken && goal.head ? await confirm(checker, change.candidate, goal.head, command) : { evidence, onBase: null };
    if (result.evidence.purpose === "setup") return { ...seen, failedSetup: result.evidence };
    seen.checks.push(result);
  }
  return seen;
}
