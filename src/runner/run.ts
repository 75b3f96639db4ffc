import { BATCH_SIZE } from "../kernel/attention.ts";
import { badInput } from "../kernel/errors.ts";
import type { Goal } from "../kernel/goal.ts";
import { PATIENCE, SIZE } from "../kernel/limits.ts";
import { addUsage, NO_USAGE } from "../kernel/turn.ts";
import type { Context } from "../operations/context.ts";
import { duration, given, number, optional, text, toggle } from "../operations/fields.ts";
import { newGoalFields } from "../operations/goal/add.ts";
import { firstCards } from "../operations/inbox/cards.ts";
import { flagOf } from "../operations/input.ts";
import { defineOperation, type Parsed } from "../operations/operation.ts";
import { presentGoal, presentTodo } from "../operations/present.ts";
import { look } from "../operations/write.ts";
import { endOrphans } from "../providers/run-process.ts";
import { type RunJson, runText, type Stop } from "../views/run-text.ts";
import { turnJson, usageJson } from "../views/turn-json.ts";
import { begin } from "./begin.ts";
import { chooseHost, hostFields, requireCostIsReported } from "./choose-host.ts";
import { existingGoals, goalForObjective } from "./goals-to-serve.ts";
import type { Run, Served } from "./run-state.ts";
import { serve } from "./serve.ts";

const fields = {
  ...newGoalFields,
  objective: optional(
    text("OBJECTIVE", "What is to be achieved. Without it, the project's goals go on", SIZE.objective),
  ),
  ...hostFields,
  turns: optional(number("N", "Stop after this many turns", { min: 1, max: 1_000_000, whole: true })),
  turn_timeout: optional(duration("How long one turn may take (default 30m)")),
  with_uncommitted: toggle("Start from your files as they are, not from HEAD"),
  yes: toggle("Accept Pawl's offers: the proposed check, copying .env, git init"),
};
type Input = Parsed<typeof fields>;

async function goalsOf(run: Run, input: Input): Promise<Goal[]> {
  const { objective } = input;
  if (objective !== undefined) {
    const vet = async (same: Goal | undefined): Promise<void> => {
      const cap = input.max_cost === undefined ? (same?.quota.maxCostUsd ?? null) : input.max_cost;
      requireCostIsReported(await chooseHost(run.context, input, same?.host ?? null), cap);
    };
    return [await goalForObjective(run, { ...input, objective }, vet)];
  }
  const stray = Object.keys(given(input)).find((name) => name in newGoalFields);
  if (stray === undefined) return existingGoals(run.context);
  const hint =
    stray === "id"
      ? "To run a goal that exists, use --goal ID."
      : `Give an objective too, or change a goal with: pawl goal edit ${flagOf(stray)} …`;
  throw badInput("bad_usage", `${flagOf(stray)} describes a new goal, and there is no objective.`, hint);
}

async function summarize(run: Run, goals: readonly Goal[], stop: Stop, began: number): Promise<RunJson> {
  const { context, turns } = run;
  const result: RunJson = {
    ...{ stop, turns: turns.map(turnJson), goals: [], todos: [], cards: [] },
    usage: usageJson(turns.map(({ usage }) => usage).reduce(addUsage, NO_USAGE)),
    duration_ms: Date.now() - began,
  };
  for (const { id } of goals) {
    const worked = [...new Set(turns.flatMap(({ goalId, todo }) => (goalId === id && todo ? [todo] : [])))];
    result.goals.push((await look(context, id, presentGoal)).goal);
    result.todos.push(
      ...(await look(context, id, (state) => state.rows("todo", worked).map((todo) => presentTodo(state, todo).todo))),
    );
    result.cards.push(
      ...(await context.store.read((reader) => firstCards(reader, id, BATCH_SIZE - result.cards.length))).cards,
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
    const began = Date.now();
    const run: Run = {
      context: { ...context, report: warningOnce(context.report) },
      turns: [],
      turnsLeft: input.turns ?? Number.POSITIVE_INFINITY,
      turnTimeoutMs: input.turn_timeout ?? PATIENCE.turnMs,
      withUncommitted: input.with_uncommitted ?? false,
      offer: async (question) => input.yes === true || ((await context.confirm?.(question)) ?? false),
    };
    const goals = await goalsOf(run, input);
    const served: Served[] = [];
    for (const goal of goals) {
      const host = await chooseHost(context, input, goal.host);
      if (goal.status === "active") requireCostIsReported(host, goal.quota.maxCostUsd);
      served.push({ id: goal.id, host, hasProbed: false });
    }
    await endOrphans(context.home);
    for (const goal of served) await begin(run, goal);
    return summarize(run, goals, await serve(run, served), began);
  },
  text: runText,
  isNotNow: ({ stop }: RunJson): boolean => stop !== "done",
});
