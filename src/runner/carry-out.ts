import { BATCH_SIZE, POLICIES } from "../kernel/attention.ts";
import { badInput } from "../kernel/errors.ts";
import { PATIENCE, SIZE } from "../kernel/limits.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import type { Context } from "../operations/context.ts";
import { choice, number, optional, toggle } from "../operations/fields.ts";
import { firstCards } from "../operations/inbox/cards.ts";
import { decidedUnasked } from "../operations/inbox/log.ts";
import type { Parsed } from "../operations/operation.ts";
import { presentGoal, presentTodo } from "../operations/present.ts";
import { reviewersNamed, runnerFields } from "../operations/runner-fields.ts";
import { look } from "../operations/write.ts";
import type { Reader } from "../store/reader.ts";
import { gateJson } from "../views/gate-json.ts";
import type { RunJson, Stop } from "../views/run-text.ts";
import { turnJson, usageJson } from "../views/turn-json.ts";
import type { Roster } from "./roster.ts";
import type { Run } from "./run-state.ts";
import { Scheduler } from "./serve.ts";

/** What every command that runs turns takes. */
export const runFields = {
  ...runnerFields,
  turns: optional(number("N", "Stop after this many turns", { min: 1, max: 1_000_000, whole: true })),
  watch: toggle("Keep running: sleep through every wait, and wake for new work"),
  with_uncommitted: toggle("Start from your files as they are, not from HEAD"),
  yes: toggle("Accept Pawl's offers: the proposed check, copying .env, git init"),
  policy: optional(
    choice("With --consumer ai: any_default takes the defaults of high and irreversible questions too", POLICIES),
  ),
};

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

/** Serves the goals that `gather` finds until none can move, and says how they stand. */
export async function carryOut(
  context: Context,
  input: Parsed<typeof runFields>,
  gather: (run: Run) => Promise<Roster>,
): Promise<RunJson> {
  if (input.policy === "any_default" && context.consumer !== "ai") {
    const message = "--policy any_default is for a run that nobody attends.";
    throw badInput("bad_usage", message, "Add --consumer ai, or leave it out.");
  }
  const began = { at: Date.now(), inStore: await context.store.read(async ({ now }) => now) };
  const run: Run = {
    context: { ...context, report: warningOnce(context.report) },
    ledger: {
      turnsLeft: input.turns ?? Number.POSITIVE_INFINITY,
      turns: [],
      total: 0,
      usage: NO_USAGE,
      verifying: new Map(),
    },
    parallel: input.parallel ?? null,
    watch: input.watch ?? false,
    policy: input.policy ?? "safe_only",
    reviewer: reviewersNamed(input)[0] ?? null,
    turnTimeoutMs: input.turn_timeout ?? PATIENCE.turnMs,
    withUncommitted: input.with_uncommitted ?? false,
    offer: async (question) => input.yes === true || ((await context.confirm?.(question)) ?? false),
  };
  const roster = await gather(run);
  return summarize(run, roster, await new Scheduler(run, roster, input).serve(), began);
}
