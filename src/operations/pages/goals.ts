import { setImmediate } from "node:timers/promises";
import { ACTORS, type Actor, actorOf } from "../../kernel/actor.ts";
import { isoOrNull } from "../../kernel/duration.ts";
import { type Goal, isFinished } from "../../kernel/goal.ts";
import type { GoalState } from "../../kernel/goal-state.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { proofOf } from "../../kernel/proof.ts";
import { liveTurns } from "../../kernel/queues.ts";
import { type Cost, costOf, costsBy, type Spent } from "../../kernel/spent.ts";
import { checkoutAt } from "../../providers/git/checkout.ts";
import { allGoals } from "../../store/browse.ts";
import { totalsOf } from "../../store/spending.ts";
import type { CriterionJson, GoalStateJson } from "../../views/goal-json.ts";
import type { QuotaJson } from "../../views/quota-json.ts";
import { type EvidenceJson, evidenceJson } from "../../views/turn-json.ts";
import type { Context } from "../context.ts";
import { findGoal } from "../find.ts";
import { defineUnlisted } from "../operation.ts";
import { presentGoal, presentQuota } from "../present.ts";
import { versionOf } from "../seen.ts";
import { look } from "../write.ts";
import { hasPanels } from "./capability.ts";
import { type Paged, paged, pageField } from "./page.ts";
import { Remembered } from "./remembered.ts";
import { type TurnRow, turnRow } from "./rows.ts";

export interface GoalRow extends GoalStateJson {
  /** Who must act next. */
  actor: Actor;
  /** Its project is not a git repository on this machine. */
  is_missing: boolean;
  quota: QuotaJson;
  running: TurnRow[];
  /** Of all of its turns. */
  cost: Cost;
}

const LISTED = [
  "id",
  "objective",
  "project",
  "status",
  "state",
  "reason",
  "next",
  "unlanded",
  "open_gates",
  "is_missing",
  "actor",
  "quota",
  "running",
  "cost",
] as const;

/** What a list needs of a goal. */
export interface ListedGoal extends Pick<GoalRow, (typeof LISTED)[number]> {
  criteria: Pick<CriterionJson, "proof" | "judge">[];
}

export interface GoalsPage extends Paged<ListedGoal> {
  /** Of every goal, on this page or not. */
  cost: Cost;
  actors: Record<Actor, number>;
  criteria: Record<"fresh" | "all", number>;
}

export interface GoalPage {
  goal: GoalRow;
  /** The latest run or review of each criterion. */
  evidence: EvidenceJson[];
  versions: Record<"contract" | "quota" | "work", string>;
  turns: number;
  /** Its capability's name. */
  capability: string | null;
  /** The capability has a view. A goal that it leads opens on that. */
  has_panels: boolean;
  is_led: boolean;
  done_at: string | null;
}

function activeAt({ doneAt, workedAt, createdAt }: Goal): number {
  return doneAt ?? workedAt ?? createdAt;
}

const totals = new Remembered<Spent[]>();

function spentOn({ store }: Context, goal: Goal): Promise<Spent[]> {
  return totals.of(store, goal, () => store.read((reader) => totalsOf(reader, goal.id)));
}

function isMissing(project: string): boolean {
  return checkoutAt(project) === undefined;
}

function rowOf(state: GoalState, t: Translator, lacks = isMissing): Omit<GoalRow, "cost"> {
  const { goal } = presentGoal(state);
  const { fault } = goal;
  return {
    ...{ ...goal, ...presentQuota(state), reason: t.known(goal.reason), actor: actorOf(state.countedGoal(), goal) },
    fault: fault && { ...fault, message: t.known(fault.message), hint: t.known(fault.hint) },
    is_missing: lacks(goal.project),
    running: liveTurns(state).map((turn) => turnRow(turn, t)),
  };
}

function listed(row: GoalRow): ListedGoal {
  const picked = Object.fromEntries(LISTED.map((key) => [key, row[key]])) as Omit<ListedGoal, "criteria">;
  return { ...picked, criteria: row.criteria.map(({ proof, judge }) => ({ proof, judge })) };
}

/** By who must act next, then the unfinished, then the latest. A finished goal is looked into only for its page. */
export const goalsPage = defineUnlisted(pageField, async (context, { page }): Promise<GoalsPage> => {
  const goals = await context.store.read(allGoals);
  const spent: Spent[] = [];
  for (const goal of goals) spent.push(...(await spentOn(context, goal)));
  const lacking = new Set([...new Set(goals.map(({ project }) => project))].filter(isMissing));
  const read = async ({ id }: Goal): Promise<Omit<GoalRow, "cost">> => {
    // SQLite never waits, so a long list would keep every other request from being answered.
    await setImmediate();
    return look(context, id, (state) => rowOf(state, context.t, (project) => lacking.has(project)));
  };
  const ranked: { goal: Goal; actor: Actor; row: Omit<GoalRow, "cost"> | undefined }[] = [];
  for (const goal of goals) {
    const row = isFinished(goal) ? undefined : await read(goal);
    ranked.push({ goal, row, actor: row?.actor ?? actorOf(goal, { state: "done", route: "wait" }) });
  }
  ranked.sort(
    (a, b) =>
      ACTORS.indexOf(a.actor) - ACTORS.indexOf(b.actor) ||
      Number(isFinished(a.goal)) - Number(isFinished(b.goal)) ||
      activeAt(b.goal) - activeAt(a.goal),
  );
  const costs = new Map(costsBy(spent, ({ goal }) => goal));
  const proofs = goals
    .filter(({ status }) => status !== "cancelled")
    .flatMap((goal) => goal.contract.criteria.map((criterion) => proofOf(goal, criterion)));
  const having = (wanted: Actor): number => ranked.filter(({ actor }) => actor === wanted).length;
  return {
    ...(await paged({ page, total: goals.length, size: SIZE.list }, async ({ offset, limit }) => {
      const rows: ListedGoal[] = [];
      for (const { goal, row } of ranked.slice(offset, offset + limit))
        rows.push(listed({ ...(row ?? (await read(goal))), cost: costs.get(goal.id) ?? costOf([]) }));
      return rows;
    })),
    cost: costOf(spent),
    actors: Object.fromEntries(ACTORS.map((actor) => [actor, having(actor)])) as GoalsPage["actors"],
    criteria: { fresh: proofs.filter((proof) => proof === "fresh").length, all: proofs.length },
  };
});

export async function readGoal(context: Context): Promise<GoalPage> {
  const stored = await findGoal(context);
  const { row, goal } = await look(context, stored.id, (state) => ({ row: rowOf(state, context.t), goal: state.goal }));
  const [cost, has_panels] = [costOf(await spentOn(context, stored)), await hasPanels(context, goal)];
  return context.store.read(async (reader) => ({
    goal: { ...row, cost },
    evidence: (await reader.evidence(row.criteria.flatMap(({ evidence }) => evidence ?? []))).map(evidenceJson),
    versions: {
      contract: versionOf("contract", goal),
      quota: versionOf("quota", goal),
      work: versionOf("work", goal),
    },
    turns: goal.seq.turn,
    capability: goal.capability?.name ?? null,
    has_panels,
    is_led: goal.capability?.leads ?? false,
    done_at: isoOrNull(goal.doneAt),
  }));
}

export const goalPage = defineUnlisted({}, readGoal);
