import { couldNotStart, type Evidence, passed, type Snapshot } from "../kernel/evidence.ts";
import { hasMergedBase } from "../kernel/goal.ts";
import { criteriaToLand } from "../kernel/landing.ts";
import { SIZE } from "../kernel/limits.ts";
import type { Survey, SurveyPlan } from "../kernel/transitions/survey.ts";
import type { Stage } from "../views/progress.ts";
import { Checker } from "./checker.ts";
import { showWork } from "./show-work.ts";
import type { Site } from "./site.ts";
import { weakenedIn } from "./test-change.ts";
import type { Workplace } from "./workplace.ts";

/** Runs a survey's checks on the goal's start and on its newest tree. */
export async function runSurvey(
  site: Site,
  workplace: Workplace,
  plan: SurveyPlan,
  start: Snapshot,
  head: Snapshot,
): Promise<Survey> {
  const checker = new Checker(site, () => workplace.check);
  const { goal } = site;
  const expected = plan.afresh ? [] : criteriaToLand(goal).map(({ check }) => check);
  const runAll = async (snapshot: Snapshot, commands: Iterable<string>, stage: Stage): Promise<Evidence[]> => {
    const runs: Evidence[] = [];
    for (const command of commands) {
      const known = checker.runs.findLast(
        ({ tree, purpose, command: ran }) => tree === snapshot.tree && purpose === "check" && ran === command,
      );
      const first =
        known ??
        (await (plan.afresh ? checker.run(snapshot, command, stage) : checker.recallOrRun(snapshot, command, stage)));
      // A flake must not undo the ratchet, nor send a goal that is finished back to planning.
      const isInDoubt = !known && !passed(first) && snapshot === head && expected.includes(command);
      const run = isInDoubt ? await checker.again(snapshot, first) : first;
      runs.push(run);
      if (run.purpose === "setup") break;
    }
    return runs;
  };
  const isCheck = ({ purpose }: Evidence): boolean => purpose === "check";
  const isAtStart = start.tree === head.tree;

  const onStart = await runAll(start, plan.onStart, "start");
  // A check that cannot start there may be one whose script an earlier todo has written since.
  const dead = onStart
    .filter(isCheck)
    .filter(couldNotStart)
    .map(({ command }) => command);
  const isSetupKnownBroken = isAtStart && !onStart.every(isCheck);
  const stage = isAtStart ? "start" : "newest";
  const onHead = isSetupKnownBroken ? onStart : await runAll(head, new Set([...plan.onHead, ...dead]), stage);
  const failedSetup =
    onHead.length === 0 && plan.afresh ? await checker.prepare(head, stage) : onHead.find((run) => !isCheck(run));
  return {
    ...plan,
    startRuns: onStart.filter(isCheck),
    headRuns: onHead.filter(isCheck),
    failedSetup: failedSetup ?? null,
    isMergesFault: failedSetup !== undefined && hasMergedBase(goal) && !(await checker.prepare(start, "start")),
    testChange: failedSetup ? null : await weakenedIn(site, checker, head, onHead.filter(passed)),
    preview: plan.wantsPreview ? { tree: head.tree, text: await showWork(site, head.tree, SIZE.previewBytes) } : null,
    runs: checker.runs,
  };
}
