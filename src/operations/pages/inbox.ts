import { BATCH_SIZE } from "../../kernel/attention.ts";
import { DAY } from "../../kernel/duration.ts";
import { isAsked } from "../../kernel/gate.ts";
import { SIZE } from "../../kernel/limits.ts";
import { countDecided, countOpen, decidedGates } from "../../store/gates.ts";
import { type Card, cardOf } from "../../views/gate-json.ts";
import type { Context } from "../context.ts";
import { choice, number, optional } from "../fields.ts";
import { findNamedGoalId, findRow } from "../find.ts";
import { firstGates } from "../inbox/cards.ts";
import { gateField } from "../inbox/fields.ts";
import { ownersTodos } from "../inbox/list.ts";
import { groundsOf } from "../inbox/show.ts";
import { defineUnlisted } from "../operation.ts";
import { type Paged, paged, pageField } from "./page.ts";
import { type GateRow, gateRow, type TodoRow, type TurnRow, todoRow } from "./rows.ts";
import { readTurn, type TurnPage } from "./turns.ts";

export type CardRow = Card & Pick<GateRow, "version" | "is_amendment">;

function cardRow(card: Card, { version, is_amendment }: GateRow): CardRow {
  return { ...card, version, is_amendment };
}

export interface InboxPage {
  cards: CardRow[];
  overflow: number;
  snoozed: number;
  todos: TodoRow[];
}

/** Home reaches this far back for what was decided without the owner. A goal's own page has all of it. */
const LATELY_MS = 7 * DAY;
const DECISIONS = 5;

export const inboxPage = defineUnlisted(
  {
    limit: optional(number("N", "How many cards", { min: 1, max: SIZE.list, whole: true })),
    snoozed: optional(choice("Whether snoozed gates are among them", ["show", "hide"])),
  },
  async (context, { limit = BATCH_SIZE, snoozed }): Promise<InboxPage> => {
    const goal = await findNamedGoalId(context);
    const goals = goal === null ? undefined : [goal];
    return context.store.read(async (reader) => {
      const withSnoozed = snoozed === "show";
      const { first, total } = await firstGates(reader, { goals, withSnoozed }, limit);
      return {
        cards: first.map((facts) =>
          cardRow(cardOf(facts, context.t, reader.now), gateRow(facts.gate, facts.goal, context.t)),
        ),
        overflow: total - first.length,
        snoozed: Math.abs(total - (await countOpen(reader, { goals, withSnoozed: !withSnoozed }))),
        todos: (await ownersTodos(reader, goal)).map(([todo, itsGoal]) =>
          todoRow(todo, itsGoal, reader.now, context.t),
        ),
      };
    });
  },
);

/** All of one goal's decisions, or those that were lately made for the owner in any. */
export async function readDecisions(context: Context, wanted = 1, size = DECISIONS): Promise<Paged<GateRow>> {
  const goal = await findNamedGoalId(context);
  return context.store.read(async (reader) => {
    const among = { goal, since: goal === null ? reader.now - LATELY_MS : 0, isUnasked: goal === null };
    return paged({ page: wanted, size, total: await countDecided(reader, among) }, async ({ limit, offset }) => {
      const rows: GateRow[] = [];
      for (const gate of await decidedGates(reader, among, limit, offset)) {
        const itsGoal = await reader.goal(gate.goalId);
        if (itsGoal) rows.push(gateRow(gate, itsGoal, context.t));
      }
      return rows;
    });
  });
}

export const decisionsPage = defineUnlisted(pageField, (context, { page }) => readDecisions(context, page));

export interface GatePage extends Pick<TurnPage, "evidence"> {
  /** The latest of the work that it is about. */
  turn: TurnRow | null;
  gate: GateRow;
  card: CardRow | null;
  /** What it asked, which its card no longer says once it is decided. */
  detail: string;
  has_diff: boolean;
}

export const gatePage = defineUnlisted({ gate: gateField }, async (context, input): Promise<GatePage> => {
  const { t } = context;
  const found = await findRow(context, "gate", input.gate);
  const { goal, range, card, turn, evidence } = await context.store.read((reader) => groundsOf(reader, found, t));
  const gate = gateRow(found, goal, t);
  const latest = turn && (await readTurn(context, { turn: turn.id }));
  return {
    ...{ gate, card: card && cardRow(card, gate), turn: latest?.turn ?? null },
    evidence: evidence.map((run) => latest?.evidence.find(({ id }) => id === run.id) ?? run),
    detail: isAsked(found) ? found.detail : t.known(found.detail),
    has_diff: Boolean(range[0] && range[1] && range[0] !== range[1]),
  };
});
