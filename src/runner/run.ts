import { type LoopJson, loopText } from "../capabilities/evolve/summary.ts";
import { badInput } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import { chooseHosts, choosePanel } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { engageLoop, loopOf } from "../operations/evolve/loop.ts";
import { given, optional, text, toggle } from "../operations/fields.ts";
import { projectOf } from "../operations/find.ts";
import { newGoalFields } from "../operations/goal/add.ts";
import { flagOf } from "../operations/input.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { reviewersNamed } from "../operations/runner-fields.ts";
import { warnOfGoalsElsewhere } from "../operations/share/elsewhere.ts";
import { endOrphans } from "../providers/process/run-process.ts";
import { type RunJson, runText } from "../views/run-text.ts";
import { begin } from "./begin.ts";
import { carryOut, runFields } from "./carry-out.ts";
import { existingGoals, goalForObjective } from "./goals-to-serve.ts";
import { healBranches } from "./recover.ts";
import { Roster } from "./roster.ts";
import type { Run } from "./run-state.ts";

const fields = {
  ...newGoalFields,
  objective: optional(
    text("OBJECTIVE", "What is to be achieved. Without it, the project's goals go on", SIZE.objective),
  ),
  ...runFields,
  review: toggle("When the work is done, review it and fix what is found, until it is clean"),
  all_projects: toggle("Serve the goals of every project"),
};
type Input = Parsed<typeof fields>;

export interface Ran extends RunJson {
  /** For each of the goals that is reviewed and fixed in rounds. */
  reviews: LoopJson[];
}

/** The goals that a run begins with. One that takes goals as they come begins with none. */
async function goalsOf(run: Run, input: Input, isOpen: boolean): Promise<Goal[]> {
  const { objective } = input;
  if (input.all_projects && (objective !== undefined || run.context.goal !== null || run.withUncommitted)) {
    const hint = "Leave out the objective, --goal and --with-uncommitted, which are about one project.";
    throw badInput("bad_usage", "--all-projects serves the goals that exist, in every project.", hint);
  }
  if (objective !== undefined) {
    const vet = async (same: Goal | undefined): Promise<void> => {
      const cap = input.max_cost === undefined ? (same?.quota.maxCostUsd ?? null) : input.max_cost;
      const [{ choice }] = await chooseHosts(run.context, input, same, cap);
      if (input.review) await choosePanel(run.context, reviewersNamed(input), choice, cap);
    };
    return [await goalForObjective(run, { ...input, objective }, vet)];
  }
  const stray = Object.keys(given(input)).find((name) => name in newGoalFields);
  if (stray === undefined) return isOpen ? [] : existingGoals(run.context);
  const hint =
    stray === "id"
      ? "To run a goal that exists, use --goal ID."
      : `Give an objective too, or change a goal with: pawl goal edit ${flagOf(stray)} …`;
  throw badInput("bad_usage", `${flagOf(stray)} describes a new goal, and there is no objective.`, hint);
}

async function rosterOf(run: Run, input: Input): Promise<Roster> {
  const { context, watch, withUncommitted } = run;
  const isOpen = input.all_projects === true || (watch && input.objective === undefined && context.goal === null);
  if (input.review && isOpen)
    throw badInput("bad_usage", "--review is for the goals that a run begins with.", "Name one with --goal ID.");
  if (input.objective === undefined && !input.all_projects) await warnOfGoalsElsewhere(context);
  const goals = await goalsOf(run, input, isOpen && !withUncommitted);
  const { root } = await context.store.read((reader) => projectOf(context, reader));
  const roster = new Roster(isOpen ? ({ project }: Goal): boolean => input.all_projects || project === root : null);
  for (const goal of goals) {
    const hosts = await chooseHosts(context, input, goal, goal.status === "active" ? goal.quota.maxCostUsd : null);

    await engageLoop(context, goal, {
      reviewers: reviewersNamed(input),
      worker: hosts[0].choice,
      isAsked: input.review === true,
    });
    roster.add(goal, hosts);
  }
  await endOrphans(context.home);
  if (isOpen) await healBranches(context, input.all_projects ? null : root);
  for (const { id, hosts } of roster.members.values()) if (hosts) await begin(run, id, hosts);
  return roster;
}

export const run = defineOperation({
  summary: "Run agents in bounded turns until a goal is proven done, or needs you",
  who: "owner",
  writes: true,
  // A dead runner's turn is finished, not merely ended.
  leavesLeases: true,
  stoppable: true,
  waitsForStore: ({ watch }: Input): boolean => watch === true,
  fields,
  positional: ["objective"],
  example: 'pawl run "Make the failing tests pass" --check "npm test"',
  async run(context: Context, input: Input): Promise<Ran> {
    const result = await carryOut(context, input, (run) => rosterOf(run, input));
    const reviews = await Promise.all(result.goals.map(({ id }) => loopOf(context, id)));
    return { ...result, reviews: reviews.flatMap((review) => review ?? []) };
  },
  // A run whose answer a key kept may be from before `reviews` existed.
  text: (ran: Ran, t: Translator): string => runText(ran, t, (ran.reviews ?? []).map(loopText)),
  isNotNow: ({ stop }: RunJson): boolean => stop !== "done",
});
