import { LIMITS } from "../capabilities/evolve/finding.ts";
import type { Settings } from "../capabilities/evolve/loop.ts";
import { panelOf } from "../capabilities/evolve/reviewers.ts";
import { type EvolveStop, isSuccess, UNTILS } from "../capabilities/evolve/stop-rule.ts";
import { type LoopJson, loopText } from "../capabilities/evolve/summary.ts";
import { badInput } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, quoted, some } from "../kernel/text.ts";
import { chooseHosts, choosePanel } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { engageLoop, loopOf, startLoop } from "../operations/evolve/loop.ts";
import { commitOf, forkOf, partsToReview } from "../operations/evolve/target.ts";
import { choice, given, glob, id, number, optional, repeated, text } from "../operations/fields.ts";
import { findGoal } from "../operations/find.ts";
import { addGoal, newGoalFields, vetGoal } from "../operations/goal/add.ts";
import { applyFlags } from "../operations/goal/edit.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { reviewersNamed } from "../operations/runner-fields.ts";
import { repositoryOf } from "../operations/site.ts";
import { endOrphans } from "../providers/process/run-process.ts";
import { filesOf } from "../verify/capability-files.ts";
import { type RunJson, runText, type Stop } from "../views/run-text.ts";
import { begin } from "./begin.ts";
import { carryOut, runFields } from "./carry-out.ts";
import { likelyCheck, proposeCheck, requireCommit } from "./first-hour.ts";
import { projectGoals } from "./goals-to-serve.ts";
import { loopToGoOn } from "./loop-to-go-on.ts";
import { Roster } from "./roster.ts";
import type { Run } from "./run-state.ts";

const { objective: _objective, ...goalFields } = newGoalFields;

const fields = {
  path: repeated(glob("Files to review (default: all)")),
  since: optional(text("REV", "Review only what has changed since this commit or branch", SIZE.title)),
  until: optional(
    choice("clean: two quiet rounds (default). resolved: none is open. ask: a card after each round", UNTILS),
  ),
  max_rounds: optional(
    number("N", `Stop after this many rounds (default ${LIMITS.rounds})`, { min: 1, max: 100, whole: true }),
  ),
  ...goalFields,
  id: optional(id("ID", "The goal's name, or the goal to go on with (default: evolve)")),
  scope: repeated(glob("Files that fixes may change (default: --path, and tests)")),
  ...runFields,
  parallel: optional(
    number("N", `Run up to this many turns at once (default and at most ${SIZE.liveErrands})`, {
      min: 1,
      max: 32,
      whole: true,
    }),
  ),
};
type Input = Parsed<typeof fields>;

export interface Evolved extends Omit<RunJson, "stop">, Omit<LoopJson, "stop"> {
  /** Or what stopped the run before the loop could say, such as `throttled`. */
  stop: EvolveStop | Exclude<Stop, "done" | "operator_gate">;
}

/** A fix is best shown by a new test, wherever the project keeps those. */
const TESTS = ["**/{test,tests,__tests__,spec}/**", "**/*[._]{test,spec}.*", "**/test_*"];

function scopeOf({ scope, path }: Input): string[] | undefined {
  return scope ?? (path?.some((glob) => !glob.startsWith("!")) ? [...path, ...TESTS] : path);
}

async function checksFor(run: Run, project: string): Promise<string[]> {
  if (likelyCheck(run.context, project) !== undefined) return [await proposeCheck(run, project)];
  run.context.report({ type: "warning", text: "No --check was given, so only reviewers verify the fixes." });
  return [];
}

