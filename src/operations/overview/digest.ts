import { DAY, HOUR, iso } from "../../kernel/duration.ts";
import { type Goal, isFinished, lacksWork } from "../../kernel/goal.ts";
import { SIZE } from "../../kernel/limits.ts";
import { proofOf, standingOf, weakestProof } from "../../kernel/proof.ts";
import { costOf } from "../../kernel/spent.ts";
import { quoted } from "../../kernel/text.ts";
import { channels, interruptionsSince } from "../../store/outbox.ts";
import type { Reader } from "../../store/reader.ts";
import { spentBy } from "../../store/spending.ts";
import { type Digest, digestText, type Some } from "../../views/digest-text.ts";
import { gateJson } from "../../views/gate-json.ts";
import { landOrShow } from "../../views/goal-json.ts";
import type { Context } from "../context.ts";
import { optional, past } from "../fields.ts";
import { goalsInView } from "../find.ts";
import { readInbox } from "../inbox/list.ts";
import { decidedUnasked } from "../inbox/log.ts";
import { shown } from "../notify/channels.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { presentGoal } from "../present.ts";
import { look } from "../write.ts";

const fields = { since: optional(past("How far back (default: to your last digest, and at least 24h)")) };

function some<Row>(rows: Row[]): Some<Row> {
  return { rows: rows.slice(0, SIZE.page), total: rows.length };
}

/** Looking again within the hour shows the same stretch. A first look covers a week. */
async function sinceLastDigest({ store, caller, goal }: Context): Promise<number> {
  return store.register(caller, async (registry) => {
    const { now } = registry;
    const last = (await registry.shared()).digest ?? { since: now - 7 * DAY, at: now };
    const since = now - last.at < HOUR ? last.since : Math.min(last.at, now - DAY);
    // Only the owner's look at everything counts as having caught up.
    if (caller.role === "owner" && goal === null) await registry.share({ digest: { since, at: now } });
    return since;
  });
}

async function provenIn(
  reader: Reader,
  all: Goal[],
  since: number,
): Promise<Pick<Digest, "done" | "proven" | "claimed">> {
  const goals = all.filter((goal) => !lacksWork(goal));
  const proven: (Digest["proven"]["rows"][number] & { at: number })[] = [];
  let claimed = 0;
  for (const goal of goals) {
    const todos = await reader.todosDoneSince(goal.id, since);
    claimed += todos.filter(({ verified }) => !verified).length;
    if (goal.status === "done") continue;
    for (const { id, title, closedAt } of todos.filter(({ verified }) => verified))
      proven.push({ goal: goal.id, id, title, at: closedAt ?? 0 });
    for (const criterion of goal.contract.criteria.filter((each) => proofOf(goal, each) === "fresh")) {
      const { redAtStart, last } = standingOf(goal, criterion);
      const [run] = await reader.evidence(redAtStart && last ? [last.evidence] : []);
      if (run && run.at > since) proven.push({ goal: goal.id, id: criterion.id, title: criterion.text, at: run.at });
    }
  }
  const done = goals.filter(({ doneAt }) => (doneAt ?? 0) > since).sort((a, b) => (b.doneAt ?? 0) - (a.doneAt ?? 0));
  return {
    done: some(
      done.map((goal) => ({
        ...{ goal: goal.id, objective: goal.contract.objective },
        ...{ by: weakestProof(goal), next: landOrShow(goal) },
      })),
    ),
    proven: some(proven.sort((a, b) => b.at - a.at).map(({ at: _at, ...row }) => row)),
    claimed,
  };
}

async function stuckIn(context: Context, goals: Goal[]): Promise<Digest["stuck"]> {
  const { store, t } = context;
  const rows: Digest["stuck"]["rows"] = [];
  const isRunning = await store.read((reader) => reader.hasLiveTurn());
  for (const goal of goals.filter((goal) => !isFinished(goal))) {
    const { state, reason, next } = (await look(context, goal.id, presentGoal)).goal;
    const row = (reason: string, command = next): unknown => rows.push({ goal: goal.id, reason, next: command });
    if (state === "blocked_health" || state === "throttled") row(t.known(reason));
    if (state === "eligible" && !isRunning) row(t`It could go on, but no turn is running.`);
    for (const { title } of await store.read((reader) => reader.todos(goal, ["parked"], SIZE.list)))
      row(t`${quoted(title)} is parked.`, "pawl inbox");
  }
  for (const { id, failure } of (await store.read(channels)).map((channel) => shown(channel, context)))
    if (failure) rows.push({ goal: null, reason: `${id}: ${failure.reason}`, next: "pawl notify list" });
  return some(rows);
}

export const digest = defineOperation({
  summary: "Catch up on one screen: what was proven, decided and spent, and what needs you",
  who: "anyone",
  writes: false,
  fields,
  example: "pawl digest --since 3d",
  async run(context: Context, input: Parsed<typeof fields>): Promise<Digest> {
    const marked = input.since ? undefined : await sinceLastDigest(context);
    const { goals, ...read } = await context.store.read(async (reader) => {
      const since = input.since?.(reader.now) ?? marked ?? 0;
      const ids = (await goalsInView(context, reader, true)).map(({ id }) => id);
      const goals: Goal[] = [];
      for (const id of ids) goals.push(...[(await reader.goal(id)) ?? []].flat());
      return {
        ...{ goals, since: iso(since), ...(await provenIn(reader, goals, since)) },
        decided: some((await decidedUnasked(reader, ids, since)).map((gate) => gateJson(gate, context.t))),
        inbox: await readInbox(reader, context.t, context.goal, {}),
        cost: costOf(await spentBy(reader, ids, since)),
        interruptions: (await interruptionsSince(reader, since)).length,
      };
    });
    return { ...read, stuck: await stuckIn(context, goals) };
  },
  text: digestText,
});
