import { BATCH_SIZE, POLICIES } from "../kernel/attention.ts";
import { badInput } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import { PATIENCE, SIZE } from "../kernel/limits.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import { chooseHosts } from "../operations/choose-host.ts";
import type { Context } from "../operations/context.ts";
import { choice, given, number, optional, text, toggle } from "../operations/fields.ts";
import { projectOf } from "../operations/find.ts";
import { newGoalFields } from "../operations/goal/add.ts";
import { firstCards } from "../operations/inbox/cards.ts";
import { decidedUnasked } from "../operations/inbox/log.ts";
import { flagOf } from "../operations/input.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { presentGoal, presentTodo } from "../operations/present.ts";
import { hostsNamed, runnerFields } from "../operations/runner-fields.ts";
import { look } from "../operations/write.ts";
import { endOrphans } from "../providers/run-process.ts";
import type { Reader } from "../store/reader.ts";
import { gateJson } from "../views/gate-json.ts";
import { type RunJson, runText, type Stop } from "../views/run-text.ts";
import { turnJson, usageJson } from "../views/turn-json.ts";
import { begin } from "./begin.ts";
import { existingGoals, goalForObjective } from "./goals-to-serve.ts";
import { healBranches } from "./recover.ts";
import { Roster } from "./roster.ts";
import type { Run } from "./run-state.ts";
import { Scheduler } from "./serve.ts";

const fields = {
  ...newGoalFields,
  objective: optional(
    text("OBJECTIVE", "What is to be achieved. Without it, the project's goals go on", SIZE.objective),
  ),
  ...runnerFields,
  turns: optional(number("N", "Stop after this many turns", { min: 1, max: 1_000_000, whole: true })),
  watch: toggle("Keep running: sleep through every wait, and wake for new work"),
  all_projects: toggle("Serve the goals of every project"),
  with_uncommitted: toggle("Start from your files as they are, not from HEAD"),
  yes: toggle("Accept Pawl's offers: the proposed check, copying .env, git init"),
  policy: optional(
    choice("With --consumer ai: any_default takes the defaults of high and irreversible questions too", POLICIES),
  ),
};
type Input = Parsed<typeof fields>;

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
      await chooseHosts(run.context, input, same, cap);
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
  const goals = await goalsOf(run, input, isOpen && !withUncommitted);
  const { root } = await context.store.read((reader) => projectOf(context, reader));
  const roster = new Roster(isOpen ? ({ project }: Goal): boolean => input.all_projects || project === root : null);
  for (const goal of goals) {
    roster.add(goal, await chooseHosts(context, input, goal, goal.status === "active" ? goal.quota.maxCostUsd : null));
  }
  await endOrphans(context.home);
  if (isOpen) await healBranches(context, input.all_projects ? null : root);
  for (const { id, hosts } of roster.members.values()) if (hosts) await begin(run, id, hosts);
  return roster;
}

/** By this machine's clock, and by the store's. */
type Began = { at: number; inStore: number };

/** A person gets one batch. An AI consumer gets none to answer, and is told all that waits. */
async function gatesOfRun(
  { consumer, t }: Context,
  reader: Reader,
  goals: string[],
  since: number,
): Promise<Pick<RunJson, "cards" | "overflow" | "deferred" | "applied">> {
  const isAi = consumer === "ai";
  const { cards, overflow } = await firstCards(
    reader,
    t,
    { goals, withSnoozed: isAi },
    isAi ? SIZE.deferred : BATCH_SIZE,
  );
  const applied = (await decidedUnasked(reader, goals, since - 1))
    .slice(0, SIZE.deferred)
    .map((gate) => gateJson(gate, t));
  return { cards: isAi ? [] : cards, overflow, deferred: isAi ? cards : [], applied };
}

async function summarize({ context, ledger }: Run, roster: Roster, stop: Stop, began: Began): Promise<RunJson> {
  const { turns } = ledger;
  const result: RunJson = {
    ...{ stop, turns: turns.map(turnJson), total: ledger.total, goals: [], todos: [] },
    ...(await context.store.read((reader) => gatesOfRun(context, reader, [...roster.members.keys()], began.inStore))),
    usage: usageJson(ledger.usage),
    duration_ms: Date.now() - began.at,
  };
  for (const id of roster.members.keys()) {
    const worked = [...new Set(turns.flatMap(({ goalId, todo }) => (goalId === id && todo ? [todo] : [])))];
    result.goals.push((await look(context, id, presentGoal)).goal);
    result.todos.push(
      ...(await look(context, id, (state) => state.rows("todo", worked).map((todo) => presentTodo(state, todo).todo))),
    );
  }
  return result;
}

/** A run meets the same condition at every step, and says so once. */
function warningOnce(report: Context["report"]): Context["report"] {
  const said = new Set<string>();
  return (progress) => {
    if (progress.type === "warning") {
      if (said.has(progress.text)) return;
      if (said.size >= SIZE.list) said.clear();
      said.add(progress.text);
    }
    report(progress);
  };
}

export const run = defineOperation({
  summary: "Run agents in bounded turns until a goal is proven done, or needs you",
  who: "owner",
  writes: true,
  // A dead runner's turn is finished, not merely ended.
  leavesLeases: true,
  stoppable: true,
  fields,
  positional: ["objective"],
  example: 'pawl run "Make the failing tests pass" --check "npm test"',
  async run(context: Context, input: Input): Promise<RunJson> {
    if (input.policy === "any_default" && context.consumer !== "ai") {
      const message = "--policy any_default is for a run that nobody attends.";
      throw badInput("bad_usage", message, "Add --consumer ai, or leave it out.");
    }
    const began = { at: Date.now(), inStore: await context.store.read(async ({ now }) => now) };
    const [, , reviewer] = hostsNamed(input);
    const run: Run = {
      context: { ...context, report: warningOnce(context.report) },
      ledger: {
        turnsLeft: input.turns ?? Number.POSITIVE_INFINITY,
        turns: [],
        total: 0,
        usage: NO_USAGE,
        verifying: new Map(),
      },
      parallel: input.parallel ?? 1,
      watch: input.watch ?? false,
      policy: input.policy ?? "safe_only",
      reviewer: reviewer ? { name: reviewer, command: input.reviewer_command ?? null } : null,
      turnTimeoutMs: input.turn_timeout ?? PATIENCE.turnMs,
      withUncommitted: input.with_uncommitted ?? false,
      offer: async (question) => input.yes === true || ((await context.confirm?.(question)) ?? false),
    };
    const roster = await rosterOf(run, input);
    return summarize(run, roster, await new Scheduler(run, roster, input).serve(), began);
  },
  text: runText,
  isNotNow: ({ stop }: RunJson): boolean => stop !== "done",
});