async function newGoal(
  run: Run,
  project: string,
  input: Input,
  settings: Pick<Settings, "panel"> & Partial<Settings>,
): Promise<string> {
  const { context } = run;
  const paths = input.path ?? [];
  const objective = clip(
    `Review and fix ${some(paths) || "the project"}${input.since ? ` since ${input.since}` : ""}`,
    SIZE.title,
  );
  const check = input.check ?? (input.end_check ? undefined : await checksFor(run, project));
  const wanted = { ...input, objective, check, scope: scopeOf(input), name: "evolve" };
  await vetGoal(context, wanted);
  await requireCommit(run, project);
  const repo = repositoryOf(context, project);
  const commit = run.withUncommitted ? (await repo.snapshot()).snapshot.commit : await commitOf(repo, "HEAD");
  const since = input.since === undefined ? null : await forkOf(repo, input.since, commit);
  if ((await partsToReview({ commit, since, paths }, filesOf({ repo, env: context.env }))).length === 0)
    throw badInput(
      "nothing_to_review",
      `Nothing has changed since ${quoted(input.since)}.`,
      "Name an earlier commit, or leave --since out.",
    );
  const { goal } = await addGoal({ ...context, key: undefined }, wanted, (state) =>
    startLoop(state, true, { ...settings, paths, since }),
  );
  context.report({ type: "note", text: `Goal ${goal.id}: ${objective}` });
  return goal.id;
}

async function rosterOf(run: Run, input: Input): Promise<Roster> {
  const { context } = run;
  const { project, goals } = await projectGoals(context);
  const earlier = await loopToGoOn(context, goals, input);
  const cap = input.max_cost === undefined ? (earlier?.quota.maxCostUsd ?? null) : input.max_cost;
  const hosts = await chooseHosts(context, input, earlier, cap);
  const [reviewers, worker] = [reviewersNamed(input), hosts[0].choice];
  const changes = given({ until: input.until, maxRounds: input.max_rounds });
  if (earlier && earlier.status !== "cancelled") {
    context.report({ type: "note", text: `Going on with ${earlier.id}: ${earlier.contract.objective}` });
    const goal = await applyFlags(context, earlier.id, { ...input, objective: "" });
    if (goal.contract.revision !== earlier.contract.revision)
      context.report({
        type: "warning",
        text: `These flags have changed its contract. See: pawl goal show ${goal.id}`,
      });
    await engageLoop(context, goal, {
      reviewers,
      worker,
      changes,
      isAsked: true,
    });
  }
  const id =
    earlier?.id ??
    (await newGoal(run, project, input, {
      ...changes,
      panel: panelOf(await choosePanel(context, reviewers, worker, cap)),
    }));
  await endOrphans(context.home);
  // A goal that is named, and done, catches up with its base branch.
  await begin({ ...run, context: { ...context, goal: id } }, id, hosts);
  const roster = new Roster(null);
  roster.add(await findGoal({ ...context, goal: id }), hosts);
  return roster;
}

export const evolve = defineOperation({
  summary: "Review, fix and verify, round by round, until the code is clean",
  who: "owner",
  writes: true,
  leavesLeases: true,
  stoppable: true,
  fields,
  example: 'pawl evolve --path "src/**" --check "npm test"',
  async run(context: Context, input: Input): Promise<Evolved> {
    const result = await carryOut(context, input, (run) => rosterOf(run, input));
    const [goal] = result.goals;
    const loop = goal && (await loopOf(context, goal.id));
    if (!loop) throw new Error("The goal has no loop.");
    if (goal.status === "cancelled")
      throw badInput("goal_cancelled", `The goal ${goal.id} is cancelled.`, "Start another with: pawl evolve --id ID");
    // The loop may have ended well while the goal waits on something else, and then that is why the run stopped.
    const own = isSuccess(loop.stop) === (result.stop === "done") ? loop.stop : null;
    const stop =
      result.stop === "done" ? (own ?? "accepted") : result.stop === "operator_gate" ? (own ?? "asked") : result.stop;
    return { ...result, ...loop, stop };
  },
  text: (evolved: Evolved, t: Translator): string =>
    runText({ ...evolved, stop: evolved.stop === "interrupted" ? "interrupted" : "operator_gate" }, t, [
      loopText(evolved),
      `Stop: ${evolved.stop}`,
    ]),
  isNotNow: ({ stop }: Evolved): boolean => !isSuccess(stop),
});
