import { benchmark } from "../../capabilities/benchmark/benchmark.ts";
import { RUNS } from "../../capabilities/benchmark/measuring.ts";
import { KINDS } from "../../capabilities/benchmark/requirement.ts";
import { ATTEMPTS, criterionFor, type Data, type Settings, startOf } from "../../capabilities/benchmark/state.ts";
import { resettled } from "../../capabilities/benchmark/step.ts";
import { criterionOf } from "../../kernel/capability/capability.ts";
import { badInput } from "../../kernel/errors.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { amend } from "../../kernel/transitions/amend.ts";
import { engage, takeProposals } from "../../kernel/transitions/proposals.ts";
import { writePages } from "../../operations/capability/pages.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { choice, given, optional, text, whole } from "../../operations/fields.ts";
import { findGoal } from "../../operations/find.ts";
import { defineOperation, type Parsed } from "../../operations/operation.ts";
import { repositoryOf } from "../../operations/site.ts";
import { write } from "../../operations/write.ts";
import { panelsText } from "../../views/panels-text.ts";
import { PACK_RUN, type PackRun, packFields, runPack } from "../run-pack.ts";
import { methodFields, methodOf, requirementOf, tolerance } from "./fields.ts";

/** With fewer, a goal's later and stricter comparisons could show nothing. */
const FEWEST_RUNS = 10;

const fields = {
  kind: choice("What the goal's work must be, against its base", KINDS),
  objective: optional(
    text("OBJECTIVE", "Begin a new goal for this, and run it (default: add to your goal)", SIZE.objective),
  ),
  ...methodFields,
  runs: optional(whole(`Runs of each side, at least ${FEWEST_RUNS} (default ${RUNS.usual})`, FEWEST_RUNS, RUNS.most)),
  tolerance,
  attempts: optional(whole(`Turns to spend on a miss before asking you (default ${ATTEMPTS})`, 1, 100)),
  ...packFields,
};
type Input = Parsed<typeof fields>;

/** The criterion's text and the settings change in one write, so that neither requirement's proof stands for the other. */
function settle(state: GoalState, settings: Settings): void {
  const { goal } = state;
  const criterion = criterionFor(settings.requirement);
  if (goal.capability?.name === benchmark.name) {
    const held = criterionOf(goal);
    goal.capability.criterion = criterion;
    amend(state, {
      criteria: goal.contract.criteria.map((each) => (each === held ? { ...each, text: criterion } : each)),
    });
  }
  engage(state, { name: benchmark.name, criterion, leads: false, data: startOf(settings, false) });
  const { data, revision = 0 } = goal.capability ?? {};
  const proposals = resettled(data as Data, settings);
  const seen = { revision, tree: goal.head?.tree ?? null, runs: [], ended: [], heard: [], step: null };
  if (proposals) takeProposals(state, seen, { ...proposals, monitors: [], effects: [] });
}

async function addToGoal(context: Context, input: Input, settings: Settings): Promise<Shown> {
  const stray = Object.keys(given(input)).find((key) => key in packFields);
  if (stray !== undefined)
    throw badInput(
      "bad_usage",
      `--${stray.replaceAll("_", "-")} is for a new goal, and no OBJECTIVE is given.`,
      "Give one, or name your goal with --goal and give that flag to pawl goal edit or pawl run.",
    );
  const { id, project } = await findGoal(context);
  repositoryOf(context, project);
  await write(context, id, (state) => settle(state, settings));
  await writePages(context, benchmark.name, project, id);
  return (await shownOf({ ...context, goal: id }, benchmark)).shown;
}

export const benchmarkRequire = defineOperation({
  ...PACK_RUN,
  summary: "Make faster than the base, or no slower, a criterion of a goal",
  fields,
  positional: ["kind", "objective"],
  example: 'pawl benchmark require faster "Speed up the parser" --command "node bench.js" --check "npm test"',
  run(context: Context, input: Input): Promise<Shown | PackRun> {
    const { kind, objective, attempts = ATTEMPTS } = input;
    const settings = { requirement: requirementOf(kind, input.tolerance), method: methodOf(input), attempts };
    if (objective === undefined) return addToGoal(context, input, settings);
    // Being faster is the work itself. Being no slower is a condition on other work.
    const data = startOf(settings, kind === "no-slower");
    return runPack(context, input, benchmark, async () => ({
      objective,
      criterion: criterionFor(settings.requirement),
      data,
    }));
  },
  text: (shown: Shown | PackRun, t: Translator): string =>
    "stop" in shown ? PACK_RUN.text(shown, t) : `${panelsText(shown.panels)}\n\nNext: pawl run --goal ${shown.goal}`,
  isNotNow: (shown: Shown | PackRun): boolean => "stop" in shown && PACK_RUN.isNotNow(shown),
});
