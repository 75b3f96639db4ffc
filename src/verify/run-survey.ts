import { couldNotStart, type Evidence, type Snapshot } from "../kernel/evidence.ts";
import type { Survey, SurveyPlan } from "../kernel/transitions/survey.ts";
import type { Stage } from "../views/progress.ts";
import { Checker } from "./checker.ts";
import type { Site } from "./site.ts";
import type { Workplace } from "./workplace.ts";

/** Runs a survey's checks on the goal's start and on its newest tree. */
export async function runSurvey(
  site: Site,
  workplace: Workplace,
  plan: SurveyPlan,
  start: Snapshot,
  head: Snapshot,
): Promise<Survey> {
  const checker = new Checker(site, workplace.check);
  const runAll = async (snapshot: Snapshot, commands: Iterable<string>, stage: Stage): Promise<Evidence[]> => {
    const runs: Evidence[] = [];
    for (const command of commands) {
      const known = checker.runs.find(
        ({ tree, purpose, command: ran }) => tree === snapshot.tree && purpose === "check" && ran === command,
      );
      const run =
        known ??
        (await (plan.afresh ? checker.run(snapshot, command, stage) : checker.recallOrRun(snapshot, command, stage)));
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
    runs: checker.runs,
  };
}
